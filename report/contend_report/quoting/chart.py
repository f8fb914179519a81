"""Decides what a plot shows: curves along a numeric axis, or else bars."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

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
MOST_CURVES = 16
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
    """What only a chart of curves has."""

    axis_title: str
    positions: tuple[int, ...]
    log_positions: bool
    log_values: bool
    colours: tuple[str, ...]  # what each stands for
    line_styles: tuple[str, ...]  # the same; empty if all curves have one style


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
    _check_speedups(selection)
    return chart


def _check_speedups(selection: Selection) -> None:
    """A plot of the base's own 1× alone would hide that nothing could be compared with it."""
    ratios = [e.ratio for e in selection.entries if e.ratio and e.ratio.base is not e.case]
    if ratios and not any(ratio.speedup for ratio in ratios):
        causes = distinct(remark.meaning for ratio in ratios for remark in ratio.remarks)
        raise InputError(
            f"nothing to plot: no case has a speedup over {selection.base}, since {causes}. "
            "Leave out --ratio-to-run to plot the figures"
        )


def _curve_axis(labels: Labels) -> str | None:
    axes = [dimension for dimension in labels.varying if isinstance(dimension, str)]
    if len(axes) != 1 or len(values := labels.values[axes[0]]) < LEAST_CURVE_POINTS:
        return None
    counts = [len(labels.values[facet]) for facet in _curve_facets(labels)]
    colours, styles, *_ = *counts, 1
    fits = colours <= MOST_COLOURS and styles <= MOST_LINE_STYLES
    return (
        axes[0]
        if fits and colours * styles <= MOST_CURVES and all(map(is_number, values))
        else None
    )


def _curve_facets(labels: Labels) -> list[Facet]:
    """The first gives a curve its colour, and any second its line style."""
    return [facet for facet in Facet if facet in labels.varying] or [Facet.STRATEGY]


def _curves(selection: Selection, labels: Labels, axis: str) -> Chart:
    facets = _curve_facets(labels)
    dimensions: list[Dimension] = [*facets, axis]
    found = {tuple(value_of(e, d) for d in dimensions): e for e in selection.entries}
    series = []
    for curve in product(*(enumerate(labels.values[facet].items()) for facet in facets)):
        ranks, named = zip(*curve, strict=True)
        key, names = zip(*named, strict=True)
        entries = (found.get((*key, value)) for value in labels.values[axis])
        points = tuple(_point(entry, selection, labels) for entry in entries)
        series.append(Series(listing(names), points, *ranks))
    positions = tuple(map(int, labels.values[axis]))
    values = [point.values[1] for each in series for point in each.points if point.values]
    colours, styles, *_ = *(tuple(labels.values[facet].values()) for facet in facets), ()
    curves = Curves(
        heading(axis), positions, _is_wide(positions), _is_wide(values), colours, styles
    )
    ticks = tuple(labels.values[axis].values())
    gaps = [note for each in series for note in _gaps(each, axis, ticks)]
    return _chart(selection, labels, dimensions, ticks, series, curves, gaps)


def _gaps(curve: Series, axis: str, ticks: Sequence[str]) -> Iterator[str]:
    """A curve has no room to say why a point is missing."""
    missing = ((p.text, tick) for p, tick in zip(curve.points, ticks, strict=True) if not p.values)
    for cause, some in grouped(missing).items():
        where = f" at {setting(axis, listing(some, '; '))}" * (len(some) < len(ticks))
        yield f"{curve.name}: {cause}{where}."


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
    look = "Hollow points" if curves else "Hatched bars"
    doubtful = any(point.doubtful and point.values for each in series for point in each.points)
    explanation = [f"{look} have a remark, which the notes below explain."] * doubtful
    return Chart(
        title=title(selection, labels, shown),
        caption=listing(caption, " "),
        notes=(*explanation, *labels.notes, *gaps, *captions.notes(selection)),
        value_title=speedup if selection.base else captions.measure(selection),
        speedups=bool(selection.base),
        ticks=tuple(ticks),
        series=tuple(series),
        curves=curves,
    )
