"""The trend of each case in a device's history."""

from datetime import date, timedelta

import pytest

from charts import steps
from contend_report.site import history
from contend_report.site.history import histories
from contend_report.site.outline import Section
from contend_report.tables.table import Table
from result_files import blocks, document, load, rows, sweep


def run(day, *times, row=(), **context):
    """Case n takes times[n], and is absent where that is None."""
    cases = [
        rows(f"cub/n:{n}", time * 0.995, time, time * 1.005, **dict(row))
        for n, time in enumerate(times)
        if time
    ]
    when = f"{date(2026, 1, 1) + timedelta(day)}T00:00:00Z"
    context = {"date": when, "commit": f"c{day}", **context}
    return load(document(*cases, sweeps=[sweep(n=range(len(times)))], context=context))


def part(section, title):
    return next(each for each in blocks(Section, section) if each.title == title)


def table_rows(section):
    return [row for table in blocks(Table, section) for row in table.rows]


def trends(section):
    found = table_rows(part(section, "Trend of each case"))
    return {row[0].text: [c.text for c in row[1:]] for row in found}


def trends_of(runs):
    (section,) = histories(runs)
    return trends(section)


def test_each_case_has_its_own_trend_although_the_family_does_not_move():
    runs = [
        run(0, 100, 100, 100),
        run(1, 100, 100, 101),
        run(2, 125, 80, 100),
        run(3, 125, 80, 100),
    ]
    assert trends_of(runs) == {
        "sum/cub/n:0": ["▁▁██", "1.25×", "c0", "1.25× at c2"],
        "sum/cub/n:1": ["██▁▁", "0.800×", "c0", "0.800× at c2"],
        "sum/cub/n:2": ["▁▁▁▁", "1.00×", "c0", "–"],
    }


def test_a_slow_drift_with_no_step_is_among_the_cases_that_changed_most():
    (section,) = histories([run(day, 100, 100 * 1.025**day) for day in range(8)])
    (row,) = table_rows(part(section, "Cases that changed most"))
    assert [cell.text for cell in row] == ["sum/cub/n:1", "▁▂▃▄▅▆▇█", "1.19×", "c0", "–"]


def test_a_run_that_lacks_a_case_leaves_a_gap():
    found = trends_of([run(0, 100, 100), run(1, 100, None), run(2, 100, 100)])
    assert found["sum/cub/n:1"][0] == "▁·▁"


def test_a_trend_starts_again_with_a_new_method():
    runs = [run(0, 50), run(1, 50), run(2, 100, method=2), run(3, 100, method=2)]
    assert trends_of(runs) == {"sum/cub/n:0": ["··▁▁", "1.00×", "c2", "–"]}


@pytest.mark.parametrize(
    ("row", "trend", "slower"),
    [({"times_host": 1}, "··▁▁", []), ({"depends_on_card": 1}, "··▁▁", []), ({}, "▁▁██", [2])],
)
def test_another_card_is_no_step_in_a_case_that_depends_on_it(row, trend, slower):
    cards = [(100, "0000000a")] * 2 + [(150, "0000000b")] * 2
    (section,) = histories([run(day, t, row=row, card=card) for day, (t, card) in enumerate(cards)])
    assert trends(section)["sum/cub/n:0"][0] == trend
    assert steps(section, "slower") == slower


@pytest.mark.parametrize("other", [{"backend": "vulkan"}, {"label": "1"}, {"gpu_name": "Z"}])
def test_another_back_end_label_or_model_has_trends_of_its_own(other):
    runs = [run(0, 100), run(1, 200, **other), run(2, 100), run(3, 200, **other)]
    assert [trends(each)["sum/cub/n:0"][0] for each in histories(runs)] == ["▁▁", "▁▁"]


def test_a_long_history_is_as_narrow_as_a_short_one_and_shows_its_newest_run():
    runs = [run(day, 150 if day == 59 else 100) for day in range(60)]
    assert trends_of(runs)["sum/cub/n:0"][:3] == ["▁" * 15 + "█", "1.50×", "c0"]


def test_many_histories_leave_out_their_steadiest_cases_and_say_so(monkeypatch):
    monkeypatch.setattr(history, "MOST_CASES", 2)
    days = [(100, 100, 100), (101, 130, 102)]
    first, _ = histories([run(d, *t, label=name) for d, t in enumerate(days) for name in "ab"])
    assert list(trends(first)) == ["sum/cub/n:1"]
    assert (
        "2 cases whose times varied by at most 2.0%"
        in part(first, "Trend of each case").blocks[0].spans[0]
    )
