"""Each further GPU adds a row to an answer, and no more unless its advice differs."""

from dataclasses import replace
from pathlib import Path

import pytest

from answers import entry, scatter
from contend_report.analysis.newest import split_newest
from contend_report.site.contents import page_of
from contend_report.site.markdown import to_markdown
from contend_report.site.summary import summary

NAMES = [f"Model {letter}" for letter in "ABCDEFGHIJKL"]


@pytest.fixture(scope="module")
def fleets(published_runs):
    """The pages of one and of twelve models, all with the figures of a published run."""
    run = max(split_newest(published_runs)[0], key=lambda each: len(each.cases))
    runs = [replace(run, gpu=replace(run.gpu, name=name)) for name in NAMES]
    return page_of(runs[:1], []), page_of(runs, [])


def test_the_answers_differ_from_those_for_one_gpu_only_by_their_rows(fleets):
    one, twelve = (to_markdown(page.documents[0]).partition("## The runs")[0] for page in fleets)
    others = tuple(f"| {name} |" for name in NAMES[1:])
    assert [line for line in twelve.split("\n") if not line.startswith(others)] == one.split("\n")
    assert {len(each.table.rows) for each in fleets[1].entries} == {12}


def test_a_cell_is_a_figure_or_a_few_words(fleets):
    cells = [cell for each in fleets[1].entries for row in each.table.rows for cell in row]
    assert max(len(cell.marked) for cell in cells) <= 36


def test_the_terminal_keeps_its_room_for_the_headlines(fleets):
    lines = summary(fleets[1], Path("README.md"))
    assert sum(line.startswith("Model") for line in lines) == 1
    assert any(line.startswith("select ") for line in lines)
    assert len(lines) <= 24


def test_the_advice_is_that_of_most_gpus_and_the_others_get_a_sentence():
    times = dict.fromkeys(NAMES, 50) | {"Model A": 400, "Model F": 400}
    runs = (scatter({"global": 100, "tuned": times[n]}, context={"gpu_name": n}) for n in NAMES)
    found = entry("Scatter-add", *runs)
    assert found.advice == "Call `contend::scatter_add`."
    assert found.other_advice == {"Model A and Model F": "Add each update with `atomicAdd`."}
    assert found.plot.charts[0].title == "Scatter-add on Model B"
    assert [cells[0].text for cells in found.table.rows] == NAMES
