"""How the library's own strategies fare against a family's peer: overall, and where they lose."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from . import stats
from .model import Case, Family
from .tables import Table


@dataclass(frozen=True)
class Match:
    tuned: Case
    peer: Case
    ratio: float  # above 1 where the tuned strategy is the faster


@dataclass(frozen=True)
class Headline:
    strategy: str
    table: Table
    matches: tuple[Match, ...]

    @property
    def ratios(self) -> list[float]:
        return [match.ratio for match in self.matches]

    @property
    def mean(self) -> float:
        return geometric_mean(self.ratios)


def is_tuned(strategy: str) -> bool:
    return strategy.startswith("tuned")


def tuned_strategies(family: Family) -> list[str]:
    names = (case.strategy for case in family.cases if case.strategy != family.peer)
    return sorted(set(filter(is_tuned, names)))


def headline(family: Family, tables: Sequence[Table], strategy: str) -> Headline | None:
    """From the first sweep in which both have a figure on some input."""
    for table in tables:
        if table.sweep and family.peer in table.strategies:
            matches = _matches(family, table, strategy)
            if matches:
                return Headline(strategy, table, matches)
    return None


def losses(family: Family, tables: Sequence[Table]) -> list[Match]:
    """Each input on which the peer beats a tuned strategy, once, and the worst first."""
    lost = {
        match.tuned.name: match
        for strategy in tuned_strategies(family)
        for table in tables
        for match in _matches(family, table, strategy)
        if match.ratio < 1
    }
    return sorted(lost.values(), key=lambda match: match.ratio)


def _matches(family: Family, table: Table, strategy: str) -> tuple[Match, ...]:
    return tuple(
        Match(case, row.peer, stats.speed_ratio(case, row.peer, family.unit))
        for row in table.rows
        if row.peer and (case := row.cases.get(strategy)) and case.competes
    )
