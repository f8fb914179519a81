"""Every statistic of the report, as pure functions of cases that have figures."""

from collections.abc import Callable, Iterable
from itertools import takewhile
from statistics import median

from .model import Case
from .units import Unit

# Separate runs differ by about this much, however closely the few rounds of one run agree.
TIE_SHARE = 0.01


def figure(case: Case) -> float:
    return median(case.figures)


def spread(case: Case) -> float | None:
    """(max - min) / median of the rounds' times. One round has no spread, rather than one of 0."""
    seconds = [each.seconds for each in case.rounds]
    return (max(seconds) - min(seconds)) / median(seconds) if len(seconds) > 1 else None


def worst_spread(
    cases: Iterable[Case], measure: Callable[[Case], float | None] = spread
) -> float | None:
    spreads = (measure(case) for case in cases if case.figures)
    return max((value for value in spreads if value is not None), default=None)


def placement_spread(case: Case) -> float | None:
    """(max - min) / mean of the time over the addresses of a round: the median over rounds."""
    spreads = [each.placement_spread for each in case.rounds if each.placement_spread is not None]
    return median(spreads) if spreads and case.figures else None


def counter(case: Case, name: str) -> float | None:
    values = [each.counters[name] for each in case.rounds if name in each.counters]
    return median(values) if values else None


def speed_ratio(case: Case, base: Case, unit: Unit) -> float:
    """From the figures that the page shows, so that a reader can check it."""
    return unit.speed_ratio(figure(case), figure(base))


def tied(first: Case, second: Case) -> bool:
    """Whether the medians are close, or the ranges over rounds overlap."""
    low, high = sorted([first, second], key=figure)
    return figure(high) <= figure(low) * (1 + TIE_SHARE) or min(high.figures) <= max(low.figures)


def fastest(cases: Iterable[Case], unit: Unit) -> Case | None:
    return (max if unit.higher_is_better else min)(cases, key=figure, default=None)


def leaders(cases: Iterable[Case], unit: Unit) -> tuple[Case, ...]:
    """The fastest competitor, then the next ones for as long as they tie with it."""
    competitors = (case for case in cases if case.competes)
    ranked = sorted(competitors, key=figure, reverse=unit.higher_is_better)
    return tuple(takewhile(lambda case: tied(case, ranked[0]), ranked))
