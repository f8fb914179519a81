"""Makes an answer's chart, without its title. The first strategy is the recommended one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ...analysis import captions, stats
from ...model import Case, Family, Role
from ...plots.chart import Axis, Chart, Point, Series
from ...plots.styles import Look, look_of, style_of
from ...plots.sweeps import l2_marks
from ...text import axis_value, capitalised, three_digits, times
from .contests import PEER, REST, Comparison, Contest
from .evidence import Evidence

Curves = Mapping[str, tuple[Look, Iterable[Case]]]  # by label
RATIO_LOOKS: Mapping[int, Look] = {1: "library", 0: "bound", -1: "peer"}  # by lead


def bar(label: str, value: float, text: str, look: Look, group: str = "") -> Point:
    return Point(Series("", style_of(look)), label, (value,), text, group=capitalised(group))


def bar_chart(caption: str, bars: Iterable[Point], figures: Axis, *notes: str) -> Chart:
    return Chart("", caption, list(notes), "bars", list(bars), figures)


def bars(contest: Contest, strategies: Sequence[str], caption: str, base: str = "") -> Chart:
    """A group per input. If the base ran on all, the bars are speeds over it, the fastest first."""
    family, series = contest.family, _series(contest, [*strategies, base])
    advised, figures, points = series[strategies[0]], _measure(family), []
    bases = series[base] if series[base].keys() >= advised.keys() else {}
    for group in advised:
        cases = {some[group].name: some[group] for some in series.values() if group in some}
        for case in sorted(cases.values(), key=stats.slowness) if base else cases.values():
            value = stats.speed_ratio(case, bases[group]) if bases else stats.figure(case)
            text = times(value) if bases else three_digits(value)
            look = _look(family, case, advised)
            points.append(bar(_label(family, case), value, text, look, group))
        if bases:
            figures = Axis(f"Speed over {_label(family, bases[group])}", "log")
    return bar_chart(caption, points, figures, *_notes(contest, series))


def ratio_bars(family: Family, claim: Comparison, caption: str) -> Chart:
    """A bar per input, from a line at 1×."""
    points = (
        bar(capitalised(label), pair.speed, captions.speed_text(pair), RATIO_LOOKS[pair.lead])
        for label, pair in claim.pairs.items()
    )
    quoted = [case.strategy for pair in claim.pairs.values() for case in (pair.subject, pair.base)]
    over, notes = Axis(f"Speed over {claim.base}", "log"), captions.footnotes(family, quoted)
    return bar_chart(f"The speed of {claim.subject}. {caption}", points, over, *notes)


def curves(
    contest: Contest, strategies: Sequence[str], caption: str, axis: tuple[str, str]
) -> Chart | None:
    """Along an axis, given by its name and its title."""
    family, series = contest.family, _series(contest, strategies)
    drawn: dict[str, tuple[Look, list[Case]]] = {}
    for name, some in series.items():
        if (cases := list(some.values())) and all(cases != other for _, other in drawn.values()):
            peer = captions.peer_label(family, (case.input for case in cases))
            label = {PEER: peer, REST: "fastest alternative"}.get(name, _label(family, cases[0]))
            look = "other" if name == REST else _look(family, cases[0], series[strategies[0]])
            drawn[label] = look, cases
    chart = along(contest.evidence, drawn, caption, axis)
    return chart and replace(chart, notes=_notes(contest, series))


def along(evidence: Evidence, drawn: Curves, caption: str, axis: tuple[str, str]) -> Chart | None:
    """None if there is only one place to draw."""
    name, looks = axis[0], [look for look, _ in drawn.values()]
    curves = [{dict(c.axes)[name]: stats.figure(c) for c in cases} for _, cases in drawn.values()]
    places = dict.fromkeys(place for curve in curves for place in curve)
    points = []
    for at, (label, look, curve) in enumerate(zip(drawn, looks, curves, strict=True)):
        series = Series(label, replace(style_of(look, looks[:at].count(look)), broad=at == 0))
        for place in places:
            values = (curve[place],) if place in curve else ()
            points.append(Point(series, axis_value(name, place), values, place=float(place)))
    if len(places) < 2:
        return None
    marks = l2_marks([evidence.run], points) if name == "footprint" else {}
    axes = _measure(evidence.family), Axis(axis[1], "log", marks)
    return Chart("", caption, [], "curves", points, *axes)


def _measure(family: Family) -> Axis:
    billions = family.unit_label == "Gop/s"
    return Axis(f"Billions of {family.item}s per second" if billions else captions.measure(family))


def _series(contest: Contest, strategies: Sequence[str]) -> dict[str, dict[str, Case]]:
    rest = contest.alternatives(strategies[0])
    return {name: rest if name == REST else contest.cases(name) for name in strategies}


def _label(family: Family, case: Case) -> str:
    return family.label(case.strategy, Role.COMPETITOR)


def _look(family: Family, case: Case, advised: Mapping[str, Case]) -> Look:
    look = look_of(family, case.strategy)
    return "library" if case in advised.values() else "other" if look == "library" else look


def _notes(contest: Contest, series: Mapping[str, Mapping[str, Case]]) -> list[str]:
    """A chart may be shown without its page, so it carries its own caveats."""
    drawn = {case.name: case for cases in series.values() for case in cases.values()}.values()
    calls = {case.input for case in series.get(PEER, {}).values()}
    return [
        *captions.footnotes(contest.family, (case.strategy for case in drawn)),
        *captions.missing_calls(contest.family, calls),
        *captions.throttling(list(drawn)),
    ]
