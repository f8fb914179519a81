"""The front page as a whole: its size, its links, and what it puts first."""

import json
import re
from pathlib import Path
from statistics import median

import pytest

from answers import FAILED, answered, scatter
from contend_report.findings.questions import QUESTIONS
from contend_report.page.contents import page_of
from contend_report.page.selection import split_newest
from contend_report.reading.files import load_runs
from contend_report.text import span
from contend_report.writing.markdown import detail_pages, to_markdown
from contend_report.writing.sources import path_to_sources
from result_files import load, markdown, simple, table

ROOT = Path(__file__).parents[2]


def front(*contents, sources=None):
    return to_markdown(page_of([load(content) for content in contents], []), sources)


def anchors_in(text):
    """Those that the page names, and those that GitHub makes of its headings."""
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    made = (re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {*re.findall(r'<a name="(.*?)">', text), *made}


@pytest.fixture(scope="module")
def published():
    return page_of(*split_newest(load_runs([ROOT / "results"])))


def test_the_published_front_page_is_short_and_starts_with_a_chart(published):
    text = to_markdown(published, "../")
    assert len(text.encode()) < 40_000
    assert text.index("<img") < 1500


def test_the_published_runs_answer_every_question_whose_family_they_have(published):
    families = {family.name for run in published.shown for family in run.families}
    topics = [question.topic for question in QUESTIONS if question.family in families]
    assert [entry.question.topic for entry in published.entries] == topics
    for entry in published.entries:
        assert entry.plot
        assert entry.snippets
        assert all(line.support for line in entry.lines)


def test_no_answer_uses_a_strategys_internal_name(published):
    for entry in published.entries:
        words = " ".join([entry.advice, *(line.support for line in entry.lines), *entry.caveats])
        assert not re.search(r"\b(global|tuned\w*|ceiling|cub_float)\b(?! memory)", words)


def test_the_published_lead_over_cub_is_that_of_the_raw_rows(published):
    line = published.entries[0].lines[0]
    times = {}
    for row in json.loads(line.finding.run.path.read_bytes())["benchmarks"]:
        times.setdefault(row["name"], []).append(row["real_time"])

    def time(strategy, bins, keys):
        return median(times[f"histogram/{strategy}/type:u32/bins:{bins}/keys:{keys}/n:{2**26}"])

    speeds = [
        min(time(call, bins, keys) for call in ("cub", "cub_float")) / time("tuned", bins, keys)
        for bins in (256, 2048, 16384, 65536, 2**20)
        for keys in ("uniform", "zipf", "sorted", "one_bin")
    ]
    assert f"is {span(speeds)} as fast as CUB's best call" in line.support


def test_every_link_of_the_published_pages_leads_somewhere(published):
    pages = {"README.md": to_markdown(published, "../"), **detail_pages(published)}
    pages = {ROOT / "results" / name: text for name, text in pages.items()}
    others = ["index.html", "results.csv", *(plot.path for plot in published.plots)]
    written = {*pages, *(ROOT / "results" / name for name in others)}
    for file, text in pages.items():
        prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
        for link in re.findall(r'(?:\]\(|<img src=")(.*?)[)"]', prose):
            path, _, anchor = link.partition("#")
            target = (file.parent / path).resolve() if path else file
            assert target in written or (target.is_file() and "results" not in target.parts), link
            if anchor:
                assert anchor in anchors_in(pages.get(target) or target.read_text("utf-8")), link


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.topic)
def test_every_question_links_to_a_kernel_and_to_pages_that_exist(question):
    links = [*question.links.values(), *filter(None, [question.shader])]
    assert any(link.startswith("kernels/") for link in links)
    for path, _, anchor in (link.partition("#") for link in links):
        text = (ROOT / path).read_text("utf-8")
        assert not anchor or anchor in anchors_in(text)


@pytest.mark.parametrize(
    ("folder", "path"), [("results", "../"), ("results/local", "../../"), ("site", None)]
)
def test_links_to_the_sources_are_made_only_within_the_checkouts_results(tmp_path, folder, path):
    assert path_to_sources(ROOT / folder) == path
    assert path_to_sources(tmp_path / folder) is None


def test_outside_a_checkout_a_kernel_is_named_but_not_linked():
    assert "[Kernel](../../kernels/contend/scatter.cuh)" in front(answered(), sources="../../")
    text = front(answered())
    assert "`kernels/contend/scatter.cuh`" in text
    assert "](../" not in text


def test_the_tables_are_on_the_familys_page_with_known_names_and_those_for_filters():
    page = page_of([load(answered())], [])
    text = detail_pages(page)["details/test-gpu-0/scatter.md"]
    assert table(text, "All cases")[0]["Winner"] == "contend::scatter_add"
    assert "**atomicAdd**: In case names: global" in text
    assert "scatter/global/type:f32/" in text
    assert "| --" not in to_markdown(page)


def test_failures_come_before_the_answers_with_a_link_to_them():
    text = front(scatter({"global": 100, "tuned": 50, "lock": (0, FAILED)}))
    opening = text.partition("\n## ")[0]
    assert "> - 2 cases failed, in scatter." in opening
    assert "[scatter](details/test-gpu-0/scatter.md)" in opening


@pytest.mark.parametrize("filtered", [False, True])
def test_a_users_strategies_come_first(filtered):
    content = scatter(
        {"global": 100, "tuned": 50, "mine": 25},
        strategies=[{"name": "mine", "own": True}],
        context={"filtered": filtered},
    )
    before, found, after = front(content).partition("Your strategies")
    assert found
    assert "How should" not in before
    assert ("How should I add updates" in after) != filtered


def test_questions_that_a_run_cannot_answer_are_listed_in_one_line():
    text = front(answered())
    assert "did not measure the other topics: Histograms, Sorted keys, Ray tracing," in text
    assert "histogram?" not in text


def test_a_run_that_answers_nothing_has_its_tables_on_the_front_page():
    page = page_of([load(simple())], [])
    assert "| cub | tuned |" in to_markdown(page)
    assert detail_pages(page) == {}


def test_a_run_without_a_gpu_says_why_it_has_no_answers():
    assert "need a GPU" in markdown(answered(context={"device": "cpu", "gpu_name": None}))
    assert "need a GPU" not in markdown(simple())


def test_advice_on_a_users_data_answers_no_question():
    assert page_of([load(answered(context={"preset": "advise"}))], []).entries == []
