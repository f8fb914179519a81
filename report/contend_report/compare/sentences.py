"""States changes in words. A sentence keeps its names apart, so that Markdown can mark them."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median

from ..grouping import grouped
from ..text import counted, distinct, times
from .changes import Change
from .gate import RunComparison, mean_ratio
from .groups import Group, family_of, strategy_of
from .verdicts import Verdict

MOST_FAMILIES_NAMED = 3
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
    count, first = len(group.changes), group.changes[0]
    cases = counted(group.among, "gated case" if group.only_gated else "case")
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
        share = f"all {cases}" if count == group.among else f"{count:,} of {cases}"
        families = len(set(map(family_of, group.changes)))
        where = f", across {families} families" if families > 1 and count < group.among else ""
        return [f"{share} {plural}{where}", end]
    if len({each.name for each in group.changes}) == 1:
        return [Name(first.name), f" {singular}", end]
    strategies = len({strategy_of(each, group.parts[0]) for each in group.changes})
    where = f", across {strategies} strategies" if strategies > 1 else ""
    return [Name(group.subject), f" {singular} in {count:,} of {cases}{where}", end]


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

    least, most, unit = figure(factors[0]), figure(factors[-1]), " times" * as_factor
    middle = f" (median {figure(median(factors))}{unit})"
    return distinct([least, most], " to ") + unit, middle * (least != most and len(factors) > 2)


def in_families(changes: Iterable[Change]) -> Iterator[str]:
    """Names the families that have the most of these cases."""
    families = grouped((family_of(change), change) for change in changes)
    ranked = sorted(families, key=lambda name: -len(families[name]))
    named, rest = ranked[:MOST_FAMILIES_NAMED], len(ranked[MOST_FAMILIES_NAMED:])
    for index, name in enumerate(named):
        last = index == len(ranked) - 1
        yield from (" in " if index == 0 else " and " if last else ", ", Name(name))
    yield f" and {rest} more" * bool(rest)


def beside_other_device(part: RunComparison) -> Sentence:
    mean = mean_ratio(part.comparable)
    if mean is None:
        return ["no case can be compared."]
    cases = counted(len(part.comparable), "case")
    whole = f"takes {times(mean)} as long, as the geometric mean of {cases}."
    families = grouped((family_of(change), change) for change in part.comparable)
    if len(families) == 1:
        return [whole]
    (least, best), *_, (most, worst) = sorted(
        (mean_ratio(some) or 1, Name(name)) for name, some in families.items()
    )
    return [
        whole,
        f" Families range from {times(least)} (",
        best,
        f") to {times(most)} (",
        worst,
        ").",
    ]
