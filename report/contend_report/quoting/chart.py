"""Decides what a plot shows: curves along a numeric axis, or else bars."""

from collections.abc import Sequence
from dataclasses import dataclass

from .. import stats
from ..errors import InputError
from ..grouping import grouped
from ..text import counted, distinct, listing, three_digits, times
from . import captions
from .entries import Dimension, Entry, Facet, Selection
from .labels import Labels, heading, is_number, labels_of, setting, value_of
from .pivot import check_dimension, pivot, title

MOST_BARS = 60
MOST_COLOURS = 8
MOST_LINE_STYLES = 4
MOST_CURVES = 12
LEAST_CURVE_POINTS = 4
LOG_RATIO = 30  # values further apart than this get a logarithmic scale
WHISKERS = "Whiskers run from the slowest round to the fastest."


@dataclass(frozen=True)
class Point:
    text: str  # the value with its marks, or why there is none
    marks: str = ""
    values: tuple[float, float, float] | None = None  # least, median and most
    doubtful: bool = False  # it has a remark, here or in the name of its run or strategy


@dataclass(frozen=True)
class Series:
    name: str
    points: tuple[Point, ...]  # one per tick
    colour: int
    line_style: int = 0


@dataclass(frozen=True)
class Curves:
    """The horizontal axis of a chart of curves."""

    title: str
    positions: tuple[int, ...]
    log_positions: bool
    log_values: bool


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    notes: tuple[str, ...]
    value_title: str
    speedups: bool
    ticks: tuple[str, ...]
    series: tuple[Series, ...]
    curves: Curves | None  # None for bars


def chart_of(selections: Sequence[Selection], series: str | None = None) -> Chart:
    """`series` asks for bars, and names what their colours stand for."""
    if len(selections) > 1:
        names = distinct(f"{each.family.name} ({each.family.unit_label})" for each in selections)
        raise InputError(
            f"a plot shows one family, but these cases are from {len(selections)}: {names}. "
            f"Choose one, as with --filter '^{selections[0].family.name}/'"
        )
    check_dimension(selections, "--bars-by", series)
    (selection,) = selections
    labels = labels_of(selection)
    axis = None if series else _curve_axis(labels)
    chart = _curves(selection, labels, axis) if axis else _bars(selection, labels, series)
    if not any(point.values for each in chart.series for point in each.points):
        causes = distinct(_point(entry, selection, labels).text for entry in selection.entries)
        raise InputError(f"nothing to plot: no chosen case has a value ({causes})")
    return chart


def _curve_axis(labels: Labels) -> str | None:
    axes = [dimension for dimension in labels.varying if isinstance(dimension, str)]
    if len(axes) != 1 or len(values := labels.values[axes[0]]) < LEAST_CURVE_POINTS:
        return None
    strategies, runs = (len(labels.values[facet]) for facet in Facet)
    fits = strategies <= MOST_COLOURS and runs <= MOST_LINE_STYLES
    fits = fits and strategies * runs <= MOST_CURVES
    return axes[0] if fits and all(map(is_number, values)) else None


def _curves(selection: Selection, labels: Labels, axis: str) -> Chart:
    facets = [facet for facet in Facet if facet in labels.varying] or [Facet.STRATEGY]
    by_curve = grouped((tuple(value_of(e, f) for f in facets), e) for e in selection.entries)
    series, gaps = [], []
    for key, entries in by_curve.items():
        name = listing(labels.of(entries[0], facet) for facet in facets)
        found = {value_of(entry, axis): entry for entry in entries}
        points = tuple(_point(found.get(v), selection, labels) for v in labels.values[axis])
        ranks = (list(labels.values[f]).index(value) for f, value in zip(facets, key, strict=True))
        series.append(Series(name, points, *ranks))
        ticks = zip(points, labels.values[axis].values(), strict=True)
        for cause, where in grouped((p.text, tick) for p, tick in ticks if not p.values).items():
            gaps.append(f"{name}: {cause} at {setting(axis, listing(where, '; '))}.")
    series.sort(key=lambda each: (each.colour, each.line_style))
    positions = tuple(map(int, labels.values[axis]))
    values = [point.values[1] for each in series for point in each.points if point.values]
    curves = Curves(heading(axis), positions, _is_wide(positions), _is_wide(values))
    names = tuple(labels.values[axis].values())
    return _chart(selection, labels, [axis, *facets], names, series, curves, gaps)


def _is_wide(values: Sequence[float]) -> bool:
    positive = [value for value in values if value > 0]
    return bool(positive) and max(positive) > LOG_RATIO * min(positive)


def _bars(selection: Selection, labels: Labels, wanted: str | None) -> Chart:
    table = pivot(labels, selection.entries, wanted)
    bars = len(table.rows) * len(table.columns)
    if bars > MOST_BARS:
        varying = listing(f"{heading(d)} ({len(labels.values[d])})" for d in labels.varying)
        raise InputError(
            f"too many cases for one plot: they need {counted(bars, 'bar')}, and {MOST_BARS} fit. "
            f"Give fewer files or a narrower --filter. These vary: {varying}"
        )
    if len(table.columns) > MOST_COLOURS:
        raise InputError(
            f"too many colours for one plot: {heading(table.across)} has {len(table.columns)} "
            f"values, and {MOST_COLOURS} fit. Choose fewer, or give another --bars-by"
        )
    ticks = [listing(map(setting, table.dimensions, row.labels)) for row in table.rows]
    series = [
        Series(name, tuple(_point(row.entries[n], selection, labels) for row in table.rows), n)
        for n, name in enumerate(table.columns)
    ]
    return _chart(selection, labels, [*table.dimensions, table.across], ticks, series, None, [])


def _point(entry: Entry | None, selection: Selection, labels: Labels) -> Point:
    if entry is None:
        return Point("not run")
    case, ratio = entry.case, entry.ratio
    marks = listing([labels.figure_marks(entry), labels.ratio_marks(entry)], ",")
    suffix = f" ({marks})" * bool(marks)
    if not case.figures:
        return Point(captions.outcome(case) + suffix)
    doubtful = bool(entry.remarks or marks)
    if not selection.base:
        values = stats.least_median_most(case.figures)
        return Point(three_digits(values[1]) + suffix, marks, values, doubtful)
    if not (ratio and ratio.speedup):
        return Point("no speedup" + suffix)
    rounds = [case.unit.speed_ratio(each, stats.figure(ratio.base)) for each in case.figures]
    values = min(rounds), ratio.speedup, max(rounds)
    return Point(times(ratio.speedup) + suffix, marks, values, doubtful)


def _chart(
    selection: Selection,
    labels: Labels,
    shown: Sequence[Dimension],
    ticks: Sequence[str],
    series: Sequence[Series],
    curves: Curves | None,
    gaps: Sequence[str],
) -> Chart:
    caption = [*captions.definitions(selection, WHISKERS), *captions.provenance(selection.sources)]
    speedup = f"speedup over {selection.base}, higher is better"
    return Chart(
        title=title(selection, labels, shown),
        caption=listing(caption, " "),
        notes=(*labels.notes, *gaps, *captions.notes(selection)),
        value_title=speedup if selection.base else captions.measure(selection),
        speedups=bool(selection.base),
        ticks=tuple(ticks),
        series=tuple(series),
        curves=curves,
    )
