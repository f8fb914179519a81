"""index.html, driven in headless Chromium."""

import html
import io
import json
import os
import re
import shutil
import subprocess

import pytest
from PIL import Image

from contend_report.analysis.newest import split_newest
from contend_report.plots.drawing.pictures import page_picture
from contend_report.site.contents import page_of
from contend_report.site.html import to_html
from contend_report.site.output import write_page
from result_files import document, failed, load, rows, sweep

MARKUP = "<img src=x onerror=document.title=1><script>document.title=1<\\script>"
SIZES = {512: 4, 2048: 2, 2**20: 400}  # microseconds, which give 1,000, 2,000 and 10.0 GB/s
SEARCHES = {
    "deadlock": "hanging-locks",
    "spinlock": "hanging-locks",
    "busy wait": "busy-waiting",
    "atomicExch": "hanging-locks",
    "false sharing": "hot-counters",
    "prefix sum": "tokens-and-scans",
    "hang": "hanging-locks",
}

# One browser does every step on a page, and reports what a reader would see after each.
HELPERS = """
const seen = {};
const shown = (selector) => all(selector).filter((each) => each.getClientRects().length);
const texts = (selector) => shown(selector).map((each) => each.textContent);
const set = (field, value, kind) => { field.value = value; field.dispatchEvent(new Event(kind)); };
const follow = (anchor) => document.querySelector(`a[href="#${anchor}"]`).click();
const overflow = () => document.documentElement.scrollWidth - document.documentElement.clientWidth;
"""
TABLE_STEPS = """
const column = (n) => texts(`[id$=sum--1] td:nth-child(${n})`);
const sort = (n) => { shown("[id$=sum--1] th button")[n - 1].click(); return column(n); };
const state = () => [texts("[data-run] .facts a"), column(2)];

seen.front = [texts(".warning li"), texts("td")];
follow("a-0-sum");
seen.first = state();
seen.pictures = shown("img").map((image) => image.naturalWidth);
seen.markup = [document.title, texts("summary").join()];
seen.sorted = [sort(2), sort(2), sort(1), sort(3)];
set(search, "SIZES 2048", "input");
seen.searched = texts("[data-run] td:first-child");
set(search, "(absent", "input");
seen.nothing = texts("#count");
set(search, "", "input");
seen.cleared = column(1).length;
set(device, device.options[1].value, "change");
seen.second = state();
follow("run-a-0");
seen.linked = texts("h2");
"""
ANSWER_STEPS = f"""
seen.width = innerWidth;
seen.tables = shown("table").filter((each) => !each.closest(".answer")).length;
seen.chartEnd = shown("img")[0].getBoundingClientRect().bottom;
seen.overflow = [overflow()];
seen.found = {{}};
for (const words of [...{json.dumps(list(SEARCHES))}, "exchange"]) {{
  set(search, words, "input");
  const answers = shown(".answer").map((each) => each.id);
  const rows = texts("[data-run] tbody tr, [data-run] li[data-item]");
  seen.found[words] = {{ answers, rows, cells: texts(".answer td").length }};
}}
set(search, "", "input");
document.querySelector("#hanging-locks .links a[href^='#']").click();
seen.details = [texts("h2"), shown(".answer").length];
seen.overflow.push(overflow());
follow("front");
seen.back = shown(".answer").length;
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


def drive(chromium, folder, page, steps, size=(1280, 800)):
    """In a frame, since Chromium's own window cannot be as narrow as a phone."""
    report = "parent.postMessage(JSON.stringify(seen), '*');"
    script = f"<script>onload = () => {{{HELPERS}{steps}{report}}}</script>"
    (folder / "alone.html").write_text(page + script, encoding="utf-8")  # away from its plots
    outer = folder / "outer.html"
    outer.write_text(
        "<body><script>onmessage = ({data}) => { document.body.textContent = data; };</script>"
        f'<iframe src="alone.html" width="{size[0]}" height="{size[1]}"></iframe>'
    )
    command = [
        *(chromium, "--headless", "--no-sandbox", "--disable-gpu", "--virtual-time-budget=10000"),
        *("--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder / 'profile'}"),
        *("--dump-dom", outer.as_uri()),
    ]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120)
    return json.loads(html.unescape(re.search(r"<body.*?>(.*)</body>", dom.stdout, re.S)[1]))


@pytest.fixture(scope="module")
def seen(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    write_page(page_of([run_on("A", 1), run_on("B", 2)], []), folder / "out")
    page = (folder / "out/index.html").read_text(encoding="utf-8")
    return drive(chromium, folder, page, TABLE_STEPS)


@pytest.fixture(scope="module")
def published_page(published_runs):
    """The largest published run. To save time, only the first answer's chart is drawn."""
    runs, _ = split_newest(published_runs)
    page = page_of([max(runs, key=lambda run: len(run.cases))], [])
    blank, first = io.BytesIO(), page.entries[0].plot
    Image.new("RGB", (1000, 1)).save(blank, "PNG")
    pictures = dict.fromkeys((plot.path for plot in page.plots), blank.getvalue())
    return to_html(page, pictures | {first.path: page_picture(first)})


@pytest.fixture(scope="module", params=[(1280, 720), (390, 740)], ids=["wide", "phone"])
def answers(chromium, tmp_path_factory, published_page, request):
    folder = tmp_path_factory.mktemp("answers")
    found = drive(chromium, folder, published_page, ANSWER_STEPS, request.param)
    assert found["width"] == request.param[0]
    return found | {"height": request.param[1]}


def test_the_first_screen_has_a_whole_chart_and_no_table_but_the_answers(answers):
    assert answers["chartEnd"] < answers["height"]
    assert answers["tables"] == 0


def test_no_view_scrolls_sideways(answers):
    assert answers["overflow"] == [0, 0]


@pytest.mark.parametrize(("words", "anchor"), SEARCHES.items())
def test_search_finds_the_answer(answers, words, anchor):
    found = answers["found"][words]["answers"]
    assert anchor in found
    assert len(found) <= 3


def test_a_word_does_not_match_within_another(answers):
    assert answers["found"]["exchange"]["rows"]
    assert not set(answers["found"]["exchange"]["rows"]) & set(answers["found"]["hang"]["rows"])
    assert answers["found"]["hang"]["answers"] == ["hanging-locks"]


def test_an_answer_leads_to_its_familys_tables_and_back(answers):
    assert answers["details"] == [["progress"], 0]
    assert answers["back"] > 1


def test_failures_are_on_the_first_view(seen):
    warnings, cells = seen["front"]
    assert "1 case failed, in sum." in warnings
    assert cells == []


def test_the_plots_show_with_no_other_file(seen):
    assert set(seen["pictures"]) == {640}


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
    assert seen["searched"] == ["2,048"]
    assert seen["nothing"] == ["No matches"]
    assert seen["cleared"] == len(SIZES)


def test_choosing_a_gpu_keeps_the_family_and_a_link_chooses_its_own_gpu(seen):
    assert seen["first"] == [["A, label 0"], ["1,000", "2,000", "10.0"]]
    assert seen["second"] == [["B, label 0"], ["500", "1,000", "5.00"]]
    assert seen["linked"] == ["A, label 0"]


def test_an_answer_that_a_search_finds_keeps_its_table(answers):
    assert answers["found"]["deadlock"]["cells"] > 1
