"""Finds the runs at which a case's time moved and stayed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

THRESHOLD = 1.05
WINDOW = 3  # runs on each side, all of which must agree


@dataclass(frozen=True, slots=True)
class Times:
    """Of one case, over the rounds of one run."""

    least: float
    median: float
    most: float
    rounds: int


def lasting_changes(runs: Sequence[Times]) -> Iterator[tuple[int, float]]:
    """Oldest first: the index of the first run that shows it, and the time after over before."""
    start = 0  # where the case's current level began
    for at in range(1, len(runs)):
        before, after = runs[max(start, at - WINDOW) : at], runs[at : at + WINDOW]
        if _above(after, before) or _above(before, after):
            yield at, median(r.median for r in after) / median(r.median for r in before)
            start = at


def _above(high: Sequence[Times], low: Sequence[Times]) -> bool:
    gap = min(run.median for run in high) / max(run.median for run in low)
    if gap <= THRESHOLD:
        return False
    # A single round says nothing about noise.
    if min(sum(run.rounds for run in side) for side in (high, low)) < 2:
        return False
    # The gap must exceed the threshold and the spread of a typical run's rounds together.
    spread = max(median(run.most / run.least for run in side) for side in (high, low))
    return gap > THRESHOLD * spread
