"""Draws a sweep as dots or a ladder, or has it drawn as curves."""

from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..charts.sweeps import Chart, Point, Series
from ..text import three_digits
from .curves import draw_curves
from .frames import (
    AXIS_HEIGHT,
    LEGEND_LINE,
    MOST_TICKS,
    ROW_HEIGHT,
    axis_title,
    chart_figure,
    cut,
    draw_bands,
    figure_limits,
    label_rows,
    look_of,
    mark_figures,
)
from .styles import Style

LANE_HEIGHT = 0.05  # each strategy has a lane in its row, so that equal figures stay visible
IN_ROW: dict[str, Any] = {"va": "center", "fontsize": "small", "in_layout": False}


def draw_chart(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    if chart.layout == "ladder":
        return _ladder(chart, styles)
    curves = chart.layout == "curves"
    figure = (draw_curves if curves else _dots)(chart, styles)
    handles = [Line2D([], [], **look_of(styles[each], curves)) for each in chart.series]
    # The space keeps matplotlib from hiding a name that starts with an underscore.
    labels = [" " + cut(each.label) for each in chart.series]
    figure.legend(handles, labels, loc="outside right upper", frameon=False, handletextpad=0.3)
    return figure


def _dots(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    (panel,) = chart.panels
    rows, lanes = len(panel.places), len(chart.series)
    figure = chart_figure(chart, rows * max(ROW_HEIGHT, LANE_HEIGHT * (lanes + 2)) + AXIS_HEIGHT)
    axes = figure.add_subplot()
    for lane, each in enumerate(chart.series):
        points, style = panel.points[each], styles[each]
        places = [point.place - 0.5 + (lane + 1.5) / (lanes + 2) for point in points]
        ends = [point.least for point in points], [point.greatest for point in points]
        axes.hlines(places, *ends, colors=style.colour, linewidth=1)
        axes.plot([point.figure for point in points], places, **look_of(style, joined=False))
    label_rows(axes, chart.place_title, chart.place_labels.values())
    _frame_rows(axes, chart, rows)
    axes.set_xlabel(axis_title(chart.figure_title, chart.figure_scale))
    return figure


def _ladder(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    rows, count = len(chart.series), len(chart.panels)
    titles = [panel.title.replace(", ", "\n") for panel in chart.panels]
    title_lines = max(len(title.splitlines()) for title in titles)
    figure = chart_figure(chart, rows * ROW_HEIGHT + AXIS_HEIGHT + title_lines * LEGEND_LINE)
    for index, (panel, title) in enumerate(zip(chart.panels, titles, strict=True)):
        axes = figure.add_subplot(1, count, index + 1)
        axes.set_title(title, fontsize="medium")
        axes.set_yticks(range(rows), [cut(each.label) for each in chart.series])
        axes.tick_params(labelleft=index == 0)
        _frame_rows(axes, chart, rows)
        for row, each in enumerate(chart.series):
            for point in panel.points[each]:
                _draw_rung(axes, row, point, styles[each])
            if each in panel.gaps:
                place = axes.get_yaxis_transform()
                axes.text(0.02, row, panel.gaps[each], transform=place, style="italic", **IN_ROW)
    figure.supxlabel(axis_title(chart.figure_title, chart.figure_scale), fontsize="medium")
    return figure


def _draw_rung(axes: Axes, row: int, point: Point, style: Style) -> None:
    """A dot, with its figure on the side that has more room."""
    axes.hlines(row, point.least, point.greatest, colors=style.colour, linewidth=1)
    axes.plot(point.figure, row, **look_of(style, joined=False))
    left, at, right = axes.xaxis.get_transform().transform(
        [axes.get_xlim()[0], point.figure, axes.get_xlim()[1]]
    )
    end, offset, side = (
        (point.greatest, 7, "left") if at - left < right - at else (point.least, -7, "right")
    )
    text = three_digits(point.figure)
    axes.annotate(text, (end, row), (offset, 0), textcoords="offset points", ha=side, **IN_ROW)


def _frame_rows(axes: Axes, chart: Chart, rows: int) -> None:
    draw_bands(axes, rows)
    axes.set_xscale(chart.figure_scale)
    axes.set_xlim(*figure_limits(chart))
    mark_figures(axes.xaxis, chart, most_ticks=MOST_TICKS // len(chart.panels))
