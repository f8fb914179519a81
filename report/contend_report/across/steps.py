"""Finds the runs at which a case's time moved and stayed."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from .costs import Cost
from .series import Series

THRESHOLD = 1.05
WINDOW = 3  # runs on each side, all of which must agree


@dataclass(frozen=True)
class Step:
    series: Series
    run: int  # the index of the first run that shows it
    ratio: float  # the time after over the time before


def steps_in(series: Series) -> list[Step]:
    """Oldest first."""
    runs, values = list(series.costs), list(series.costs.values())
    steps = []
    start = 0  # where the case's current level began
    for at in range(1, len(values)):
        before, after = values[max(start, at - WINDOW) : at], values[at : at + WINDOW]
        if _above(after, before) or _above(before, after):
            ratio = median(c.median for c in after) / median(c.median for c in before)
            steps.append(Step(series, runs[at], ratio))
            start = at
    return steps


def _above(high: Sequence[Cost], low: Sequence[Cost]) -> bool:
    gap = min(cost.median for cost in high) / max(cost.median for cost in low)
    if gap <= THRESHOLD:
        return False
    # A single round says nothing about noise.
    if min(sum(cost.rounds for cost in side) for side in (high, low)) < 2:
        return False
    # The gap must exceed the threshold and the spread of a typical run's rounds together.
    spread = max(median(cost.most / cost.least for cost in side) for side in (high, low))
    return gap > THRESHOLD * spread
