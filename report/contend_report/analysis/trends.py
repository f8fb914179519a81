"""Splits a device's history into trends: one case's times that may be compared with each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..grouping import grouped
from ..model import Run
from .costs import Costs
from .steps import Times, lasting_changes


@dataclass(frozen=True, eq=False)
class Trend:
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
