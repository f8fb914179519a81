"""Draws a sweep as dots or a ladder, or has it drawn as curves."""

from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..charts.sweeps import Chart, Point, Series
from ..text import three_digits
from . import frames
from .curves import draw_curves
from .styles import Style

LANE_HEIGHT = 0.05  # each strategy has a lane in its row, so that equal figures stay visible
IN_ROW: dict[str, Any] = {"va": "center", "fontsize": "small", "in_layout": False}


def draw_chart(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    if chart.layout == "ladder":
        return _ladder(chart, styles)
    curves = chart.layout == "curves"
    figure = (draw_curves if curves else _dots)(chart, styles)
    handles = [Line2D([], [], **frames.look_of(styles[each], curves)) for each in chart.series]
    # The space keeps matplotlib from hiding a name that starts with an underscore.
    labels = [" " + frames.cut(each.label) for each in chart.series]
    figure.legend(handles, labels, loc="outside right upper", frameon=False, handletextpad=0.3)
    return figure


def _dots(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    (panel,) = chart.panels
    rows, lanes = len(panel.places), len(chart.series)
    row_height = max(frames.ROW_HEIGHT, LANE_HEIGHT * (lanes + 2))
    figure = frames.chart_figure(chart, rows * row_height + frames.AXIS_HEIGHT)
    axes = figure.add_subplot()
    for lane, each in enumerate(chart.series):
        points, style = panel.points[each], styles[each]
        places = [point.place - 0.5 + (lane + 1.5) / (lanes + 2) for point in points]
        axes.hlines(places, *frames.whiskers(points), colors=style.colour, linewidth=1)
        axes.plot([point.figure for point in points], places, **frames.look_of(style, joined=False))
    frames.label_rows(axes, chart.place_title, chart.place_labels.values())
    frames.frame_rows(axes, rows, chart.figure_scale, frames.figure_limits(chart))
    axes.set_xlabel(frames.axis_title(chart.figure_title, chart.figure_scale))
    return figure


def _ladder(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    rows, count = len(chart.series), len(chart.panels)
    titles = [panel.title.replace(", ", "\n") for panel in chart.panels]
    title_lines = max(len(title.splitlines()) for title in titles)
    height = rows * frames.ROW_HEIGHT + frames.AXIS_HEIGHT + title_lines * frames.LEGEND_LINE
    figure = frames.chart_figure(chart, height)
    for index, (panel, title) in enumerate(zip(chart.panels, titles, strict=True)):
        axes = figure.add_subplot(1, count, index + 1)
        axes.set_title(title, fontsize="medium")
        axes.set_yticks(range(rows), [frames.cut(each.label) for each in chart.series])
        axes.tick_params(labelleft=index == 0)
        frames.frame_rows(axes, rows, chart.figure_scale, frames.figure_limits(chart), count)
        for row, each in enumerate(chart.series):
            for point in panel.points[each]:
                _draw_rung(axes, row, point, styles[each])
            if each in panel.gaps:
                place = axes.get_yaxis_transform()
                axes.text(0.02, row, panel.gaps[each], transform=place, style="italic", **IN_ROW)
    figure.supxlabel(frames.axis_title(chart.figure_title, chart.figure_scale), fontsize="medium")
    return figure


def _draw_rung(axes: Axes, row: int, point: Point, style: Style) -> None:
    """A dot, with its figure on the side that has more room."""
    axes.hlines(row, point.least, point.greatest, colors=style.colour, linewidth=1)
    axes.plot(point.figure, row, **frames.look_of(style, joined=False))
    left, at, right = axes.xaxis.get_transform().transform(
        [axes.get_xlim()[0], point.figure, axes.get_xlim()[1]]
    )
    end, offset, side = (
        (point.greatest, 7, "left") if at - left < right - at else (point.least, -7, "right")
    )
    text = three_digits(point.figure)
    axes.annotate(text, (end, row), (offset, 0), textcoords="offset points", ha=side, **IN_ROW)
