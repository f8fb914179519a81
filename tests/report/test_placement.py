"""How much the address of the contended words matters."""

import pytest

from contend_report.errors import InputError
from contend_report.site.contents import page_of
from contend_report.site.output import write_page
from result_files import document, load, markdown, placed, records, rows, simple, sweep, table


def two_families():
    content = document(
        rows("cub/n:1", 100, **placed(0.05)),
        rows("tuned/n:1", 50, **placed(0.06)),
        rows("tuned/n:2", 50),
        rows("global/n:1", 50, placements=1, placement_spread=0),
        rows("cub/n:1", 100, family="lock", **placed(0.45)),
    )
    families = content["context"]["families"]
    families.append(families[0] | {"name": "lock"})
    return content


def test_a_table_keeps_the_two_spreads_apart():
    tuned = rows("tuned/n:1", 49, 50, 51, **placed(0))
    for row, spread in zip(tuned, [0.9, 0.1, 0.2], strict=True):
        row["placement_spread"] = spread
    page = markdown(document(rows("cub/n:1", 100, 100, **placed(0.3)), tuned, rows("cub/n:2", 9)))
    first, second = table(page, "Sizes")
    assert first["Spread: winner, worst"] == "4.0%, 4.0%"
    assert first["Placement spread: winner, worst"] == "20.0%, 30.0%"
    assert second["Placement spread: winner, worst"] == "–"
    assert "- **Placement spread**: " in page


def test_a_lone_strategy_and_a_pivot_show_the_worst_placement_spread():
    lone = document(rows("cub/n:1", 100, **placed(0.3)))
    assert table(markdown(lone), "Sizes")[0]["Worst placement spread"] == "30.0%"
    grid = sweep(n=[1], op=["add"]) | {"grid": ["n", "op"]}
    pivot = document(rows("cub/n:1/op:add", 100, 100, **placed(0.3)), sweeps=[grid])
    assert "worst spread 0.0%; worst placement spread 30.0%" in markdown(pivot)


def test_the_spreadsheet_gives_the_placements_of_the_cases_that_have_them():
    first, _, unplaced, *_ = records(load(two_families()))
    assert (first["placements"], first["placement_spread"]) == ("16", "0.05")
    assert (unplaced["placements"], unplaced["placement_spread"]) == ("", "")


def test_each_family_has_its_worst_case_in_a_table_and_its_spreads_in_a_plot(tmp_path):
    page = page_of([load(two_families())], [])
    text = write_page(page, tmp_path).read_text(encoding="utf-8")
    assert [list(row.values()) for row in table(text, "Placement spread by family")] == [
        ["lock", "1", "1", "45.0%", "45.0%", "lock/cub/n:1"],
        ["sum", "2", "1", "5.5%", "6.0%", "sum/tuned/n:1"],
    ]
    path = "plots/test-gpu-0/placement-spread.png"
    assert f"({path})" in text
    assert (tmp_path / path).is_file()
    assert "Plot of Placement spread" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_a_run_without_placements_has_no_such_table():
    with_placements, without = markdown(two_families()), markdown(simple())
    for words in "Placement spread by family", "Placement spread: winner":
        assert words in with_placements
        assert words not in without


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"placements": 0}, "placements must be a whole number above zero, not 0"),
        ({"placements": 2.5}, "placements must be a whole number"),
        ({"placement_spread": -0.1}, "placement_spread must be zero or more"),
        ({"placement_spread": "wide"}, "placement_spread must be a finite number"),
    ],
)
def test_a_malformed_placement_is_named(fields, message):
    with pytest.raises(InputError, match=message):
        load(document(rows("cub/n:1", 100, **fields)))
