"""A change of method is never shown as a change of speed."""

import pytest

from charts import levels, steps
from contend_report.analysis.facts import slow_cards
from contend_report.analysis.newest import split_newest
from contend_report.errors import InputError
from contend_report.site.contents import page_of
from contend_report.site.history import histories
from contend_report.site.side_by_side import case_list
from contend_report.tables.table import Table
from result_files import (
    all_markdown,
    blocks,
    document,
    load,
    markdown,
    records,
    rows,
    simple,
    sweep,
    table,
)

SIZES = range(8)


def run(time=100, day=1, **context):
    """Two cases keep method 1 and 100 µs. The other six take the run's method and `time`."""
    cases = [rows(f"cub/n:{n}", 100, 100, method=1) for n in SIZES[:2]]
    cases += [rows(f"cub/n:{n}", time, time) for n in SIZES[2:]]
    context = {"date": f"2026-01-{day:02}T00:00:00Z", "commit": f"c{day}", **context}
    return load(document(*cases, sweeps=[sweep(n=SIZES)], context=context))


def test_the_method_and_the_card_are_among_the_facts():
    page = markdown(simple(context={"method": 2, "card": "0123abcd"}))
    assert "**GPU**: Test GPU, card 0123abcd\n" in page
    assert "default preset, method 2, 1 round" in page
    assert "default preset, method 1, 1 round" in markdown(simple())


def test_the_history_has_no_step_at_a_change_of_method_but_finds_a_later_one():
    runs = [run(), run(200, 2, method=2), run(200, 3, method=2), run(400, 4, method=2)]
    (history,) = histories(runs)
    assert steps(history, "slower") == [3]
    assert levels(history) == pytest.approx([1, 1, 1, 2 ** (6 / 8)])
    changes = [row[3].text for row in blocks(Table, history)[0].rows]
    assert changes == ["–", "–", "method from 1 to 2, 6 cases not compared", "–"]


def test_the_history_names_a_change_of_card():
    (history,) = histories([run(card="0000000a"), run(day=2, card="0000000b")])
    assert blocks(Table, history)[0].rows[0][3].text == "card from 0000000a to 0000000b"


def test_side_by_side_leaves_out_or_marks_cases_of_another_method():
    page = page_of(*split_newest([run(), run(200, gpu_name="Z", method=2)]))
    text = all_markdown(page)
    assert table(text, "Speed by family")[0]["Z"] == "1.00× (1.00× to 1.00×, of 2)"
    assert len(table(text, "Where Z differs most")) == 2
    assert "For Z, this leaves out 6 cases measured by another method." in text
    assert [row["Test GPU, GB/s"] for row in table(text, "sum: Sizes")[1:3]] == ["40.0", "40.0 (a)"]
    assert "(a) Method 1: measured in another way" in text
    (plot,) = (each for each in page.plots if "side-by-side" in each.path)
    assert "measured by different methods, so do not compare" in plot.charts[0].notes[0]


def test_the_spreadsheet_gives_each_cases_method_and_the_card():
    found = [(row["method"], row["card"]) for row in records(run(method=2, card="0123abcd"))]
    assert found == [("1", "0123abcd")] * 2 + [("2", "0123abcd")] * 6


def test_the_list_of_cases_marks_the_method_and_gives_no_speed():
    found = case_list([run(), run(200, gpu_name="Z", method=2)]).rows
    assert [cell.text for cell in found[0][1:]] == ["40.0", "40.0", "GB/s", "1.00×"]
    assert [cell.text for cell in found[-1][1:]] == [
        *("40.0 (method 1)", "20.0 (method 2)", "GB/s", "–")
    ]


def test_a_card_is_compared_only_with_cards_of_its_method():
    old = [run(label=label) for label in "01"]
    assert slow_cards([*old, run(200, label="2", method=2), run(200, label="3", method=2)]) == []
    (note,) = slow_cards([run(200, label="2", method=2), run(100, label="3", method=2), *old])
    assert note.startswith("Test GPU, label 2 is slower")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (simple(context={"method": 0}), "context.method must be a whole number above zero"),
        (simple(context={"card": "H100"}), "context.card must be 8 hexadecimal digits"),
        (document(rows("cub/n:1", 1, method="new")), r"\]\.method must be a finite number"),
    ],
)
def test_a_malformed_method_or_card_is_named(content, message):
    with pytest.raises(InputError, match=message):
        load(content)
