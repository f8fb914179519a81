"""States changes in words. A sentence keeps its names apart, so that Markdown can mark them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import median

from ..grouping import grouped
from ..text import counted, span, times
from .changes import Change, strategy_of
from .gate import mean_ratio
from .groups import Group, family_of
from .verdicts import Verdict

MOST_FAMILIES_NAMED = 3
MOST_VALUES_NAMED = 2
MOST_SHARE_WITH_VALUE = 0.75  # a value that more of the unchanged cases have explains nothing
FACTOR_FROM = 2  # from here on, "2.5 times slower" reads better than "150% slower"
STATES = {  # of one case, and of several
    Verdict.FAILED: ("failed", "failed"),
    Verdict.REMOVED: ("is missing", "are missing"),
    Verdict.SKIPPED: ("is now skipped", "are now skipped"),
}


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
