"""Turns comparisons into words. Every winner, direction and crossover is decided here."""

from collections.abc import Iterable, Mapping

from ..stats import Pair, overtakings
from ..text import axis_value, joined, listing, span, times
from .evidence import Evidence

NOT_RUN = "not run"
Answer = tuple[str, str]  # one line, empty if its cases were not run; and further figures
Series = Mapping[str, Pair | None]  # by what the reader sees of each input, in the axis's order


def inputs(template: str, axis: str, values: Iterable[object]) -> dict[str, str]:
    """The template with each value in place of its `{}`, keyed as the tables print the value."""
    return {axis_value(axis, str(value)): template.format(value) for value in values}


def present(series: Series) -> dict[str, Pair]:
    return {key: pair for key, pair in series.items() if pair}


def time_span(series: Series) -> str:
    """The subject's time over the base's. Empty if no pair ran."""
    return span(1 / pair.speed for pair in present(series).values())


def with_lead(series: Series, lead: int) -> dict[str, Pair]:
    return {key: pair for key, pair in present(series).items() if pair.lead == lead}


def relation(pair: Pair | None, base: str = "") -> str:
    """What the subject does, with a ratio that is never below one."""
    if not pair:
        return f"was {NOT_RUN}" + (base and f" against {base}")
    if pair.lead == 0:
        return "ties" + (base and f" with {base}")
    ratio = f"is {times(pair.speed)} as fast"
    if pair.lead < 0:
        ratio = f"takes {times(1 / pair.speed)} as long"
    return ratio + (base and f" as {base}")


def verdict(series: Series, lead: int) -> str:
    """Whether every pair that ran has this lead."""
    agree = {pair.lead == lead for pair in present(series).values()}
    word = "It depends" if len(agree) > 1 else "Yes" if True in agree else "No"
    return word if all(series.values()) else f"{word}, in the cases that ran"


def sides(series: Series, where: str) -> str:
    """Where the subject wins, ties and loses. `where` has a `{}` for the inputs."""
    parts = []
    for lead, verb in ((1, "wins"), (0, "ties"), (-1, "loses")):
        if group := with_lead(series, lead):
            ratios = joined(times(pair.speed) for pair in group.values())
            parts.append(f"{verb} {where.format(joined(group))}" + (f" ({ratios})" if lead else ""))
    if missing := [key for key, pair in series.items() if not pair]:
        parts.append(f"was {NOT_RUN} {where.format(joined(missing))}")
    return "; ".join(parts)


def crossover(evidence: Evidence, series: Series, label: str, measure: str) -> str:
    """As under the tables, a tie or a missing figure widens the interval around it."""
    pairs = present(series)
    if len(pairs) < 2:
        return f"too few inputs ran to place a crossover with {label}"
    some = next(iter(pairs.values()))
    subject, base = evidence.name(some.subject), evidence.name(some.base)
    order = {1: (subject, base), -1: (base, subject)}
    changes = [
        f"{' overtakes '.join(order[lead])} between {before} and {after} {measure}"
        for before, after, lead in overtakings(pairs)
    ]
    if changes:
        return ", then ".join(changes)
    if not (lead := next((pair.lead for pair in pairs.values() if pair.lead), 0)):
        return f"{subject} ties with {base} at {joined(pairs)} {measure}"
    return f"{' is never behind '.join(order[lead])} at {joined(pairs)} {measure}"


def fastest(evidence: Evidence, family: str, axes: str, base: str = "") -> str:
    """The winner and its figure, and its speed over the base's unless that is a winner too."""
    leaders = evidence.leaders(family, axes)
    if not leaders:
        alone = [case for case in evidence.on_input(family, axes).values() if case.competes]
        return f"only {alone[0].strategy} ran" if alone else NOT_RUN
    remarks = ["a tie" * (len(leaders) > 1), evidence.figure(leaders[0])]
    if base and all(case.strategy != base for case in leaders):
        pair = evidence.versus(family, leaders[0].strategy, base, axes)
        if pair:
            remarks.append(f"{times(pair.speed)} the speed of {evidence.name(pair.base)}")
    return f"{joined(map(evidence.name, leaders))} ({listing(remarks)})"
