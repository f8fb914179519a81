"""Every statistic of the report, as pure functions of cases that have figures."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np

from ..model import Case

# A few rounds can agree by luck, so these are the least noise that is assumed.
TIE_SHARE = 0.02
TIE_SECONDS = 0.5e-6


def figure(case: Case) -> float:
    return median(case.figures)


def spread(case: Case) -> float | None:
    """(max - min) / median of the rounds' times. One round has no spread, rather than one of 0."""
    return _range(case.seconds) / median(case.seconds) if case.rounds > 1 else None


SPREADS: Mapping[str, Callable[[Case], float | None]] = {
    "spread": spread,
    "placement spread": lambda case: case.placement_spread,
}


def worst_spread(cases: Iterable[Case], kind: str = "spread") -> float | None:
    spreads = (SPREADS[kind](case) for case in cases if case.figures)
    return max((value for value in spreads if value is not None), default=None)


def speed_ratio(case: Case, base: Case) -> float:
    """From the figures that the page shows, so that a reader can check it."""
    return case.unit.speed_ratio(figure(case), figure(base))


def speed_range(case: Case, base: Case) -> tuple[float, float, float]:
    """The speed ratio, between those of the slowest round and the fastest."""
    rounds = [case.unit.speed_ratio(each, figure(base)) for each in case.figures]
    return min(rounds), speed_ratio(case, base), max(rounds)


def costs(case: Case) -> Sequence[float]:
    """Each round's time for a unit of work. A launch may do more or less work than another."""
    if case.unit.source == "real_time":
        return case.seconds
    return [case.unit.speed_ratio(1, each) for each in case.figures]


def tied(one: Case, other: Case) -> bool:
    """The rule of `contend advise`, on the times that both take for the larger launch's work."""
    work = max(median(case.seconds) / median(costs(case)) for case in (one, other))
    first, second = ([cost * work for cost in costs(case)] for case in (one, other))
    faster, slower = sorted([median(first), median(second)])
    # The lesser of the two ranges, so that one stray round does not make a slow strategy a winner.
    noise = min(_range(first), _range(second))
    return slower - faster <= max(noise, TIE_SHARE * faster, TIE_SECONDS)


@dataclass(frozen=True)
class Pair:
    """Two cases with figures, of one family."""

    subject: Case
    base: Case

    @property
    def speed(self) -> float:
        return speed_ratio(self.subject, self.base)

    @property
    def lead(self) -> int:
        """1 if the subject is faster, -1 if it is slower, and 0 for a tie."""
        return 0 if tied(self.subject, self.base) else 1 if self.speed > 1 else -1


def overtakings(pairs: Mapping[str, Pair]) -> Iterator[tuple[str, str, int]]:
    """Each two keys between which the lead changes, and the new lead. A tie widens the interval."""
    decided = [(key, lead) for key, pair in pairs.items() if (lead := pair.lead)]
    for (before, led), (after, lead) in pairwise(decided):
        if lead != led:
            yield before, after, lead


def slowness(case: Case) -> float:
    """The key that sorts the fastest first."""
    return -figure(case) if case.unit.higher_is_better else figure(case)


def fastest(cases: Iterable[Case]) -> Case | None:
    return min(cases, key=slowness, default=None)


def leaders(cases: Iterable[Case]) -> tuple[Case, ...]:
    """The fastest competitor, then all that tie with it."""
    order = sorted((case for case in cases if case.competes), key=slowness)
    return tuple(case for case in order if case is order[0] or tied(case, order[0]))


def matrix(case: Case) -> list[list[float | None]]:
    """The median over rounds of each element. A zero on the diagonal is no value."""
    values = np.median(case.detail.matrices, axis=0)
    blank = (values == 0) & np.eye(len(values), dtype=bool)
    return list(np.ma.masked_where(blank, values).tolist())


def least_median_most(values: Sequence[float]) -> tuple[float, float, float]:
    return min(values), median(values), max(values)


def _range(values: Sequence[float]) -> float:
    return max(values) - min(values)
