"""Decides what each plot shows: its panels, scales, points and words. `draw` only draws."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from . import captions, stats
from .model import Axes, Family, Role, Run
from .tables import Row, Table
from .text import DASH, axis_name, axis_settings, axis_value, counted, listing

LOG_SPAN = 20  # greatest over least, beyond which a linear axis would hide the small values
SEPARATOR = " · "  # not a comma, which numbers contain

Scale = Literal["linear", "log", "symlog"]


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


@dataclass(frozen=True)
class Chart:
    """One sweep."""

    title: str
    caption: str
    notes: Sequence[str]
    series: Sequence[Series]
    panels: Sequence[Panel]
    curves: bool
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
    drawn = {(case.strategy, case.role) for case in table.cases if case.figures}
    series = [
        Series(name, role, captions.strategy_label(family, name, role))
        for name in table.strategies
        for role in Role
        if (name, role) in drawn
    ]
    along = _along(table)
    labels: dict[float, str] = {}
    groups: dict[Axes, dict[float, Row]] = {}
    for index, row in enumerate(table.rows):
        if along:
            value = dict(row.axes)[along]
            place, label = float(value), axis_value(along, value)
            others = tuple(pair for pair in row.axes if pair[0] != along)
        else:
            place, label, others = index, _row_label(table, row), ()
        labels[place] = label
        groups.setdefault(others, {})[place] = row
    return Chart(
        title=table.title,
        caption=captions.caption(family, table, "median and range over rounds"),
        notes=[*captions.caveats(family, (each.strategy for each in series)), *_gaps(table)],
        series=series,
        panels=[_panel(axis_settings(axes), rows, series) for axes, rows in groups.items()],
        curves=bool(along),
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


def _along(table: Table) -> str:
    """The axis to draw curves over, if there is one and it has several values, all numbers."""
    along = table.sweep.along if table.sweep else ""
    if along not in table.varying:
        return ""
    values = (dict(row.axes)[along] for row in table.rows)
    numeric = all(re.fullmatch(r"-?[0-9]{1,20}(\.[0-9]{1,20})?", value) for value in values)
    return along if numeric else ""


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


def _gaps(table: Table) -> list[str]:
    """A plot may be shown without its table, so it owns up to what it lacks."""
    missing = Counter(
        "gave up or lost updates" if case.rounds else case.status.value
        for case in table.cases
        if not case.figures
    )
    notes = []
    if missing:
        parts = (f"{counted(count, 'case')} {why}" for why, count in missing.items())
        notes.append(f"Not drawn: {listing(parts)}.")
    if throttled := sum(case.throttled for case in table.cases):
        notes.append(f"The GPU was throttled during {counted(throttled, 'case')}.")
    return notes
