"""Draws a sweep as dots, bars or a ladder, or has it drawn as curves."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ..charts.kinds import Chart, Point, Series
from ..text import three_digits
from . import frames
from .curves import draw_curves
from .styles import GREYS, Style

NEAR_CEILING = 94  # percent
# Lengths are in inches.
BAR_HEIGHT = 0.13
LEAST_BARS_HEIGHT = 1.6
LANE_HEIGHT = 0.05  # each strategy has a lane in its row, so that equal figures stay visible
IN_ROW: dict[str, Any] = {"va": "center", "fontsize": "small", "in_layout": False}


def draw_chart(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    if chart.layout in ("ladder", "bars"):
        return (_ladder if chart.layout == "ladder" else _bars)(chart, styles)
    curves = chart.layout == "curves"
    figure = (draw_curves if curves else _dots)(chart, styles)
    keys = [(e.label, Line2D([], [], **frames.look_of(styles[e], curves))) for e in chart.series]
    _legend(figure, keys, handletextpad=0.3)
    return figure


def _legend(figure: Figure, keys: Sequence[tuple[str, Artist]], **options: Any) -> None:
    # The space keeps matplotlib from hiding a name that starts with an underscore.
    labels, handles = [" " + frames.cut(label) for label, _ in keys], [key for _, key in keys]
    figure.legend(handles, labels, loc="outside right upper", frameon=False, **options)


def _lanes(chart: Chart, gap: float) -> Iterator[tuple[Series, Sequence[Point], list[float]]]:
    """Each series, with its points and their heights. Rows are `gap` lanes apart."""
    for lane, each in enumerate(chart.series):
        points = chart.panels[0].points[each]
        shift = (lane + (1 + gap) / 2) / (len(chart.series) + gap)
        yield each, points, [point.place - 0.5 + shift for point in points]


def _dots(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    rows = len(chart.place_labels)
    row_height = max(frames.ROW_HEIGHT, LANE_HEIGHT * (len(chart.series) + 2))
    figure = frames.chart_figure(chart, rows * row_height + frames.AXIS_HEIGHT)
    axes = figure.add_subplot(xlabel=frames.axis_title(chart.figure_title, chart.figure_scale))
    for each, points, places in _lanes(chart, gap=2):
        axes.hlines(places, *frames.whiskers(points), colors=styles[each].colour, linewidth=1)
        axes.plot([p.figure for p in points], places, **frames.look_of(styles[each], joined=False))
    frames.label_rows(axes, chart.place_title, chart.place_labels.values())
    frames.frame_rows(axes, rows, chart.figure_scale, frames.figure_limits(chart))
    return figure


def _bars(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    rows, lanes = len(chart.place_labels), len(chart.series) + 0.6
    height = max(LEAST_BARS_HEIGHT, rows * BAR_HEIGHT * lanes + frames.AXIS_HEIGHT)
    figure = frames.new_figure(height)
    axes = figure.add_subplot(xlabel=chart.figure_title)
    for each, points, places in _lanes(chart, gap=0.6):
        shares = [point.figure for point in points]
        axes.barh(places, shares, 1 / lanes, color=styles[each].colour, zorder=2)
        axes.hlines(places, *frames.whiskers(points), colors=GREYS[1], linewidth=1, zorder=3)
        for place, point in zip(places, points, strict=True):
            text = f" {three_digits(point.figure)}"
            # Near the ceiling, a figure goes beyond its line and not across it.
            end = max(point.greatest, 100) if point.greatest > NEAR_CEILING else point.greatest
            axes.text(end, place, text, va="center", size="x-small", in_layout=False)
    ceiling = axes.axvline(100, color=GREYS[0], linestyle="--", linewidth=1)
    frames.label_rows(axes, chart.place_title, chart.place_labels.values())
    frames.draw_bands(axes, rows)
    axes.set_xlim(0, 1.08 * max(100, *(point.greatest for point in chart.points)))
    keys = [(each.label, Patch(color=styles[each].colour)) for each in chart.series]
    _legend(figure, [*keys, ("ceiling", ceiling)])
    return figure


def _ladder(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    rows, count = len(chart.series), len(chart.panels)
    titles = [panel.title.replace(", ", "\n") for panel in chart.panels]
    title_lines = max(len(title.splitlines()) for title in titles)
    height = rows * frames.ROW_HEIGHT + frames.AXIS_HEIGHT + title_lines * frames.LEGEND_LINE
    figure = frames.chart_figure(chart, height)
    for panel, axes in zip(chart.panels, frames.panels(figure, titles, count), strict=True):
        axes.set_yticks(range(rows), [frames.cut(each.label) for each in chart.series])
        axes.tick_params(labelleft=panel is chart.panels[0])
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
