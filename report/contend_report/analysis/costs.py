"""A run's cases in a form that compares with another run's."""

from collections.abc import Mapping
from typing import NamedTuple

from ..model import Role, Run
from .stats import costs, least_median_most
from .steps import Times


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
