"""The cases' times in a form that compares between runs, and their trends over a history."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from ..grouping import grouped
from ..model import Role, Run
from .stats import costs, least_median_most

THRESHOLD = 1.05  # of a lasting change
WINDOW = 3  # runs on each side, all of which must agree


@dataclass(frozen=True, slots=True)
class Times:
    """Of one case, over the rounds of one run."""

    least: float
    median: float
    most: float
    rounds: int


def lasting_changes(runs: Sequence[Times]) -> Iterator[tuple[int, float]]:
    """Where a time moved and stayed: the first run to show it, and the time after over before."""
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


class Measurement(NamedTuple):
    """What two times must share to be compared."""

    case: str
    family: str
    method: int


Costs = Mapping[Measurement, Times]  # per unit of work, so only ratios within a case mean anything
Ratios = Mapping[Measurement, float]


def costs_of(run: Run) -> Costs:
    """Without demonstrations, or the CPU's cases beside a GPU's."""
    return {
        Measurement(c.name, family.name, c.method): Times(*least_median_most(costs(c)), c.rounds)
        for family in run.families
        for c in family.cases
        if c.figures and c.role is not Role.DEMONSTRATION and not run.beside_gpu(c)
    }


def speeds_over(base: Costs, new: Costs) -> Ratios:
    """For the cases that both measured by one method."""
    return {key: cost.median / new[key].median for key, cost in base.items() if key in new}


def method_changes(base: Costs, new: Costs) -> int:
    """How many cases both have, but measured by different methods."""
    methods = {key.case: key.method for key in base}
    return sum(methods.get(key.case, key.method) != key.method for key in new)


@dataclass(frozen=True, eq=False)
class Trend:
    """One case's times that may be compared with each other."""

    case: str
    family: str
    costs: Mapping[int, Times]  # by the index of the run, oldest first
    steps: Mapping[int, float]  # the time after over the time before, by the first run to show it


def trends_of(runs: Sequence[Run], costs: Sequence[Costs]) -> list[Trend]:
    """A case has one trend per method, and per card if its time depends on the card or host."""
    per_card = {c.name for run in runs for c in run.cases if c.times_host or c.depends_on_card}
    found = grouped(
        ((key, runs[at].card if key.case in per_card else ""), at)
        for at, some in enumerate(costs)
        for key in some
    )
    trends = []
    for (key, _), indices in found.items():
        times = {at: costs[at][key] for at in indices}
        steps = {indices[at]: ratio for at, ratio in lasting_changes(list(times.values()))}
        trends.append(Trend(key.case, key.family, times, steps))
    return trends
