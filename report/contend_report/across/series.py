"""Splits a device's history into series: one case's times that may be compared with each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..model import Run
from .costs import Cost, Costs


@dataclass(frozen=True, eq=False)
class Series:
    case: str
    family: str
    costs: Mapping[int, Cost]  # by the index of the run, oldest first


def series_of(runs: Sequence[Run], costs: Sequence[Costs]) -> list[Series]:
    """A case has one series per method, and per card if its time depends on the card or host."""
    per_card = {c.name for run in runs for c in run.cases if c.times_host or c.depends_on_card}
    found: dict[tuple[str, str, int, str], dict[int, Cost]] = {}
    for index, (run, some) in enumerate(zip(runs, costs, strict=True)):
        for name, cost in some.items():
            card = run.card if name in per_card else ""
            found.setdefault((name, cost.family, cost.method, card), {})[index] = cost
    return [Series(name, family, some) for (name, family, *_), some in found.items()]
