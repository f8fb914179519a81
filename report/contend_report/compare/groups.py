"""Gathers the cases that changed into a few groups, each of which can be stated in one line."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import log, log1p
from statistics import median

from ..grouping import grouped
from .changes import Change, ratios_of, strategy_of
from .gate import RunComparison
from .verdicts import Verdict

MOST_STRATEGIES = 3  # of one family; if more of them changed, the family is one group
# A change is general if it is in most cases of nearly all strategies,
GENERAL_CASES, GENERAL_STRATEGIES = 0.5, 0.8
# or in a fair share of the cases of most families, as when a lower clock spares memory-bound cases.
SCATTERED_CASES, LEAST_FAMILIES = 0.2, 5
ALIKE_CARDS = log(1.03)  # cards of one model share a group if their medians are this close
URGENCY = Verdict.FAILED, Verdict.SLOWER, Verdict.REMOVED, Verdict.SKIPPED, Verdict.FASTER


@dataclass(frozen=True)
class Group:
    parts: Sequence[RunComparison]
    subject: str  # a family or a strategy; empty for a general change
    verdict: Verdict
    changes: Sequence[Change]  # all have that verdict
    among: Sequence[Change]  # the cases of the subject that could have had it
    only_gated: bool  # whether `among` leaves out cases that are not gated

    @property
    def ratios(self) -> list[float]:
        return ratios_of(self.changes)


def family_of(change: Change) -> str:
    return change.name.partition("/")[0]


def groups_of(parts: Sequence[RunComparison], threshold: float) -> list[Group]:
    """The most urgent first."""
    found = (g for part in parts for v in URGENCY for g in _of_one_run(part, v, threshold))
    alike = grouped(((g.parts[0].card.model, g.subject, g.verdict), g) for g in found)
    groups = [group for some in alike.values() for group in _merged(some)]

    def urgency(group: Group) -> tuple[int, bool, float]:
        size = sum(abs(log(ratio)) for ratio in group.ratios) or len(group.changes)
        return URGENCY.index(group.verdict), bool(group.subject), -size

    return sorted(groups, key=urgency)


def _of_one_run(part: RunComparison, verdict: Verdict, threshold: float) -> Iterator[Group]:
    strategy = partial(strategy_of, run=part.match.new)
    on_time = verdict in (Verdict.SLOWER, Verdict.FASTER)
    pool = part.comparable if on_time else [c for c in part.changes if not c.expected]
    changed = [c for c in pool if c.verdict is verdict]
    if verdict is Verdict.SKIPPED:
        changed = [change for change in changed if change.newly_skipped]
    if verdict is Verdict.FAILED:
        pool = [change for change in part.changes if change.verdict is not Verdict.REMOVED]

    def group(subject: str, changes: Sequence[Change], key: Callable[[Change], str]) -> Group:
        among = [change for change in pool if key(change) == subject]
        timed = sum(key(change) == subject for change in part.changes if change.ratio)
        return Group([part], subject, verdict, changes, among, on_time and timed > len(among))

    strategies = grouped((strategy(change), change) for change in changed)
    if _is_general(changed, pool, strategy):
        # A strategy that changed much more than the rest must not hide in the general change.
        limit = _size(changed) + log1p(max(threshold, 0.05))
        strategies = {name: some for name, some in strategies.items() if _size(some) > limit}
        yield group("", [c for c in changed if strategy(c) not in strategies], lambda _: "")
    families = grouped((family_of(some[0]), name) for name, some in strategies.items())
    for family, names in families.items():
        if len(names) > MOST_STRATEGIES:
            yield group(family, [c for name in names for c in strategies[name]], family_of)
        else:
            yield from (group(name, strategies[name], strategy) for name in names)


def _is_general(
    changed: Sequence[Change], pool: Sequence[Change], strategy: Callable[[Change], str]
) -> bool:
    strategies, every = (len(set(map(strategy, some))) for some in (changed, pool))
    if strategies < 2:
        return False
    share = len(changed) / len(pool)
    if share > GENERAL_CASES and strategies >= GENERAL_STRATEGIES * every:
        return True
    families, all_families = (len(set(map(family_of, some))) for some in (changed, pool))
    return share >= SCATTERED_CASES and families >= max(LEAST_FAMILIES, all_families / 2)


def _size(changes: Sequence[Change]) -> float:
    return median(abs(log(change.ratio or 1)) for change in changes)


def _merged(groups: Sequence[Group]) -> Sequence[Group]:
    """One group for several cards of a model, if they changed alike."""
    sizes = [_size(group.changes) for group in groups]
    if max(sizes) - min(sizes) > ALIKE_CARDS:
        return groups
    merged = replace(
        groups[0],
        parts=[part for group in groups for part in group.parts],
        changes=[change for group in groups for change in group.changes],
        among=[change for group in groups for change in group.among],
        only_gated=any(group.only_gated for group in groups),
    )
    return [merged]
