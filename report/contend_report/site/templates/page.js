"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const device = document.getElementById("device");
const search = document.getElementById("search");
let view = "front";

// Search. An item matches if every word starts a word of the item, of its table's header or of its
// sections' titles. So "hang" finds "hangs", but not "exchange".

const plain = (text) => text.toLowerCase().replace(/(\d),(?=\d{3})/g, "$1");
const startOfWord = (word) => {
  const boundary = /^[\p{L}\p{N}]/u.test(word) ? "(?<![\\p{L}\\p{N}])" : "";
  return new RegExp(boundary + word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "u");
};
const topics = all("[data-topic]");
const outsideAnswers = (element) => !element.parentElement.closest(".answer");
const items = all("tbody tr, [data-item]").filter(outsideAnswers).map((element) => {
  const around = [];
  for (let up = element; (up = up.parentElement.closest("[data-topic]")); ) around.push(up);
  const header = element.closest("table")?.tHead.rows[0].cells ?? [];
  const own = [...(element.cells ?? [element]), ...header].map((part) => part.textContent);
  const titles = around.map((topic) => topic.dataset.topic);
  const text = plain([...own, element.dataset.item ?? "", ...titles].join(" "));
  return { element, around, text, run: element.closest("[data-run]") };
});

// Shows the current view, or during a search the matches of all views.
function update() {
  const words = plain(search.value).split(/\s+/).filter(Boolean).map(startOfWord);
  const searching = words.length > 0;
  for (const part of all("[data-run]")) part.hidden = part.dataset.run !== device.value;
  for (const part of all("[data-view]")) part.hidden = !searching && part.dataset.view !== view;
  const found = new Set();
  let count = 0;
  for (const { element, around, text, run } of items) {
    element.hidden = !words.every((word) => word.test(text));
    if (element.hidden || run?.hidden) continue;
    around.forEach((topic) => found.add(topic));
    count += 1;
  }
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

// Links. One into another view shows that view, and chooses its run.

const contents = document.querySelector("nav details");
const narrow = matchMedia("(max-width: 52rem)");

function reveal(hash) {
  const target = document.getElementById(hash.slice(1) || "front");
  if (!target) return;
  device.value = target.closest("[data-run]")?.dataset.run ?? device.value;
  view = target.closest("[data-view]")?.dataset.view ?? view;
  search.value = "";
  contents.open = !narrow.matches;
  update();
  if (target.id === "front") scrollTo(0, 0);
  else target.scrollIntoView();
}

// Choosing a run keeps the family that is being read, if that run has it.
function choose() {
  const views = all(`article[data-run="${device.value}"] [data-view]`);
  const next = views.find((part) => part.dataset.view === view) ?? views[0];
  if (search.value) update();
  else reveal((location.hash = `#${next.querySelector("section").id}`));
}

search.addEventListener("input", () => {
  update();
  scrollTo(0, 0);
});
device.addEventListener("change", choose);
narrow.addEventListener("change", () => (contents.open = !narrow.matches));
addEventListener("hashchange", () => reveal(location.hash));
document.addEventListener("click", ({ target }) => {
  const heading = target.closest("th");
  const link = target.closest('a[href^="#"]');
  if (heading) sortBy(heading);
  if (link) reveal(link.hash);
});
reveal("");
reveal(location.hash);
