"""The charts of one sweep: on one GPU, against the ceiling, on several GPUs, and as boxes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from ..analysis import captions, stats
from ..analysis.chosen.entries import Selection, Source
from ..analysis.views import View
from ..grouping import grouped
from ..model import Axes, Case, Kind, Role, Run
from ..text import axis_name, axis_settings, axis_value, byte_size, listing, three_digits
from .chart import SEPARATOR, Axis, Chart, Point, Series, Style, scale_for
from .styles import numbered, series_of

MOST_LADDER_PANELS = 4  # any more are too narrow for their scales
MOST_DOTS = 5  # strategies in one row; more are hard to match with a legend
MOST_CURVES = 8
MOST_GPU_ROWS = 40  # of dots; the table below the plot has every strategy
MOST_GPU_PANELS = 4  # of curves
MIXED_METHODS = "Some cases were measured by different methods, so do not compare their times."
# What a ceiling is: the limit that it shows, its name on the axis, and what it does.
STREAMING = (
    "the memory's limit",
    "streaming only",
    "only reading and writing as many bytes as the job does",
)
CEILINGS = {
    "no atomics": ("the limit", "the kernel without atomics", "the same work without any atomic")
}
BOX = Series("", Style("#56B4E9"))
QUANTILES = [0, 0.25, 0.5, 0.75, 1]
BOX_NOTE = (
    "A box holds the middle half, with a line at the median. The whiskers reach the extremes."
)


def sweep_chart(view: View, run: Run) -> Chart:
    crowded = len(view.strategies) > (MOST_CURVES if view.along else MOST_DOTS)
    went_wrong = any(case.rounds and not case.figures for case in view.cases)
    ladder = len(view.rows) <= MOST_LADDER_PANELS and (crowded or went_wrong or not view.varying)
    # A ladder has room to say what became of a demonstration.
    hidden = [case for case in view.cases if not (case.rounds if ladder else case.figures)]
    if ladder:
        chart = replace(_chart(view, _ladder(view), "", []), places=Axis())
    else:
        chart = _chart(view, _sweep(view), view.along, [run])
    notes = captions.notes(view, (case.strategy for case in view.cases if case not in hidden))
    return replace(chart, notes=notes + captions.not_drawn(view.family, hidden))


def _sweep(view: View) -> list[Point]:
    """A strategy has a series for each role that it has a figure in."""
    drawn = {(case.strategy, case.role) for case in view.cases if case.figures}
    points = []
    for key in (key for key in product(view.strategies, Role) if key in drawn):
        series = series_of(view.family, *key)
        for row in view.rows:
            case = next((c for c in row.cases.values() if (c.strategy, c.role) == key), None)
            points.append(_point(series, row.axes, view.along, case))
    return points


def _ladder(view: View) -> list[Point]:
    """A row per strategy, and a panel per input."""
    family, points = view.family, []
    for row, name in product(view.rows, view.strategies):
        if (case := row.cases.get(name)) and case.rounds:
            odd_role = case.role is not family.role_of(name) and case.role.value
            point = _point(Series("", series_of(family, name, case.role).style), (), "", case)
            point = replace(point, text=captions.marked(captions.figure(case), [odd_role]))
            points.append(replace(point, label=family.label(name), panel=axis_settings(row.axes)))
    return points


def ceiling_chart(view: View) -> Chart | None:
    """The library, the peer, the plain atomic and a user's own strategies, as bars."""
    family = view.family
    ceiling = family.first_of(Kind.CEILING)
    rows = [row for row in view.rows if ceiling in row.cases and row.cases[ceiling].figures]
    points = {}
    for each, row in product(map(family.strategy, view.strategies), rows):
        shown = each.own or each.kind in (Kind.PLAIN, Kind.TUNED) or each.name in family.peer_calls
        if shown and (case := row.cases.get(each.name)) and case.competes:
            shares = tuple(100 * share for share in stats.speed_range(case, row.cases[ceiling]))
            bar = _point(series_of(family, each.name), row.axes, "", None)
            points[each.name, row.axes] = replace(bar, values=shares, text=three_digits(shares[1]))
    if not points:
        return None
    limit, yardstick, work = CEILINGS.get(family.strategy(ceiling).title, STREAMING)
    return replace(
        _chart(view, list(points.values()), "", []),
        title=f"How close to {limit}: {view.title}",
        notes=[
            f"100% is the speed of {work}.",
            *captions.notes(view, (name for name, _ in points)),
        ],
        layout="bars",
        figures=Axis(f"% of the speed of {yardstick}", marks={100: ""}),
    )


