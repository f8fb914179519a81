"""A short version of scripts/simulate_gate.py."""

import runpy
from pathlib import Path

import pytest

from contend_report.compare.verdicts import Verdict

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "simulate_gate.py"))
RUNS = 20


@pytest.mark.parametrize(
    ("scenario", "most_noisy"), [("EVEN", 0.01), ("MIXED", 0.05), ("SHARED", 0.1)]
)
def test_unchanged_runs_raise_no_false_alarm_and_leave_little_noisy(scenario, most_noisy):
    for verdicts in map(SCRIPT[scenario].verdicts, range(RUNS)):
        assert Verdict.SLOWER not in verdicts
        assert verdicts.count(Verdict.NOISY) <= most_noisy * len(verdicts)


@pytest.mark.parametrize("scenario", ["EVEN", "MIXED"])
def test_one_case_ten_percent_slower_among_thousands_is_caught(scenario):
    assert SCRIPT[scenario].caught(RUNS) == RUNS
