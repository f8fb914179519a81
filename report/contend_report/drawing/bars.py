"""Draws bars against the ceiling."""

from collections.abc import Mapping

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ..charts.sweeps import Chart, Series
from ..text import three_digits
from . import frames
from .styles import GREYS, Style

BAR_HEIGHT = 0.13  # inches
NEAR_CEILING = 94  # percent
LEAST_HEIGHT = 1.6


def draw_bars(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    (panel,) = chart.panels
    rows, lanes = len(panel.places), len(chart.series)
    height = max(LEAST_HEIGHT, rows * BAR_HEIGHT * (lanes + 0.6) + frames.AXIS_HEIGHT)
    figure = frames.new_figure(height)
    axes = figure.add_subplot()
    thickness = 1 / (lanes + 0.6)
    for lane, each in enumerate(chart.series):
        points = panel.points[each]
        places = [point.place - 0.5 + (lane + 0.8) * thickness for point in points]
        shares = [point.figure for point in points]
        axes.barh(places, shares, thickness, color=styles[each].colour, zorder=2)
        axes.hlines(places, *frames.whiskers(points), colors=GREYS[1], linewidth=1, zorder=3)
        for place, point in zip(places, points, strict=True):
            text = f" {three_digits(point.figure)}"
            # Near the ceiling, a figure goes beyond its line and not across it.
            end = max(point.greatest, 100) if point.greatest > NEAR_CEILING else point.greatest
            axes.text(end, place, text, va="center", size="x-small", in_layout=False)
    ceiling = axes.axvline(100, color=GREYS[0], linestyle="--", linewidth=1)
    frames.label_rows(axes, chart.place_title, chart.place_labels.values())
    frames.draw_bands(axes, rows)
    longest = max(point.greatest for points in panel.points.values() for point in points)
    axes.set(xlim=(0, 1.08 * max(100, longest)), xlabel=chart.figure_title)
    axes.xaxis.grid(color=frames.GRID)
    labels = [*(" " + frames.cut(each.label) for each in chart.series), " ceiling"]
    handles = [Patch(color=styles[each].colour) for each in chart.series]
    figure.legend([*handles, ceiling], labels, loc="outside right upper", frameon=False)
    return figure
