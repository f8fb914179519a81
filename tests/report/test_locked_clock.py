"""A clock that its owner holds steady is no disturbance."""

import pytest

from comparisons import STEADY, outcome
from contend_report.cli import main
from result_files import document, markdown, rows, write


def at(clocks, factor=1, context=(), **fields):
    """Twenty cases, whose clocks come from `clocks` in turn."""
    cases = [
        rows(f"tuned/n:{n}", *(t * factor for t in STEADY), sm_clock_mhz=mhz, **fields)
        for n, mhz in enumerate((clocks * 20)[:20], 1)
    ]
    return document(*cases, context={"peak_sm_clock_mhz": 1980, **dict(context)})


def publish(tmp_path, run):
    return main(["publish", str(write(tmp_path / "run.json", run)), "--into", str(tmp_path / "r")])


@pytest.mark.parametrize(
    "marks", [{}, {"throttled": 1}, {"context": {"throttle_reasons": ["power cap"]}}]
)
def test_it_is_published_recorded_and_compared(tmp_path, capsys, compare, marks):
    locked = at([1410, 1405, 1418], **marks)
    assert publish(tmp_path, locked) == 0
    assert capsys.readouterr().out.startswith("Published")
    page = markdown(locked)
    assert ("held steady at 1410 MHz" in page, "was throttled" in page) == (True, False)
    assert outcome(compare([locked], at([1410], 1.2))) == (1, "slower", 1.2)


@pytest.mark.parametrize(
    "run",
    [
        at([1700, 1500, 1300]),
        at([1410], context={"throttle_reasons": ["hardware thermal slowdown"]}),
        at([1410, 1410, 1410, 900]),
    ],
)
def test_a_clock_that_wanders_or_that_the_driver_lowered_is_refused(tmp_path, capsys, run):
    assert publish(tmp_path, run) == 2
    assert "ran at a low clock" in capsys.readouterr().err


@pytest.mark.parametrize(("clock", "factor"), [(1410, 1.4), (1980, 1), (1200, 1.6)])
def test_runs_at_the_same_clock_are_the_baseline(compare, clock, factor):
    published = [
        at([mhz], slowdown, {"date": f"2026-01-0{day}", "commit": f"c{day}"})
        for day, (mhz, slowdown) in enumerate([(1410, 1.4), (1980, 1), (1200, 1.6)], 1)
    ]
    assert outcome(compare(published, at([clock], factor))) == (0, "same", 1.0)
