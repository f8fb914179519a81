"""A run's cases in a form that compares with another run's."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..grouping import grouped
from ..model import Role, Run
from ..stats import costs, least_median_most
from ..steps import Times
from ..text import listing, short_commit


@dataclass(frozen=True, slots=True)
class Cost(Times):
    """Time per unit of work, over the rounds. Only ratios within one case mean anything."""

    family: str
    method: int  # costs can be compared only within one method


Costs = Mapping[str, Cost]  # by case name
Ratios = dict[str, dict[str, float]]  # by family and case name


def costs_of(run: Run) -> Costs:
    """Without demonstrations, or the CPU's cases beside a GPU's."""
    return {
        case.name: Cost(*least_median_most(costs(case)), case.rounds, family.name, case.method)
        for family in run.families
        for case in family.cases
        if case.figures and case.role is not Role.DEMONSTRATION and not run.beside_gpu(case)
    }


def time_ratios(new: Costs, base: Costs) -> Ratios:
    """New over base for the cases that both measured by one method."""
    ratios: Ratios = {}
    for name, cost in new.items():
        if name in base and cost.method == base[name].method:
            ratios.setdefault(cost.family, {})[name] = cost.median / base[name].median
    return ratios


def method_changes(new: Costs, base: Costs) -> int:
    """How many cases both have, but measured by different methods."""
    return sum(name in base and cost.method != base[name].method for name, cost in new.items())


def settings(run: Run) -> dict[str, str]:
    """What may explain a difference between two runs, other than the card."""
    power = run.gpu and run.gpu.power_limit_w
    return {
        "commit": short_commit(run.revision, run.uncommitted),
        "back end": run.backend,
        "method": str(run.method),
        "driver": run.driver,
        "toolkit": run.toolkit,
        "build type": run.build_type,
        "power limit": f"{power:g} W" if power else "",
    }


def differences(runs: Iterable[Run]) -> str:
    """The settings in which the runs differ, each with its values in the runs' order."""
    pairs = ((name, value or "unknown") for run in runs for name, value in settings(run).items())
    values = grouped(dict.fromkeys(pairs))
    return listing(f"{name} ({listing(some)})" for name, some in values.items() if len(some) > 1)
