"""Makes an answer's chart from the cases of a contest."""

from collections.abc import Iterable, Mapping, Sequence

from .. import stats
from ..charts.kinds import Bar, Bars, Curve, Curves, Look
from ..charts.sweeps import scale_for
from ..model import Case, Family, Kind, Role
from ..stats import Pair
from ..tables import captions
from ..text import axis_value, times
from .contests import PEER, REST, Contest
from .phrases import Comparison, as_title, capitalised


def bars(contest: Contest, title: str, strategies: Sequence[str], caption: str) -> Bars | None:
    """A group per input. The first strategy is the one that is recommended."""
    family, advised = contest.family, strategies[0]
    series = [_cases(contest, advised, name) for name in strategies]

    def group(label: str) -> list[Bar]:
        cases = {some[label].name: some[label] for some in series if label in some}
        return [
            Bar(_label(family, c), stats.figure(c), captions.figure(c), _look(family, c, series[0]))
            for c in cases.values()
        ]

    groups = {capitalised(label): group(label) for label in series[0]}
    notes = _notes(contest, strategies, series)
    return Bars(as_title(title), caption, notes, groups, measure(family)) if title else None


def ladder(
    contest: Contest, title: str, strategies: Sequence[str], base: str, caption: str
) -> Bars | None:
    """Each strategy's speed over the base's on a contest's one input, the fastest first."""
    family = contest.family
    series = [contest.cases(name) for name in (*strategies, base)]
    if not (title and series[0] and series[-1]):
        return None
    (reference,) = series[-1].values()
    cases = {case.name: case for some in series for case in some.values()}

    def bar(case: Case) -> Bar:
        speed = stats.speed_ratio(case, reference)
        return Bar(_label(family, case), speed, times(speed), _look(family, case, series[0]))

    drawn = list(map(bar, stats.ranked(cases.values())))
    over = f"Speed over that of {family.strategy(reference.strategy).title}"
    notes = _notes(contest, strategies, series)
    return Bars(as_title(title), caption, notes, {"": drawn}, over, ratios=True)


def ratio_bar(label: str, pair: Pair) -> Bar:
    looks: Mapping[int, Look] = {1: "advised", 0: "bound", -1: "vendor"}
    text = times(pair.speed) + " (tie)" * (pair.lead == 0)
    return Bar(capitalised(label), pair.speed, text, looks[pair.lead])


def ratio_bars(contest: Contest, claim: Comparison | None, caption: str) -> Bars | None:
    """A bar per input, from a line at 1×."""
    if not claim:
        return None
    drawn = [ratio_bar(label, pair) for label, pair in claim.pairs.items()]
    quoted = [case.strategy for pair in claim.pairs.values() for case in (pair.subject, pair.base)]
    notes = captions.footnotes(contest.family, quoted)
    over = as_title(f"Speed over that of {claim.base}")
    return Bars(as_title(claim.headline), caption, notes, {"": drawn}, over, ratios=True)


def curves(
    contest: Contest, title: str, strategies: Sequence[str], caption: str, axis: tuple[str, str]
) -> Curves | None:
    """Along an axis, given by its name and its title. The first strategy is recommended."""
    family, advised = contest.family, strategies[0]
    series: list[Mapping[str, Case]] = []
    drawn = []
    for name in strategies:
        if (cases := _cases(contest, advised, name)) and cases not in series:
            some = next(iter(cases.values()))
            label, look = _label(family, some), _look(family, some, contest.cases(advised))
            if name == PEER:
                label = captions.peer_label(family, (case.input for case in cases.values()))
            elif name == REST:
                label, look = "fastest alternative", "other"
            series.append(cases)
            drawn.append(curve(label, look, cases, axis[0]))
    return along(family, title, drawn, caption, axis, _notes(contest, strategies, series))


def curve(label: str, look: Look, cases: Mapping[str, Case], axis: str) -> Curve:
    return Curve(label, look, {float(dict(c.axes)[axis]): stats.figure(c) for c in cases.values()})


def along(
    family: Family,
    title: str,
    drawn: Sequence[Curve],
    caption: str,
    axis: tuple[str, str],
    notes: Sequence[str] = (),
) -> Curves | None:
    """None if there is no conclusion, or only one place to draw."""
    name, axis_title = axis
    places = sorted({place for each in drawn for place in each.points})
    if not title or len(places) < 2:
        return None
    return Curves(
        title=as_title(title),
        caption=caption,
        notes=notes,
        curves=drawn,
        place_title=axis_title,
        place_labels={place: axis_value(name, f"{place:.0f}") for place in places},
        figure_title=measure(family),
        figure_scale=scale_for([figure for each in drawn for figure in each.points.values()]),
    )


def measure(family: Family) -> str:
    if family.unit_label == "Gop/s":
        return f"Billions of {family.item}s per second"
    return captions.measure(family)


def _cases(contest: Contest, advised: str, name: str) -> Mapping[str, Case]:
    return contest.alternatives(advised) if name == REST else contest.cases(name)


def _label(family: Family, case: Case) -> str:
    return family.label(case.strategy, Role.COMPETITOR)


def _look(family: Family, case: Case, advised: Mapping[str, Case]) -> Look:
    if case in advised.values():
        return "advised"
    if case.role is Role.YARDSTICK:
        return "bound"
    if family.strategy(case.strategy).kind is Kind.PLAIN:
        return "plain"
    return "vendor" if case.strategy in family.peer_calls else "other"


def _notes(
    contest: Contest, strategies: Sequence[str], series: Iterable[Mapping[str, Case]]
) -> list[str]:
    """A chart may be shown without its page, so it carries its own caveats."""
    family = contest.family
    drawn = [case for cases in series for case in cases.values()]
    calls = contest.cases(PEER).values() if PEER in strategies else ()
    return [
        *captions.footnotes(family, (case.strategy for case in drawn)),
        *captions.missing_calls(family, {case.input for case in calls}),
        *captions.throttling(list({case.name: case for case in drawn}.values())),
    ]