def gpu_chart(view: View, selection: Selection, gpus: Sequence[Source]) -> Chart:
    """Each GPU is a series, with the same look in every family."""
    family, titles = view.family, selection.strategy_names
    along = view.along if len(view.varying) == 1 else ""
    ran = grouped((entry.case.strategy, entry.source) for entry in selection.measured)

    def rank(name: str) -> tuple[bool, ...]:
        kind, alone = family.strategy(name).kind, len(set(ran[name])) < 2
        return alone, kind is not Kind.TUNED, kind is not Kind.PLAIN, name != family.peer

    most = MOST_GPU_PANELS if along else max(MOST_GPU_ROWS // len(view.rows), 1)
    strategies, points = sorted(ran, key=rank)[:most], []
    found = {(e.case.strategy, e.case.input, e.source): e.case for e in selection.entries}
    for name, row, (at, gpu) in product(strategies, view.rows, enumerate(gpus)):
        case, title = found.get((name, row.input, gpu)), titles[name] + family.marks(name)
        point = _point(Series(gpu.name, numbered(at)), row.axes, along, case)
        points.append(replace(point, panel=title) if along else replace(point, group=title))
    notes = [*captions.footnotes(family, strategies), *captions.throttling(list(found.values()))]
    methods = grouped({(key[:2], case.method) for key, case in found.items() if case.figures})
    notes += [MIXED_METHODS] if any(len(some) > 1 for some in methods.values()) else []
    return replace(_chart(view, points, along, [g.run for g in gpus]), notes=notes)


def l2_marks(runs: Sequence[Run], points: Sequence[Point]) -> dict[float, str]:
    """The sizes of the GPUs' L2 caches that lie among the points' footprints."""
    places = [point.place for point in points]
    sizes = sorted({run.gpu.l2_bytes for run in runs if run.gpu and run.gpu.l2_bytes})
    inside = (size for size in sizes if min(places) <= size <= max(places))
    return {size: f"L2 cache, {byte_size(size)}" for size in inside}


def _chart(view: View, points: Sequence[Point], along: str, runs: Sequence[Run]) -> Chart:
    rounds = max(case.rounds for case in view.cases)
    caption = captions.caption(view, "median and range over rounds" if rounds > 1 else "one round")
    marks = l2_marks(runs, points) if along == "footprint" else {}
    places = Axis(axis_name(along) or listing(view.headings, SEPARATOR), marks=marks)
    figures = Axis(captions.measure(view.family))
    return Chart(view.title, caption, [], "curves" if along else "dots", points, figures, places)


def _point(series: Series, axes: Axes, along: str, case: Case | None) -> Point:
    """On a curve, in the panel of its other axes; or else in the row of its input."""
    values = stats.least_median_most(case.figures) if case and case.figures else ()
    if not along:
        return Point(series, listing((axis_value(*pair) for pair in axes), SEPARATOR), values)
    value, others = dict(axes)[along], tuple(pair for pair in axes if pair[0] != along)
    label = axis_value(along, value)
    return Point(series, label, values, place=float(value), panel=axis_settings(others))


def box_chart(title: str, caption: str, heading: str, rows: Mapping[str, Sequence[float]]) -> Chart:
    """The title holds the unit. `heading` says what the rows' labels are."""
    points = [Point(BOX, label, tuple(np.quantile(rows[label], QUANTILES))) for label in rows]
    return Chart(title, caption, [BOX_NOTE], "boxes", points, Axis(title, "linear"), Axis(heading))


def distribution_chart(view: View) -> Chart:
    rows = {listing(view.case_labels(c), SEPARATOR): c.detail.distribution for c in view.cases}
    heading = listing(["strategy", *view.headings], SEPARATOR)
    chart = box_chart(view.title, captions.caption(view, "pooled over rounds"), heading, rows)
    figures = Axis(view.title, scale_for([v for some in rows.values() for v in some], "linear"))
    return replace(chart, notes=[BOX_NOTE, *captions.notes(view, view.strategies)], figures=figures)
