"""A change of method is never shown as a change of speed."""

import csv

import pytest

from contend_report.across.history import histories
from contend_report.across.slow_cards import slow_cards
from contend_report.errors import InputError
from contend_report.page.case_list import case_list
from contend_report.page.contents import page_of
from contend_report.page.selection import split_newest
from contend_report.writing.spreadsheet import to_csv
from result_files import all_markdown, document, load, markdown, rows, simple, sweep, table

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
    (track,) = history.overviews[0].charts[0].tracks
    assert track.slower == [3]
    assert list(track.levels.values()) == pytest.approx([1, 1, 1, 2 ** (6 / 8)])
    changes = [row[3].text for row in history.parts[0].grid.rows]
    assert changes == ["–", "–", "method from 1 to 2, 6 cases not compared", "–"]


def test_the_history_names_a_change_of_card():
    (history,) = histories([run(card="0000000a"), run(day=2, card="0000000b")])
    assert history.parts[0].grid.rows[0][3].text == "card from 0000000a to 0000000b"


def test_side_by_side_leaves_out_or_marks_cases_of_another_method():
    page = page_of(*split_newest([run(), run(200, gpu_name="Z", method=2)]))
    text = all_markdown(page)
    assert table(text, "Speed by family")[0]["Z"] == "1.00× (1.00× to 1.00×, of 2)"
    assert len(table(text, "Where Z differs most")) == 2
    assert "For Z, this leaves out 6 cases measured by another method." in text
    (contrast,) = (part for part in page.side_by_side.parts if part.plot)
    for notes in contrast.figures.notes, contrast.plot.charts[0].notes:
        assert list(notes) == [
            "Do not compare the GPUs' times in 6 of 8 cases (cub): they were measured by "
            "different methods."
        ]


def test_the_spreadsheet_gives_each_cases_method_and_the_card():
    text = to_csv([run(method=2, card="0123abcd")]).decode()
    found = [(row["method"], row["card"]) for row in csv.DictReader(text.splitlines())]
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
