"""Draws curves and timelines."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from matplotlib.axes import Axes

from ...grouping import grouped
from ..chart import Chart, Point, Scale
from . import scales
from .fonts import width_of
from .sheet import GAP, MARGIN, Sheet, line_look

HEIGHT, TIMELINE_HEIGHT = 16, 7
LEAST_RANGE = 0.1  # on each side of 1, so that noise in a timeline does not look like a trend


def draw_curves(sheet: Sheet, chart: Chart) -> None:
    scale, apart = chart.figure_scale, chart.layout == "timeline"
    limits = scales.limits_of(chart.points, scale)
    widest = max(map(width_of, ["0.95", *scales.ticks_of(scale, limits).values()]))
    left = MARGIN + 1 + widest
    places = dict(
        sorted({point.place: point.label for point in chart.points if point.label}.items())
    )
    sheet.legend(chart)
    sheet.write([scales.axis_title(chart.figures.title, scale)], size=1)
    height = TIMELINE_HEIGHT if apart else HEIGHT if len(chart.panels) > 1 else 0.42 * sheet.width
    across, gap = (3, left) if apart else (2, GAP)
    for axes, points, width, first in sheet.panels(chart, left, height, across, gap):
        if apart:
            figures = [1 - LEAST_RANGE, 1 + LEAST_RANGE, *(point.figure for point in points)]
            limits = 0.95 * min(figures), 1.05 * max(figures)
        axes.set(yscale=scale, ylim=limits)
        ticks = scales.ticks_of(scale, limits, 3 if apart else scales.MOST_TICKS)
        scales.set_ticks(axes.yaxis, ticks if first or apart else dict.fromkeys(ticks, ""))
        axes.yaxis.grid()
        _mark_places(axes, places, chart.place_scale, width)
        _draw_series(axes, points)
        scales.draw_marks(axes, chart.places.marks)
        for figure in chart.figures.marks:
            axes.axhline(figure, color="#777777", linewidth=0.8)
    sheet.axis_title(scales.axis_title(chart.places.title, chart.place_scale), left)


def _draw_series(axes: Axes, points: Sequence[Point]) -> None:
    ordered = sorted(points, key=lambda point: point.place)
    for series, some in grouped((point.series, point) for point in ordered).items():
        # A gap where a case has no figure: a line across it would claim one.
        figures = [point.figure if point.values else math.nan for point in some]
        axes.plot([point.place for point in some], figures, **line_look(series.style, joined=True))
        known = [point for point in some if point.values]
        least, most = ([point.values[end] for point in known] for end in (0, -1))
        axes.vlines([point.place for point in known], least, most, colors=series.style.colour, lw=1)
        for point in known:
            if point.doubtful:
                hollow = line_look(replace(series.style, hollow=True), joined=False)
                axes.plot(point.place, point.figure, **hollow)
            if point.text:
                where = point.place, point.figure
                axes.annotate(point.text, where, (2, 4), textcoords="offset points", size="small")


def _mark_places(axes: Axes, places: Mapping[float, str], scale: Scale, width: float) -> None:
    """A tick at each place. Those from the last one back have a label where there is room."""
    if scale == "symlog":
        axes.set_xscale(scale, linthresh=list(places)[1], linscale=0.5)
    else:
        axes.set_xscale(scale)
    transform = axes.xaxis.get_transform()
    positions = transform.transform(list(places))
    span = positions[-1] - positions[0] or 1
    overhang = max(width_of(places[end(places)]) for end in (min, max)) / 2 - MARGIN
    share = min(max(overhang / width, 0.045), 0.3)
    margin = span * share / (1 - 2 * share)
    axes.set_xlim(*transform.inverted().transform([positions[0] - margin, positions[-1] + margin]))
    ticks, free_until = {}, math.inf
    for position, (place, label) in reversed(list(zip(positions, places.items(), strict=True))):
        half = (width_of(label) + 0.6) / width * (span + 2 * margin) / 2
        fits = position + half <= free_until
        ticks[place], free_until = (label, position - half) if fits else ("", free_until)
    # A tick takes long to make, and a long history would have thousands.
    shown = {place: text for place, text in sorted(ticks.items()) if text or len(ticks) < width}
    scales.set_ticks(axes.xaxis, shown)
