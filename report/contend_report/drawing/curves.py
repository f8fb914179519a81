"""Draws a sweep as curves along one of its axes."""

import math
from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from ..charts.kinds import Chart, Panel, Series
from . import frames
from .styles import Style

CURVE_HEIGHT = 3.0  # inches


def draw_curves(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    count = len(chart.panels)
    columns = 2 if count == 4 else min(count, 3)
    rows = math.ceil(count / columns)
    figure = frames.chart_figure(chart, rows * CURVE_HEIGHT + frames.AXIS_HEIGHT)
    limits = frames.figure_limits(chart)
    titles = [_broken(panel.title, 84 // columns) for panel in chart.panels]
    for index, axes in enumerate(frames.panels(figure, titles, columns)):
        _draw_panel(axes, chart.panels[index], styles)
        axes.set_yscale(chart.figure_scale)
        axes.set_ylim(*limits)
        frames.mark_scale(axes.yaxis, chart.figure_scale, limits, most_ticks=10)
        axes.yaxis.grid(color=frames.GRID)
        _mark_places(axes, chart, characters=78 // columns)
        if index % columns:
            axes.tick_params(labelleft=False)
        else:
            axes.set_ylabel(frames.axis_title(chart.figure_title, chart.figure_scale, "\n"))
    return figure


def _draw_panel(axes: Axes, panel: Panel, styles: Mapping[Series, Style]) -> None:
    for each, points in panel.points.items():
        # A gap where a case has no figure: a line across it would claim one.
        known = {point.place: point.figure for point in points}
        figures = [known.get(place, math.nan) for place in panel.places]
        axes.plot(panel.places, figures, **frames.look_of(styles[each], joined=True))
        axes.vlines(list(known), *frames.whiskers(points), colors=styles[each].colour, linewidth=1)


def _mark_places(axes: Axes, chart: Chart, characters: int) -> None:
    """A tick at each measured value, labelled where a panel this many characters wide has room."""
    places = list(chart.place_labels)
    if chart.place_scale == "symlog":
        axes.set_xscale("symlog", linthresh=places[1], linscale=0.5)
    else:
        axes.set_xscale(chart.place_scale)
    transform = axes.xaxis.get_transform()
    positions = transform.transform(places)
    span = positions[-1] - positions[0]
    ends = [positions[0] - span / 20, positions[-1] + span / 20]
    axes.set_xlim(*transform.inverted().transform(ends))

    labels, free_from = [], -math.inf
    for position, label in zip(positions, chart.place_labels.values(), strict=True):
        half_width = (len(label) + 0.5) * span / characters / 2
        fits = position - half_width >= free_from
        labels.append(label if fits else "")
        free_from = position + half_width if fits else free_from
    axes.set_xticks(places, labels)
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel(frames.axis_title(chart.place_title, chart.place_scale))


def _broken(settings: str, characters: int) -> str:
    """A line for each setting where they do not fit on one."""
    return settings if len(settings) <= characters else settings.replace(", ", "\n")
