"""The report calls the same times a tie as `contend advise` does."""

import json
from pathlib import Path

import pytest

from contend_report.analysis import stats
from result_files import document, load, markdown, rows, table

SHARED = json.loads((Path(__file__).parents[1] / "ties.json").read_bytes())


@pytest.mark.parametrize("unit", ["us", "ns", "GB/s"])
@pytest.mark.parametrize("entry", SHARED, ids=lambda entry: entry["why"])
def test_the_shared_table_holds_in_every_unit_and_both_ways(entry, unit):
    cases = rows("cub/n:1", *entry["one"]), rows("tuned/n:1", *entry["other"])
    one, other = load(document(*cases, unit=unit)).cases
    assert (stats.tied(one, other), stats.tied(other, one)) == (entry["tied"], entry["tied"])


@pytest.mark.parametrize(("time", "rate", "tied"), [(50, 4e10, True), (100, 2e10, False)])
def test_launches_of_unequal_work_are_compared_on_the_same_work(time, rate, tied):
    half = rows("tuned/n:1", time, bytes_per_second=rate)
    assert stats.tied(*load(document(rows("cub/n:1", 100), half)).cases) is tied


def test_the_winners_are_all_that_tie_with_the_fastest():
    times = {"tuned": (95, 100, 105), "global": (104, 104, 104), "cub": (103, 108, 113)}
    page = markdown(document(*(rows(f"{name}/n:1", *some) for name, some in times.items())))
    assert table(page, "Sizes")[0]["Winner"] == "tie: tuned and cub"
