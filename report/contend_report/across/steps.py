"""Finds the runs at which a case's time moved and stayed."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from .costs import Cost, Costs

THRESHOLD = 1.05
WINDOW = 3  # runs on each side, all of which must agree


@dataclass(frozen=True)
class Step:
    case: str
    family: str
    ratio: float  # the time after over the time before


def steps_of(history: Sequence[Costs]) -> list[list[Step]]:
    """For each run, oldest first, the steps that it is the first to show; the largest first."""
    # A case starts anew when its method changes.
    tracks: dict[tuple[str, int], dict[int, Cost]] = {}
    for index, costs in enumerate(history):
        for name, cost in costs.items():
            tracks.setdefault((name, cost.method), {})[index] = cost
    steps: list[list[Step]] = [[] for _ in history]
    for (name, _), track in tracks.items():
        indices, values = list(track), list(track.values())
        start = 0  # of the level that the case is on
        for at in range(1, len(values)):
            before, after = values[max(start, at - WINDOW) : at], values[at : at + WINDOW]
            if _above(after, before) or _above(before, after):
                ratio = median(c.median for c in after) / median(c.median for c in before)
                steps[indices[at]].append(Step(name, values[at].family, ratio))
                start = at
    return [sorted(some, key=lambda step: -max(step.ratio, 1 / step.ratio)) for some in steps]


def _above(high: Sequence[Cost], low: Sequence[Cost]) -> bool:
    gap = min(cost.median for cost in high) / max(cost.median for cost in low)
    if gap <= THRESHOLD:
        return False
    # A single round says nothing of noise.
    if min(sum(cost.rounds for cost in side) for side in (high, low)) < 2:
        return False
    # The threshold comes on top of how far apart the rounds of a typical run are.
    spread = max(median(cost.most / cost.least for cost in side) for side in (high, low))
    return gap > THRESHOLD * spread
