"""Gathers the cases that changed into a few groups, and states each in one sentence.

A sentence keeps its names apart, so that Markdown can mark them.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import log, log1p
from statistics import median

from ..grouping import grouped
from ..text import counted, span, times
from .changes import Change, ratios_of, strategy_of
from .gate import RunComparison, mean_ratio
from .verdicts import Verdict

MOST_STRATEGIES = 3  # of one family; if more of them changed, the family is one group
# A change is general if it is in most cases of nearly all strategies,
GENERAL_CASES, GENERAL_STRATEGIES = 0.5, 0.8
# or in a fair share of the cases of most families, as when a lower clock spares memory-bound cases.
SCATTERED_CASES, LEAST_FAMILIES = 0.2, 5
ALIKE_CARDS = log(1.03)  # cards of one model share a group if their medians are this close
URGENCY = Verdict.FAILED, Verdict.SLOWER, Verdict.REMOVED, Verdict.SKIPPED, Verdict.FASTER

MOST_FAMILIES_NAMED = 3
MOST_VALUES_NAMED = 2
MOST_SHARE_WITH_VALUE = 0.75  # a value that more of the unchanged cases have explains nothing
FACTOR_FROM = 2  # from here on, "2.5 times slower" reads better than "150% slower"
STATES = {  # of one case, and of several
    Verdict.FAILED: ("failed", "failed"),
    Verdict.REMOVED: ("is missing", "are missing"),
    Verdict.SKIPPED: ("is now skipped", "are now skipped"),
}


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


class Name(str):
    """The name of a family, a strategy or a case."""


Sentence = Sequence[str]


def statement(group: Group) -> Sentence:
    count, among, first = len(group.changes), len(group.among), group.changes[0]
    cases = counted(among, "gated case" if group.only_gated else "case")
    if group.verdict in STATES:
        singular, plural = STATES[group.verdict]
        reasons = {each.note for each in group.changes}
        has_reason = group.verdict is not Verdict.REMOVED and len(reasons) == 1 and first.note
        end = f": {first.note.rstrip('.')}." if has_reason else "."
    else:
        amount, middle = amount_of(group.ratios)
        change = f"{amount} {group.verdict.value}{middle}"
        singular, plural, end = f"is {change}", f"are {change}", "."
    if not group.subject:
        share = f"all {cases}" if count == among else f"{count:,} of {cases}"
        families = len(set(map(family_of, group.changes)))
        where = f", across {families} families" if families > 1 and count < among else ""
        return [f"{share} {plural}{where}", end, *_in_common(group)]
    if len({each.name for each in group.changes}) == 1:
        return [Name(first.name), f" {singular}", end]
    strategies = len({strategy_of(each, group.parts[0].match.new) for each in group.changes})
    where = f", across {strategies} strategies" if strategies > 1 else ""
    share = f" {singular} in {count:,} of {cases}{where}"
    return [Name(group.subject), share, end, *_in_common(group)]


def _in_common(group: Group) -> Iterator[str]:
    """The axis values that all the changed cases have, and that set them apart from the rest."""
    changed = {change.name for change in group.changes}
    if len(changed) < 2:
        return
    values = [_axis_values(name) for name in sorted(changed)]
    shared = [value for value in values[0] if all(value in each for each in values)]
    others = [_axis_values(name) for name in {each.name for each in group.among} - changed]
    lead = " Both have " if len(group.changes) == 2 else f" All {len(group.changes):,} have "
    named = 0
    while shared and others and named < MOST_VALUES_NAMED:
        having = {value: [each for each in others if value in each] for value in shared}
        rarest = min(shared, key=lambda value: len(having[value]))
        if len(having[rarest]) > MOST_SHARE_WITH_VALUE * len(others):
            break
        yield from (" and " if named else lead, Name(rarest))
        others, named = having[rarest], named + 1
    yield "." if named else ""


def _axis_values(name: str) -> list[str]:
    return [part for part in name.split("/")[1:] if ":" in part]


def amount_of(ratios: Sequence[float]) -> tuple[str, str]:
    """A range that holds every ratio, such as "17% to 23%", and its median if that adds anything.

    Both directions are stated as the longer time over the shorter, as the threshold is.
    """
    factors = sorted(max(ratio, 1 / ratio) for ratio in ratios)
    as_factor = factors[-1] >= FACTOR_FROM

    def figure(factor: float) -> str:
        if as_factor:
            return f"{factor:,.{2 if factor < 1.2 else 1 if factor < 10 else 0}f}"
        return f"{factor - 1:.{1 if factor < 1.025 else 0}%}"

    extent, unit = span(factors, figure), " times" if as_factor else ""
    middle = figure(median(factors))
    adds_to_it = len(factors) > 2 and middle != extent
    return extent + unit, f" (median {middle}{unit})" if adds_to_it else ""


def in_families(changes: Iterable[Change]) -> Iterator[str]:
    """Names the families that have the most of these cases."""
    ranked = [name for name, _ in Counter(map(family_of, changes)).most_common()]
    named = ranked[:MOST_FAMILIES_NAMED]
    for name in named:
        yield " in " if name == ranked[0] else " and " if name == ranked[-1] else ", "
        yield Name(name)
    if len(ranked) > len(named):
        yield f" and {len(ranked) - len(named)} more"


def beside_other_device(changes: Sequence[Change]) -> Sentence:
    if not changes:
        return ["no case can be compared."]
    cases = counted(len(changes), "case")
    whole = f"takes {times(mean_ratio(changes))} as long, as the geometric mean of {cases}."
    families = grouped((family_of(change), change) for change in changes)
    if len(families) == 1:
        return [whole]
    means = sorted((mean_ratio(some) or 1, Name(name)) for name, some in families.items())
    (least, best), (most, worst) = means[0], means[-1]
    extremes = [f" Families range from {times(least)} (", best, f") to {times(most)} (", worst]
    return [whole, *extremes, ")."]
