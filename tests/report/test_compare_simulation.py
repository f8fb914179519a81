"""How often the gate is wrong, on seeded runs whose truth is known."""

import numpy as np

from contend_report.compare.samples import Sample
from contend_report.compare.verdicts import Verdict, judge

CASES, ROUNDS, RUNS = 2000, 3, 60


def simulated_verdicts(seed, slowdown=1.0):
    """Case 0 is slowed down. Every round has 1% of noise."""
    logs = np.random.default_rng(seed).normal(0, 0.01, (2, CASES, ROUNDS))
    logs[1, 0] += np.log(slowdown)
    base, new = (
        [
            Sample(median, mean, ROUNDS, variance * ROUNDS, ROUNDS - 1)
            for median, mean, variance in zip(
                np.median(run, axis=1), run.mean(axis=1), run.var(axis=1), strict=True
            )
        ]
        for run in logs
    )
    return judge(list(zip(base, new, strict=True)), threshold=0.05)


def test_unchanged_runs_raise_no_false_alarm_and_leave_little_noisy():
    runs = [simulated_verdicts(seed) for seed in range(RUNS)]
    assert sum(Verdict.SLOWER in run for run in runs) <= 0.01 * RUNS
    assert max(run.count(Verdict.NOISY) for run in runs) <= 0.01 * CASES


def test_one_case_ten_percent_slower_among_thousands_is_caught():
    caught = sum(simulated_verdicts(seed, 1.1)[0] is Verdict.SLOWER for seed in range(RUNS))
    assert caught >= 0.95 * RUNS
