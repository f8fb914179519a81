"""The front page as a whole: its size, its links, and what it puts first."""

import json
import re
from pathlib import Path
from statistics import geometric_mean, median

import pytest

from answers import FAILED, answered, scatter
from contend_report.analysis.newest import split_newest
from contend_report.site.answers.entries import QUESTIONS
from contend_report.site.contents import page_of
from contend_report.site.output import path_to_sources
from contend_report.tables.markdown import untitled
from contend_report.text import times as ratio
from result_files import load, markdown, pages, simple, table

ROOT = Path(__file__).parents[2]


def front(*contents, sources=None):
    return pages(page_of([load(content) for content in contents], [], sources))["README.md"]


def anchors_in(text):
    """Those that the page names, and those that GitHub makes of its headings."""
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    made = (re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {*re.findall(r'<a name="(.*?)">', text), *made}


@pytest.fixture(scope="module")
def published(published_runs):
    return page_of(*split_newest(published_runs), "../")


def test_the_published_front_page_is_short_and_starts_with_a_chart(published):
    text = pages(published)["README.md"]
    assert len(text.encode()) < 45_000
    assert text.index("<img") < 1500
    assert re.search("^## (.*)", text, re.MULTILINE)[1] == "What does an atomic cost?"


def test_the_published_runs_answer_every_question_whose_family_they_have(published):
    families = {family.name for each in published.runs for family in each.run.families}
    topics = [question.topic for question in QUESTIONS if question.family in families]
    assert [entry.question.topic for entry in published.entries] == topics
    for entry in published.entries:
        assert entry.plot
        assert entry.snippets
        assert all(any(cell.text != "–" for cell in cells[1:]) for cells in entry.table.rows)


def test_no_answer_uses_a_strategys_internal_name(published):
    for entry in published.entries:
        words = " ".join([entry.advice, *entry.other_advice.values(), untitled(entry.table)])
        assert not re.search(r"\b(global|tuned\w*|ceiling|cub_float)\b(?! memory)", words)


def test_the_published_lead_over_cub_is_that_of_the_raw_rows(published):
    entry = next(each for each in published.entries if each.question.topic == "Histograms")
    times = {}
    for row in json.loads(entry.findings[0].run.path.read_bytes())["benchmarks"]:
        times.setdefault(row["name"], []).append(row["real_time"])

    def time(strategy, bins, keys):
        return median(times[f"histogram/{strategy}/type:u32/bins:{bins}/keys:{keys}/n:{2**26}"])

    speeds = [
        min(time(call, bins, keys) for call in ("cub", "cub_float")) / time("tuned", bins, keys)
        for bins in (256, 2048, 16384, 65536, 2**20)
        for keys in ("uniform", "zipf", "sorted", "one_bin")
    ]
    cell = entry.table.rows[0][entry.table.header.index("Over CUB's best call")]
    assert cell.text == ratio(geometric_mean(speeds))


def test_every_link_of_the_published_pages_leads_somewhere(published):
    texts = {ROOT / "results" / name: text for name, text in pages(published).items()}
    written = {*texts, *(ROOT / "results" / plot.path for plot in published.plots)}
    for file, text in texts.items():
        prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
        for link in re.findall(r'(?:\]\(|<img src=")(.*?)[)"]', prose):
            path, _, anchor = link.partition("#")
            target = (file.parent / path).resolve() if path else file
            assert target in written or (target.is_file() and "results" not in target.parts), link
            if anchor:
                assert anchor in anchors_in(texts.get(target) or target.read_text("utf-8")), link


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.topic)
def test_every_question_links_to_a_kernel_and_to_pages_that_exist(question):
    links = question.links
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
    assert "[scatter.cuh](../../kernels/contend/scatter.cuh)" in front(answered(), sources="../../")
    text = front(answered())
    assert "`kernels/contend/scatter.cuh`" in text
    assert "](../" not in text


def test_the_tables_are_on_the_familys_page_with_known_names_and_those_for_filters():
    page = page_of([load(answered())], [])
    text = pages(page)["details/test-gpu-0/scatter.md"]
    assert table(text, "All cases")[0]["Winner"] == "contend::scatter_add"
    assert "**atomicAdd**: In case names: global" in text
    assert "scatter/global/type:f32/" in text
    assert "Winner" not in pages(page)["README.md"]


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
    assert "did not measure the other topics: Cost of an atomic, Cost model, Hot counters," in text
    assert "histogram?" not in text


def test_a_run_that_answers_nothing_has_its_tables_on_the_front_page():
    page = page_of([load(simple())], [])
    assert list(pages(page)) == ["README.md"]
    assert "| cub | tuned |" in pages(page)["README.md"]


def test_a_run_without_a_gpu_says_why_it_has_no_answers():
    assert "need a GPU" in markdown(answered(context={"device": "cpu", "gpu_name": None}))
    assert "need a GPU" not in markdown(simple())


def test_advice_on_a_users_data_answers_no_question():
    assert page_of([load(answered(context={"preset": "advise"}))], []).entries == []


@pytest.mark.parametrize(("sources", "linked"), [("../", False), ("../../", True), (None, True)])
def test_the_files_that_git_does_not_track_are_linked_only_outside_results(sources, linked):
    text = front(answered(), sources=sources)
    assert [f"]({name})" in text for name in ("index.html", "results.csv")] == [linked] * 2
    assert "index.html" in text


def test_no_two_published_strategies_of_a_family_needed_telling_apart(published_runs):
    strategies = [each for run in published_runs for f in run.families for each in f.strategies]
    assert [each.title for each in strategies if each.title.endswith(f"({each.name})")] == []


def test_the_pages_and_plots_that_a_clone_downloads_stay_small():
    results = ROOT / "results"
    files = [
        results / "README.md",
        *results.glob("details/**/*.md"),
        *results.glob("plots/*/*.png"),
    ]
    assert 1e6 < sum(file.stat().st_size for file in files) < 7e6
