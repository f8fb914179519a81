"""How the library's own strategies fare against a family's peer: overall, and where they lose."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from .. import stats
from ..model import PLAIN, Case, Family
from .arrange import Table

MOST_HEADLINE_SWEEPS = 3  # a row for each of any more would bury the other families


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


def headlines(family: Family, tables: Sequence[Table], strategy: str) -> list[Headline]:
    """From the sweeps in which both have a figure: all, or the first if the family has many."""
    found = [
        Headline(strategy, table, matches)
        for table in tables
        if table.sweep
        and family.peer in table.strategies
        and (matches := _matches(family, table, strategy))
    ]
    return found if len(family.sweeps) <= MOST_HEADLINE_SWEEPS else found[:1]


def rivals(family: Family) -> list[str]:
    """What a user would otherwise write: the peer, and the plain atomic where it does the job."""
    plain = any(case.strategy == PLAIN and case.competes for case in family.cases)
    return [name for name in dict.fromkeys([family.peer, PLAIN * plain]) if name]


def losses(family: Family, rival: str) -> list[Match]:
    """Each input on which the rival beats a tuned strategy, the worst first."""
    theirs = {case.input: case for case in family.cases if case.strategy == rival and case.figures}
    tuned = tuned_strategies(family)
    matches = (
        Match(case, other, stats.speed_ratio(case, other, family.unit))
        for case in family.cases
        if case.strategy in tuned and case.competes and (other := theirs.get(case.input))
    )
    return sorted((match for match in matches if match.ratio < 1), key=lambda match: match.ratio)


def _matches(family: Family, table: Table, strategy: str) -> tuple[Match, ...]:
    return tuple(
        Match(case, row.peer, stats.speed_ratio(case, row.peer, family.unit))
        for row in table.rows
        if row.peer and (case := row.cases.get(strategy)) and case.competes
    )
