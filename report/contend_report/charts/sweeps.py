"""Decides what each plot shows: its panels, scales, points and words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from .. import stats
from ..grouping import grouped
from ..model import Case, Role, Run
from ..tables import captions
from ..tables.arrange import Row, Table
from ..text import axis_name, axis_settings, axis_value, byte_size, counted, distinct, listing
from .kinds import Chart, Layout, Panel, Point, Scale, Series

LOG_SPAN = 20  # greatest over least, beyond which a linear axis would hide the small values
SEPARATOR = " · "  # not a comma, which numbers contain
MOST_LADDER_PANELS = 4  # any more are too narrow for their scales
MOST_DOTS = 5  # strategies in one row; more are hard to match with a legend
MOST_CURVES = 8


def chart_of(table: Table, runs: Sequence[Run] = ()) -> Chart:
    """`runs` are those whose L2 caches a curve by footprint marks."""
    family, layout = table.family, _layout(table)
    # A ladder has room to say what became of a demonstration.
    shown = [case for case in table.cases if (case.rounds if layout == "ladder" else case.figures)]
    # A case with no figure needs no marker, so it may share the row of its strategy's others.
    plotted = {case.strategy for case in shown if case.figures}
    drawn = {(c.strategy, c.role) for c in shown if c.figures or c.strategy not in plotted}
    series = [
        Series.of(family, name, role)
        for name in table.strategies
        for role in Role
        if (name, role) in drawn
    ]
    along = table.along if layout == "curves" else ""
    labels: dict[float, str] = {}
    if layout == "curves":
        tracks = table.tracks
        labels = {float(v): axis_value(along, v) for rows in tracks.values() for v in rows}
        panels = [
            _panel(axis_settings(axes), {float(v): row for v, row in rows.items()}, series)
            for axes, rows in tracks.items()
        ]
    elif layout == "dots":
        labels = row_labels(table, table.rows)
        panels = [_panel("", dict(enumerate(table.rows)), series)]
    else:
        panels = [_ladder_panel(row, series) for row in table.rows]
    several_rounds = any(case.rounds > 1 for case in table.cases)
    subject = "median and range over rounds" if several_rounds else "one round"
    footnotes = captions.footnotes(family, (each.strategy for each in series))
    return Chart(
        title=table.title,
        caption=captions.caption(table, subject),
        notes=[*footnotes, *_gaps(table, shown), *captions.throttling(table.cases)],
        series=series,
        panels=panels,
        layout=layout,
        place_title=axis_name(along) or listing(table.headings, SEPARATOR),
        place_labels=dict(sorted(labels.items())),
        place_scale=scale_for(list(labels)) if along else "linear",
        figure_title=captions.measure(family),
        figure_scale=scale_for([stats.figure(case) for case in table.cases if case.figures]),
        marks=l2_marks(runs, list(labels)) if along == "footprint" else {},
    )


def l2_marks(runs: Sequence[Run], places: Sequence[float]) -> dict[float, str]:
    """The sizes of the GPUs' L2 caches that lie among the footprints."""
    sizes = sorted({run.gpu.l2_bytes for run in runs if run.gpu and run.gpu.l2_bytes})
    inside = (size for size in sizes if min(places) <= size <= max(places))
    return {size: f"L2 cache, {byte_size(size)}" for size in inside}


def row_labels(table: Table, rows: Sequence[Row]) -> dict[float, str]:
    return {at: listing(table.labels(row.axes), SEPARATOR) for at, row in enumerate(rows)}


def scale_for(values: Sequence[float], with_zero: Scale = "symlog") -> Scale:
    positive = [value for value in values if value > 0]
    if not positive or min(values) < 0 or max(positive) < LOG_SPAN * min(positive):
        return "linear"
    return "log" if len(positive) == len(values) else with_zero


def _layout(table: Table) -> Layout:
    crowded = len(table.strategies) > (MOST_CURVES if table.along else MOST_DOTS)
    went_wrong = any(case.rounds and not case.figures for case in table.cases)
    if len(table.rows) <= MOST_LADDER_PANELS and (crowded or went_wrong or not table.varying):
        return "ladder"
    return "curves" if table.along else "dots"


def _panel(title: str, rows: Mapping[float, Row], series: Sequence[Series]) -> Panel:
    places = sorted(rows)
    points = {
        each: [
            Point(place, stats.figure(case), min(case.figures), max(case.figures))
            for place in places
            if (case := rows[place].cases.get(each.strategy))
            and case.figures
            and case.role is each.role
        ]
        for each in series
    }
    return Panel(title, places, points)


def _ladder_panel(row: Row, series: Sequence[Series]) -> Panel:
    panel = _panel(axis_settings(row.axes), {0: row}, series)
    gaps = {}
    for name, case in row.cases.items():
        own = [each for each in series if each.strategy == name]
        if own and not case.figures:
            each = next((each for each in own if each.role is case.role), own[0])
            unlabelled = case.role is Role.DEMONSTRATION and each.role is not case.role
            gaps[each] = captions.marked(captions.figure(case), [case.role.value] * unlabelled)
    return replace(panel, gaps=gaps)


def _gaps(table: Table, shown: Sequence[Case]) -> list[str]:
    """A plot may be shown without its table, so it says what it lacks."""

    def title(strategy: str) -> str:
        return table.family.strategy(strategy).title

    missing = grouped(
        ("gave up or lost updates" if case.rounds else case.status.value, title(case.strategy))
        for case in table.cases
        if case not in shown
    )
    parts = (f"{counted(len(of), 'case')} {why} ({distinct(of)})" for why, of in missing.items())
    return [f"Not drawn: {listing(parts, '; ')}."] * bool(missing)
