"""The words that must go with a figure wherever it is quoted: table, plot or terminal."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from ..grouping import grouped
from ..model import CAVEAT_MARK, Case, Family, Input, Kind, Run, Strategy
from ..text import (
    axis_name,
    axis_settings,
    axis_value,
    claim,
    counted,
    distinct,
    joined,
    listing,
    three_digits,
    times,
)
from . import peers, stats
from .views import Row, View


def speed_text(pair: stats.Pair) -> str:
    return times(pair.speed) + ("" if pair.lead else " (tie)")


def run_title(run: Run) -> str:
    device = run.platform if run.gpu or run.foreign else f"{run.platform} (CPU only)"
    # One card may have advice on several data sets.
    kind = f"advice in {run.file_name}" if run.advice else run.excerpt
    return listing([device, run.label if run.foreign else run.label and f"label {run.label}", kind])


def short_names(runs: Sequence[Run]) -> list[str]:
    """Distinct, and with the label only where the model alone is not."""
    models = [run.platform.removeprefix("NVIDIA ") for run in runs]
    taken: set[str] = set()
    return [
        claim(listing([model, models.count(model) > 1 and run.label, run.excerpt], " · "), taken)
        for model, run in zip(models, runs, strict=True)
    ]


def family_title(family: Family) -> str:
    return f"{family.name} (CPU figures)" if family.processor == "cpu" else family.name


def footnotes(family: Family, strategies: Iterable[str]) -> list[str]:
    return list(strategy_notes(map(family.strategy, strategies)))


def strategy_notes(strategies: Iterable[Strategy]) -> Iterator[str]:
    """Each caveat and each note once, after the strategies that have it."""
    notes = []
    for each in strategies:
        notes.append(((f"{CAVEAT_MARK} ", each.caveat), each.title))
        notes.append((("", each.note and each.note.rstrip(".") + "."), each.title))
    for (mark, text), some in grouped(dict.fromkeys(notes)).items():
        names = joined(some)
        # A note that starts with its own subject, such as CUB, needs no name before it.
        names_itself = not mark and text.startswith(f"{names.partition(',')[0]} ")
        if text:
            yield text if names_itself else f"{mark}{names}: {text}"


def peer_label(family: Family, inputs: Iterable[Input]) -> str:
    """It says "best call" only where several calls were measured."""
    first, *others = peers.calls_among(family, inputs) or [family.peer]
    return family.peer_title + family.marks(family.peer) if others else family.label(first)


def call_mark(view: View, call: Case) -> str:
    """Which call was the best on its input, unless the peer's label for the table names it."""
    if len(peers.calls_among(view.family, view.inputs)) < 2:
        return ""
    alone = len(peers.measured_calls(view.family, call.input)) == 1
    return ("only " if alone else "") + view.family.label(call.strategy)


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


def outcome(case: Case) -> str:
    """What happened to a case that has no figure."""
    if not case.rounds:
        return case.status.value
    return "gave up" if case.gave_up else "lost updates"


def figure(case: Case) -> str:
    """Or its outcome, with the number of any lost updates."""
    if case.figures:
        return three_digits(stats.figure(case))
    if case.lost_updates and not case.gave_up:
        return f"lost {counted(case.lost_updates, 'update')}"
    return outcome(case)


def measure(family: Family) -> str:
    direction = "higher" if family.unit.higher_is_better else "lower"
    return f"{family.unit_label}, {direction} is better"


def marked(text: str, marks: Iterable[object]) -> str:
    remarks = distinct(marks)
    return f"{text} ({remarks})" if remarks else text


def worst_spread(cases: Sequence[Case]) -> str:
    worst = stats.worst_spread(cases)
    if worst is None:
        return "one round, so no spread" if any(case.figures for case in cases) else ""
    return f"median over rounds, worst spread {worst:.1%}"


def throttling(cases: Sequence[Case]) -> list[str]:
    count = sum(case.throttled for case in cases)
    return [f"The GPU was throttled during {counted(count, 'case')}."] if count else []


def caption(view: View, subject: str) -> str:
    parts = [
        "CPU figures" if view.family.processor == "cpu" else "",
        axis_settings(tuple(pair for pair in view.constants if pair[0] != "cache")),
        subject,
        *conditions(view.cases),
    ]
    return listing(parts, "; ") + "."


def notes(view: View, strategies: Iterable[str]) -> list[str]:
    """For a plot of these strategies, which may be shown without its table."""
    return [*footnotes(view.family, strategies), *throttling(view.cases)]


def conditions(cases: Sequence[Case]) -> list[str]:
    """How the cases were measured. Where they differ, a table marks the exceptions."""
    measured = [case for case in cases if case.rounds]
    # Another project's file says nothing of processors or caches.
    caches = sorted({"warm" if case.warm else "cold" for case in measured if case.processor})
    notes = [f"{joined(caches)} cache"] if caches else []
    if any(timings := {case.end_to_end for case in measured}):
        notes.append("timed end to end" if all(timings) else "partly timed end to end")
    return notes


def exceptions(view: View, case: Case) -> list[str]:
    """What sets a measured case apart from the others of its table, unless its input does."""
    family, others = view.family, [other for other in view.cases if other.rounds]
    marks = {
        "emulated": case.emulated,
        case.role.value: case.role is not family.role_of(case.strategy),
        case.processor.upper(): case.processor != family.processor,
        "warm": case.warm and "cache" not in view.varying and not all(c.warm for c in others),
        "end to end": case.end_to_end and not all(other.end_to_end for other in others),
        "throttled": case.throttled,
    }
    return [mark for mark, applies in marks.items() if applies]


def not_drawn(family: Family, cases: Iterable[Case]) -> list[str]:
    """A plot may be shown without its table, so it says what it lacks."""
    missing = grouped((outcome(case), family.strategy(case.strategy).title) for case in cases)
    parts = (f"{counted(len(of), 'case')} {word} ({distinct(of)})" for word, of in missing.items())
    return [f"Not drawn: {listing(parts, '; ')}."] if missing else []


def crossings(view: View) -> Iterator[str]:
    """Where along a sweep's axis the plain atomic and another strategy change places.

    A sentence for each, in the order of the axis. Rivals that cross together share one.
    """
    family, along = view.family, view.along
    base = family.first_of(Kind.PLAIN)
    plain = family.label(base)
    rising = sorted(view.rows if along else (), key=lambda row: float(dict(row.axes)[along]))
    tracks = grouped((tuple(pair for pair in row.axes if pair[0] != along), row) for row in rising)
    for others, rows in tracks.items():
        rivals = grouped(
            (change, family.label(name))
            for name in view.strategies
            for change in stats.overtakings(_pairs(rows, along, name, base))
        )
        for change in sorted(rivals, key=lambda change: (float(change[0]), float(change[1]))):
            before, after, lead = change
            names = joined(rivals[change])
            verb = "overtake" if len(rivals[change]) > 1 else "overtakes"
            claim = f"{names} {verb} {plain}" if lead > 0 else f"{plain} overtakes {names}"
            ends = (axis_value(along, value) for value in (before, after))
            sentence = f"{claim} between {axis_name(along)} = {listing(ends, ' and ')}."
            yield listing([axis_settings(others), sentence], ": ")


def _pairs(rows: Sequence[Row], along: str, name: str, base: str) -> dict[str, stats.Pair]:
    return {
        dict(row.axes)[along]: stats.Pair(row.cases[name], row.cases[base])
        for row in rows
        if all(each in row.cases and row.cases[each].competes for each in (name, base))
    }
