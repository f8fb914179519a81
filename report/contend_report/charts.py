"""Decides what each plot shows: its panels, scales, points and words. `draw` only draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from . import captions, stats
from .model import Case, Family, Role, Run
from .tables import Row, Table
from .text import DASH, axis_name, axis_settings, axis_value, counted, listing

LOG_SPAN = 20  # greatest over least, beyond which a linear axis would hide the small values
SEPARATOR = " · "  # not a comma, which numbers contain
MOST_LADDER_PANELS = 4  # any more are too narrow for their scales
MOST_DOTS = 5  # strategies in one row; more are hard to match with a legend
MOST_CURVES = 8

Scale = Literal["linear", "log", "symlog"]
# Curves run along an axis. Dots have a row an input. A ladder has a row a strategy.
Layout = Literal["curves", "dots", "ladder"]


@dataclass(frozen=True)
class Point:
    place: float  # the value of the axis that a curve runs along, or the row of a dot
    figure: float
    least: float
    greatest: float


@dataclass(frozen=True)
class Series:
    strategy: str
    role: Role
    label: str


@dataclass(frozen=True)
class Panel:
    title: str
    places: Sequence[float]
    points: Mapping[Series, Sequence[Point]]
    gaps: Mapping[Series, str] = field(default_factory=dict)  # in a ladder, why there is no point


@dataclass(frozen=True)
class Chart:
    """One sweep."""

    title: str
    caption: str
    notes: Sequence[str]
    series: Sequence[Series]
    panels: Sequence[Panel]
    layout: Layout
    place_title: str
    place_labels: Mapping[float, str]
    place_scale: Scale
    figure_title: str
    figure_scale: Scale


@dataclass(frozen=True)
class Plot:
    """One family."""

    title: str
    charts: Sequence[Chart]
    path: str
    headline_path: str


def plot_of(
    run: Run, family: Family, tables: Sequence[Table], path: str, headline_path: str
) -> Plot | None:
    charts = [chart_of(family, table) for table in tables if any(c.figures for c in table.cases)]
    device = run.cpu_name if family.processor == "cpu" else run.device_name
    title = f"{captions.family_title(family)} on {device}"
    return Plot(title, charts, path, headline_path) if charts else None


def chart_of(family: Family, table: Table) -> Chart:
    layout = _layout(table)
    # A ladder has room to say what became of a demonstration.
    shown = [case for case in table.cases if (case.rounds if layout == "ladder" else case.figures)]
    drawn = {(case.strategy, case.role) for case in shown}
    series = [
        Series(name, role, captions.strategy_label(family, name, role))
        for name in table.strategies
        for role in Role
        if (name, role) in drawn
    ]
    along = table.along if layout == "curves" else ""
    labels: dict[float, str]
    if layout == "curves":
        tracks = table.tracks
        labels = {float(v): axis_value(along, v) for rows in tracks.values() for v in rows}
        panels = [
            _panel(axis_settings(axes), {float(v): row for v, row in rows.items()}, series)
            for axes, rows in tracks.items()
        ]
    elif layout == "dots":
        labels = {index: _row_label(table, row) for index, row in enumerate(table.rows)}
        panels = [_panel("", dict(enumerate(table.rows)), series)]
    else:
        labels = {}
        panels = [_ladder_panel(row, series) for row in table.rows]
    several_rounds = any(len(case.rounds) > 1 for case in table.cases)
    subject = "median and range over rounds" if several_rounds else "one round"
    return Chart(
        title=table.title,
        caption=captions.caption(family, table, subject),
        notes=[*captions.caveats(family, (each.strategy for each in series)), *_gaps(table, shown)],
        series=series,
        panels=panels,
        layout=layout,
        place_title=axis_name(along) or listing(map(axis_name, table.varying), SEPARATOR),
        place_labels=dict(sorted(labels.items())),
        place_scale=scale_for(list(labels)) if along else "linear",
        figure_title=captions.measure(family),
        figure_scale=scale_for([stats.figure(case) for case in table.cases if case.figures]),
    )


def scale_for(values: Sequence[float]) -> Scale:
    positive = [value for value in values if value > 0]
    if not positive or min(values) < 0 or max(positive) < LOG_SPAN * min(positive):
        return "linear"
    return "log" if len(positive) == len(values) else "symlog"


def _layout(table: Table) -> Layout:
    crowded = len(table.strategies) > (MOST_CURVES if table.along else MOST_DOTS)
    went_wrong = any(case.rounds and not case.figures for case in table.cases)
    if len(table.rows) <= MOST_LADDER_PANELS and (crowded or went_wrong or not table.varying):
        return "ladder"
    return "curves" if table.along else "dots"


def _row_label(table: Table, row: Row) -> str:
    values = {name: axis_value(name, value) for name, value in row.axes}
    return listing((values.get(name, DASH) for name in table.varying), SEPARATOR)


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
    gaps = {
        each: captions.no_figure(case)
        for each in series
        if (case := row.cases.get(each.strategy))
        and not case.figures
        and (case.role is each.role or not case.rounds)
    }
    return replace(panel, gaps=gaps)


def _gaps(table: Table, shown: Sequence[Case]) -> list[str]:
    """A plot may be shown without its table, so it owns up to what it lacks."""
    missing: dict[str, list[str]] = {}
    for case in table.cases:
        if case not in shown:
            why = "gave up or lost updates" if case.rounds else case.status.value
            missing.setdefault(why, []).append(case.strategy)
    notes = []
    if missing:
        parts = (
            f"{counted(len(names), 'case')} {why} ({listing(dict.fromkeys(names))})"
            for why, names in missing.items()
        )
        notes.append(f"Not drawn: {listing(parts, '; ')}.")
    if throttled := sum(case.throttled for case in table.cases):
        notes.append(f"The GPU was throttled during {counted(throttled, 'case')}.")
    return notes
