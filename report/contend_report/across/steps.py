"""The lasting changes in a device's history."""

from dataclasses import dataclass

from ..steps import lasting_changes
from .series import Series


@dataclass(frozen=True)
class Step:
    series: Series
    run: int  # the index of the first run that shows it
    ratio: float  # the time after over the time before


def steps_in(series: Series) -> list[Step]:
    """Oldest first."""
    runs, costs = list(series.costs), list(series.costs.values())
    return [Step(series, runs[at], ratio) for at, ratio in lasting_changes(costs)]
