"""index.html, driven in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from contend_report.page.contents import page_of
from contend_report.writing.output import write_page
from result_files import document, failed, load, rows, sweep

MARKUP = "<img src=x onerror=document.title=1><script>document.title=1<\\script>"
SIZES = {512: 4, 2048: 2, 2**20: 400}  # microseconds, which give 1,000, 2,000 and 10.0 GB/s

# One browser does every step, and reports what a reader would see after each.
STEPS = """
const seen = {};
const shown = (selector) => all(selector).filter((each) => each.getClientRects().length);
const texts = (selector) => shown(selector).map((each) => each.textContent);
const set = (field, value, kind) => { field.value = value; field.dispatchEvent(new Event(kind)); };
const column = (n) => texts(`[id$=sum--1] td:nth-child(${n})`);
const sort = (n) => { shown("[id$=sum--1] th button")[n - 1].click(); return column(n); };

seen.first = [texts("article h2"), column(2)];
seen.pictures = shown("img").map((image) => image.naturalWidth);
seen.overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
seen.markup = [document.title, texts("summary").join()];
seen.sorted = [sort(2), sort(2), sort(1), sort(3)];
set(search, "SIZES 2048", "input");
seen.searched = [texts("article td:first-child"), texts(".finding")];
set(search, "coalesce?", "input");
seen.found = [texts(".finding h4"), texts("td")];
set(search, "absent", "input");
seen.nothing = texts("#count");
set(search, "", "input");
seen.cleared = column(1).length;
set(device, device.options[1].value, "change");
seen.second = [texts("article h2"), column(2)];
document.querySelector("nav a").click();
seen.linked = texts("article h2");
document.body.textContent = JSON.stringify(seen);
"""


@pytest.fixture(scope="module")
def chromium():
    if found := shutil.which("chromium"):
        return found
    give_up = pytest.fail if os.environ.get("CONTEND_REQUIRE_CHROMIUM") == "1" else pytest.skip
    return give_up("Chromium is not installed: apt-get install chromium")


def run_on(gpu, slowness):
    cases = [rows(f"cub/n:{n}", time * slowness) for n, time in SIZES.items()]
    cases += [failed("tuned/n:512", MARKUP), rows("tuned/n:2048", 8), rows(f"tuned/n:{2**20}", 50)]
    return load(document(*cases, sweeps=[sweep(n=SIZES)], context={"gpu_name": gpu}))


@pytest.fixture(scope="module")
def seen(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    write_page(page_of([run_on("A", 1), run_on("B", 2)], []), folder / "out")
    page = (folder / "out/index.html").read_text(encoding="utf-8")
    alone = folder / "alone.html"  # away from its plots, as if mailed
    alone.write_text(f"{page}<script>onload = () => {{{STEPS}}}</script>", encoding="utf-8")
    command = [
        *(chromium, "--headless", "--no-sandbox", "--disable-gpu", "--window-size=500,800"),
        *("--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder / 'profile'}"),
        *("--dump-dom", alone.as_uri()),
    ]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120)
    return json.loads(html.unescape(re.search(r"<body.*?>(.*)</body>", dom.stdout, re.S)[1]))


def test_the_plots_show_with_no_other_file(seen):
    assert set(seen["pictures"]) == {1000}


def test_a_narrow_window_does_not_scroll_sideways(seen):
    assert seen["overflow"] == 0


def test_a_message_stays_text(seen):
    title, summaries = seen["markup"]
    assert title == "Contend results"
    assert MARKUP in summaries


def test_columns_sort_by_value_both_ways_with_words_last(seen):
    assert seen["sorted"] == [
        ["10.0", "1,000", "2,000"],
        ["2,000", "1,000", "10.0"],
        ["512", "2,048", "2^20"],
        ["80.0", "500", "failed"],
    ]


def test_search_keeps_only_what_has_every_word(seen):
    assert seen["searched"] == [["sum", "2,048"], []]  # the headline names the size too
    assert seen["found"] == [["Do atomics coalesce?"], []]
    assert seen["nothing"] == ["No matches"]
    assert seen["cleared"] == len(SIZES)


def test_one_gpu_is_shown_at_a_time_and_a_link_chooses_its_own(seen):
    assert seen["first"] == [["A, label 0"], ["1,000", "2,000", "10.0"]]
    assert seen["second"] == [["B, label 0"], ["500", "1,000", "5.00"]]
    assert seen["linked"] == ["A, label 0"]
