"""The chart of the cases that a user chose: curves along a numeric axis, or else bars."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from ..analysis import stats
from ..analysis.captions import measure, outcome
from ..analysis.chosen import captions
from ..analysis.chosen.entries import Dimension, Entry, Facet, Selection
from ..analysis.chosen.labels import Labels, heading, is_number, setting, value_of
from ..analysis.chosen.pivot import check_dimension, pivot
from ..errors import InputError
from ..grouping import grouped
from ..text import counted, distinct, listing, three_digits, times
from .chart import Axis, Chart, Layout, Point, Series
from .styles import COLOURS, LINES, numbered

MOST_BARS = 60
MOST_CURVES = 16
LEAST_CURVE_POINTS = 4
WHISKERS = "Whiskers run from the slowest round to the fastest."


def chosen_chart(selections: Sequence[Selection], series: str | None = None) -> Chart:
    """`series` asks for bars, and names what their colours stand for."""
    if len(selections) > 1:
        names = distinct(f"{each.family.name} ({each.family.unit_label})" for each in selections)
        raise InputError(
            f"a plot shows one family, but these cases are from {len(selections)}: {names}. "
            f"Choose one, as with --filter '^{selections[0].family.name}/'"
        )
    check_dimension(selections, "--bars-by", series)
    (selection,) = selections
    labels = Labels(selection)
    axis = None if series else _curve_axis(labels)
    chart = _curves(labels, axis) if axis else _bars(labels, series)
    if not any(point.values for point in chart.points):
        causes = distinct(point.text for point in chart.points)
        raise InputError(f"nothing to plot: no chosen case has a value ({causes})")
    # A plot of the base's own 1× alone would hide that nothing could be compared with it.
    others = [e for e in selection.entries if e.base and e.base is not e.case]
    if others and not any(entry.speedup for entry in others):
        causes = distinct(remark.meaning for entry in others for remark in entry.speedup_remarks)
        raise InputError(
            f"nothing to plot: no case has a speedup over {selection.base}, since {causes}. "
            "Leave out --ratio-to-run to plot the figures"
        )
    return chart


def _curve_axis(labels: Labels) -> str | None:
    axes = [dimension for dimension in labels.varying if isinstance(dimension, str)]
    if len(axes) != 1 or len(values := labels.values[axes[0]]) < LEAST_CURVE_POINTS:
        return None
    counts = [len(labels.values[facet]) for facet in _curve_facets(labels)]
    colours, styles, *_ = *counts, 1
    fits = colours <= len(COLOURS) and styles <= len(LINES)
    numeric = all(map(is_number, values))
    return axes[0] if numeric and fits and colours * styles <= MOST_CURVES else None


def _curve_facets(labels: Labels) -> list[Facet]:
    """The first gives a curve its colour, and any second its line style."""
    return [facet for facet in Facet if facet in labels.varying] or [Facet.STRATEGY]


def _curves(labels: Labels, axis: str) -> Chart:
    facets = _curve_facets(labels)
    dimensions: list[Dimension] = [*facets, axis]
    found = {tuple(value_of(e, d) for d in dimensions): e for e in labels.selection.entries}
    points, gaps = [], []
    for curve in product(*(enumerate(labels.values[facet].items()) for facet in facets)):
        ranks, named = zip(*curve, strict=True)
        key, (name, *variant) = zip(*named, strict=True)
        series = Series(name, numbered(*ranks), *variant)
        some = [
            _filled(Point(series, tick, place=int(at)), found.get((*key, at)), labels, False)
            for at, tick in labels.values[axis].items()
        ]
        points += some
        # A curve has no room to say why a point is missing.
        for cause, ticks in grouped((p.text, p.label) for p in some if not p.values).items():
            where = f" at {setting(axis, listing(ticks, '; '))}" if len(ticks) < len(some) else ""
            gaps.append(f"{listing([name, *variant])}: {cause}{where}.")
    chart = _chart(labels, dimensions, "curves", points, gaps)
    return replace(chart, places=Axis(heading(axis)))


def _bars(labels: Labels, wanted: str | None) -> Chart:
    table = pivot(labels, wanted)
    bars = len(table.rows) * len(table.columns)
    if bars > MOST_BARS:
        varying = listing(f"{heading(d)} ({len(labels.values[d])})" for d in labels.varying)
        raise InputError(
            f"too many cases for one plot: they need {counted(bars, 'bar')}, and {MOST_BARS} fit. "
            f"Give fewer files or a narrower --filter. These vary: {varying}"
        )
    if len(table.columns) > len(COLOURS):
        raise InputError(
            f"too many colours for one plot: {heading(table.across)} has {len(table.columns)} "
            f"values, and {len(COLOURS)} fit. Choose fewer, or give another --bars-by"
        )
    series = [Series(name, numbered(at)) for at, name in enumerate(table.columns)]
    points = [
        _filled(Point(each, label), entry, labels, True)
        for names, entries in table.rows
        for label in [listing(map(setting, table.dimensions, names))]
        for entry, each in zip(entries, series, strict=True)
    ]
    return _chart(labels, [*table.dimensions, table.across], "bars", points, [])


def _filled(point: Point, entry: Entry | None, labels: Labels, on_bar: bool) -> Point:
    """With the figure, or the speedup over any base. Only a bar has room to print it."""
    if entry is None:
        return replace(point, text="not run")
    case = entry.case
    marks = listing([labels.figure_marks(entry), labels.marks(entry.speedup_remarks)], ",")
    values: tuple[float, ...] = ()
    text = "no speedup" if case.figures else outcome(case)
    if entry.base and entry.speedup:
        values, text = stats.speed_range(case, entry.base), times(entry.speedup)
    elif case.figures and not labels.selection.base:
        values, text = stats.least_median_most(case.figures), three_digits(stats.figure(case))
    text = listing([text if on_bar or not values else "", marks and f"({marks})"], " ")
    doubtful = bool(values and (entry.remarks or marks))
    return replace(point, values=values, text=text, doubtful=doubtful)


def _chart(
    labels: Labels, shown: Sequence[Dimension], layout: Layout, points: list[Point], gaps: list[str]
) -> Chart:
    selection = labels.selection
    caption = [*captions.definitions(selection, WHISKERS), *captions.provenance(selection.sources)]
    notes = [*labels.notes, *gaps, *captions.notes(selection)]
    if any(point.doubtful for point in points):
        look = "Hollow points" if layout == "curves" else "Hatched bars"
        notes.insert(0, f"{look} have a remark, which the notes below explain.")
    speedup = Axis(f"speedup over {selection.base}, higher is better", marks={1: ""})
    figures = speedup if selection.base else Axis(measure(selection.family))
    return Chart(labels.title(shown), listing(caption, " "), notes, layout, points, figures)
