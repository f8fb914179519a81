"""The words that must go with a figure wherever it is quoted: table, plot or terminal."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from operator import attrgetter

from .. import peers, stats
from ..model import CAVEAT_MARK, Case, Family, Input, Run, Strategy
from ..text import axis_name, axis_settings, axis_value, counted, joined, listing, three_digits
from .arrange import Table

_warm, _end_to_end = attrgetter("warm"), attrgetter("end_to_end")


def run_title(run: Run) -> str:
    device = run.platform if run.gpu or run.foreign else f"{run.platform} (CPU only)"
    # One card may have advice on several data sets.
    kind = f"advice in {run.file_name}" if run.advice else run.excerpt
    return listing([device, run.label and "label " * (not run.foreign) + run.label, kind])


def family_title(family: Family) -> str:
    return f"{family.name} (CPU figures)" if family.processor == "cpu" else family.name


def footnotes(family: Family, strategies: Iterable[str]) -> list[str]:
    return strategy_notes(map(family.strategy, strategies))


def strategy_notes(strategies: Iterable[Strategy]) -> list[str]:
    """Each caveat and each note once, after the strategies that have it."""
    names: dict[tuple[str, str], dict[str, None]] = {}
    for each in strategies:
        if each.caveat:
            names.setdefault((f"{CAVEAT_MARK} ", each.caveat), {})[each.title] = None
        if each.note:
            names.setdefault(("", each.note.rstrip(".") + "."), {})[each.title] = None
    return [_footnote(mark, joined(some), text) for (mark, text), some in names.items()]


def _footnote(mark: str, names: str, text: str) -> str:
    """A note that starts with its own subject, such as CUB, needs no name before it."""
    names_itself = not mark and text.startswith(f"{names.partition(',')[0]} ")
    return text if names_itself else f"{mark}{names}: {text}"


def peer_label(family: Family, inputs: Iterable[Input]) -> str:
    """It says "best call" only where several calls were measured."""
    first, *others = peers.calls_among(family, inputs) or [family.peer]
    return family.best_call_title + family.marks(family.peer) if others else family.label(first)


def call_mark(table: Table, call: Case) -> str:
    """Which call was the best on its input, unless the peer's label for the table names it."""
    if len(peers.calls_among(table.family, table.inputs)) < 2:
        return ""
    alone = len(peers.measured_calls(table.family, call.input)) == 1
    return "only " * alone + table.family.label(call.strategy)


def titles(family: Family, strategies: Iterable[str]) -> str:
    return joined(family.strategy(name).title for name in strategies)


def missing_calls(family: Family, inputs: Collection[Input]) -> list[str]:
    """Says where the ratios on these inputs may not be over the peer's best call."""
    gaps = Counter(
        (titles(family, peers.calls_among(family, [axes])), titles(family, missing))
        for axes in inputs
        if (missing := peers.missing_calls(family, axes))
    )
    return [
        ("The" if count == len(inputs) else f"On {count} of {len(inputs)} inputs, the")
        + f" peer was measured only as “{measured}”, not as “{missing}”, which may be faster."
        for (measured, missing), count in sorted(gaps.items())
    ]


def figure(case: Case) -> str:
    """Or what happened to a case that has none."""
    if case.figures:
        return three_digits(stats.figure(case))
    if not case.rounds:
        return case.status.value
    return "gave up" if case.gave_up else f"lost {counted(case.lost_updates or 0, 'update')}"


def measure(family: Family) -> str:
    direction = "higher" if family.unit.higher_is_better else "lower"
    return f"{family.unit_label}, {direction} is better"


def marked(text: str, marks: Iterable[str]) -> str:
    remarks = listing(dict.fromkeys(marks))
    return f"{text} ({remarks})" if remarks else text


def worst_spread(cases: Sequence[Case]) -> str:
    worst = stats.worst_spread(cases)
    if worst is None:
        return "one round, so no spread" * any(case.figures for case in cases)
    return f"median over rounds, worst spread {worst:.1%}"


def throttling(cases: Sequence[Case]) -> list[str]:
    count = sum(case.throttled for case in cases)
    return [f"The GPU was throttled during {counted(count, 'case')}."] if count else []


def caption(table: Table, subject: str) -> str:
    parts = [
        "CPU figures" if table.family.processor == "cpu" else "",
        axis_settings(tuple(pair for pair in table.constants if pair[0] != "cache")),
        subject,
        *conditions(table.cases),
    ]
    return listing(parts, "; ") + "."


def notes(table: Table, strategies: Iterable[str]) -> list[str]:
    """For a plot of these strategies, which may be shown without its table."""
    return [*footnotes(table.family, strategies), *throttling(table.cases)]


def conditions(cases: Sequence[Case]) -> list[str]:
    """How the cases were measured. Where they differ, this says which are the exceptions."""
    measured = [case for case in cases if case.rounds]
    notes = []
    if not any(map(_warm, measured)):
        # Another project's file says nothing of processors or caches.
        notes += ["cold cache"] * any(case.processor for case in measured)
    elif all(map(_warm, measured)):
        notes.append("warm cache")
    elif _deciding_axis(measured, _warm) == "cache":
        notes.append("cold and warm cache")
    else:
        notes.append(f"warm cache for {_which(measured, _warm)}, else cold")
    if any(map(_end_to_end, measured)):
        which = "" if all(map(_end_to_end, measured)) else f" for {_which(measured, _end_to_end)}"
        notes.append(f"timed end to end{which}")
    return notes


def exceptions(table: Table, case: Case) -> list[str]:
    """What sets a measured case apart from the others of its table, unless its input does."""
    family, others = table.family, [other for other in table.cases if other.rounds]

    def odd(test: Callable[[Case], bool]) -> bool:
        return test(case) and not all(map(test, others)) and not _deciding_axis(others, test)

    marks = {
        "emulated": case.emulated,
        case.role.value: case.role is not family.role_of(case.strategy),
        case.processor.upper(): case.processor != family.processor,
        "warm": odd(_warm),
        "end to end": odd(_end_to_end),
        "throttled": case.throttled,
    }
    return [mark for mark, applies in marks.items() if applies]


def _deciding_axis(cases: Sequence[Case], test: Callable[[Case], bool]) -> str:
    """An axis whose value alone tells the cases that pass from those that do not."""
    passing = [pair for case in cases if test(case) for pair in case.axes]
    failing = {pair for case in cases if not test(case) for pair in case.axes}
    shared = {name for name, value in passing if (name, value) in failing}
    names = (name for name, _ in passing if name not in shared)
    return next((name for name in names if all(name in dict(c.axes) for c in cases)), "")


def _which(cases: Sequence[Case], test: Callable[[Case], bool]) -> str:
    some = list(filter(test, cases))
    if axis := _deciding_axis(cases, test):
        values = dict.fromkeys(axis_value(axis, dict(case.axes)[axis]) for case in some)
        return f"{axis_name(axis)} = {listing(values, ' or ')}"
    strategies = dict.fromkeys(case.strategy for case in some)
    if all(test(case) for case in cases if case.strategy in strategies):
        return listing(strategies, " and ")
    return f"{len(some)} of {len(cases)} cases"
