"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const device = document.getElementById("device");
const search = document.getElementById("search");

// Search. An item matches if it, its table's header or its sections' titles have every word.

const plain = (text) => text.toLowerCase().replace(/(\d),(?=\d{3})/g, "$1");
const topics = all("[data-topic]");
const items = all("tbody tr, [data-item]").map((element) => {
  const around = [];
  for (let up = element; (up = up.parentElement.closest("[data-topic]")); ) around.push(up);
  const header = element.closest("table")?.tHead.rows[0].cells ?? [];
  const own = [...(element.cells ?? [element]), ...header].map((part) => part.textContent);
  const text = plain([...own, ...around.map((topic) => topic.dataset.topic)].join(" "));
  return { element, around, text, run: element.closest("[data-run]") };
});

function filter() {
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  const found = new Set();
  let count = 0;
  for (const { element, around, text, run } of items) {
    element.hidden = !words.every((word) => text.includes(word));
    if (element.hidden || run?.hidden) continue;
    around.forEach((topic) => found.add(topic));
    count += 1;
  }
  const searching = words.length > 0;
  for (const topic of topics) topic.hidden = searching && !found.has(topic);
  document.body.classList.toggle("searching", searching);
  const matches = count === 1 ? "1 match" : `${count || "No"} matches`;
  document.getElementById("count").textContent = searching ? matches : "";
}

// Sorting. Numbers are read as the tables print them; cells without one stay last.

const BYTES = { KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };
const collator = new Intl.Collator("en", { numeric: true });

function numberIn(text) {
  const pattern = /^(2\^|1\/)?(-?\d+(?:\.\d+)?(?:e[-+]\d+)?)(?:$|[×%]| ([KMG]iB)?)/;
  const [, form, digits, size] = pattern.exec(text.replace(/(\d),(?=\d{3})/g, "$1")) ?? [];
  const value = Number(digits) * (BYTES[size] ?? 1);
  return form === "2^" ? 2 ** value : form ? 1 / value : value;
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const table = heading.closest("table");
  all("th", table).forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = all("tbody tr", table).map((row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return { row, text, number: numberIn(text) };
  });
  rows.sort(
    (a, b) =>
      Number.isNaN(a.number) - Number.isNaN(b.number) ||
      sign * (a.number - b.number || collator.compare(a.text, b.text)),
  );
  for (const { row } of rows) table.tBodies[0].append(row);
}

// The choice of GPU. A link into another GPU's part of the page chooses that GPU.

function choose() {
  for (const part of all("[data-run]")) part.hidden = part.dataset.run !== device.value;
  filter();
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  device.value = target.closest("[data-run]")?.dataset.run ?? device.value;
  if (target.closest("[hidden]")) search.value = "";
  choose();
  target.scrollIntoView();
}

search.addEventListener("input", () => {
  filter();
  scrollTo(0, 0);
});
device.addEventListener("change", choose);
addEventListener("hashchange", () => reveal(location.hash));
document.addEventListener("click", ({ target }) => {
  const heading = target.closest("th");
  const link = target.closest("a");
  if (heading) sortBy(heading);
  if (link) reveal(link.hash);
});
choose();
reveal(location.hash);
