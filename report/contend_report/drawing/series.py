"""Draws a sweep as curves, dots, bars or a ladder."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ..charts.kinds import Chart, Panel, Point, Series
from ..text import three_digits
from . import frames
from .styles import GREYS, Style, Styles

NEAR_CEILING = 94  # percent
LEGEND_CHARACTERS = 78  # across a picture
KEY_CHARACTERS = 5  # the room of a legend's marker
AXIS_CHARACTERS = 58  # of tick labels, across a picture
TITLE_CHARACTERS = 64
LONG_LABEL = 24  # characters; beside longer ones, the scale has room for half the ticks
MOST_ACROSS = 2  # panels
# Lengths are in inches.
CURVE_HEIGHT = 2.4
BAR_HEIGHT = 0.13
LEAST_BARS_HEIGHT = 1.6
LANE_HEIGHT = 0.05  # each strategy has a lane in its row, so that equal figures stay visible
IN_ROW: dict[str, Any] = {"va": "center", "fontsize": "small", "in_layout": False}


def draw_chart(chart: Chart, styles: Styles) -> Figure:
    layouts = {"curves": _curves, "dots": _dots, "bars": _bars, "ladder": _ladder}
    figure = layouts[chart.layout](chart, styles)
    if chart.layout in ("curves", "dots"):
        joined = chart.layout == "curves"
        keys = {each.label: Line2D([], [], **_look(styles[each], joined)) for each in chart.series}
        _legend(figure, keys, handletextpad=0.3)
    return figure


def _legend(figure: Figure, keys: Mapping[str, Artist], **options: Any) -> None:
    # The space keeps matplotlib from hiding a name that starts with an underscore.
    labels = [" " + frames.cut(label) for label in keys]
    columns = max(1, LEGEND_CHARACTERS // (max(map(len, labels)) + KEY_CHARACTERS))
    rows = math.ceil(len(labels) / columns)
    below = figure.get_figheight()
    figure.set_figheight(round(below + rows * frames.LEGEND_LINE + 0.1, 1))
    figure.set_layout_engine(
        "tight", pad=frames.PAD, rect=(0, 0, 1, below / figure.get_figheight())
    )
    options |= {"ncols": columns, "columnspacing": 1, "frameon": False}
    figure.legend(keys.values(), labels, loc="upper left", **options)


def _lanes(chart: Chart, gap: float) -> Iterator[tuple[Series, Sequence[Point], list[float]]]:
    """Each series, with its points and their heights. Rows are `gap` lanes apart."""
    for lane, each in enumerate(chart.series):
        points = chart.panels[0].points[each]
        shift = (lane + (1 + gap) / 2) / (len(chart.series) + gap)
        yield each, points, [point.place - 0.5 + shift for point in points]


def _dots(chart: Chart, styles: Styles) -> Figure:
    rows = len(chart.place_labels)
    row_height = max(frames.ROW_HEIGHT, LANE_HEIGHT * (len(chart.series) + 2))
    figure = frames.tight_figure(rows * row_height + frames.AXIS_HEIGHT)
    axes = figure.add_subplot(xlabel=frames.axis_title(chart.figure_title, chart.figure_scale))
    for each, points, places in _lanes(chart, gap=2):
        axes.hlines(places, *_whiskers(points), colors=styles[each].colour, linewidth=1)
        axes.plot([p.figure for p in points], places, **_look(styles[each], joined=False))
    frames.label_rows(axes, chart.place_title, chart.place_labels.values())
    for row in chart.headings:
        axes.get_yticklabels()[int(row) + 1].set_fontweight("bold")
    crowded = max(map(len, chart.place_labels.values())) > LONG_LABEL
    frames.frame_rows(axes, rows, chart.figure_scale, _limits(chart), 1 + crowded)
    return figure


def _bars(chart: Chart, styles: Styles) -> Figure:
    rows, lanes = len(chart.place_labels), len(chart.series) + 0.6
    height = max(LEAST_BARS_HEIGHT, rows * BAR_HEIGHT * lanes + frames.AXIS_HEIGHT)
    figure = frames.tight_figure(height)
    axes = figure.add_subplot(xlabel=chart.figure_title)
    for each, points, places in _lanes(chart, gap=0.6):
        shares = [point.figure for point in points]
        axes.barh(places, shares, 1 / lanes, color=styles[each].colour, zorder=2)
        axes.hlines(places, *_whiskers(points), colors=GREYS[1], linewidth=1, zorder=3)
        for place, point in zip(places, points, strict=True):
            text = f" {three_digits(point.figure)}"
            # Near the ceiling, a figure goes beyond its line and not across it.
            end = max(point.greatest, 100) if point.greatest > NEAR_CEILING else point.greatest
            axes.text(end, place, text, va="center", size="x-small", in_layout=False)
    ceiling = axes.axvline(100, color=GREYS[0], linestyle="--", linewidth=1)
    frames.label_rows(axes, chart.place_title, chart.place_labels.values())
    frames.draw_bands(axes, rows)
    axes.set_xlim(0, 1.08 * max(100, *(point.greatest for point in chart.points)))
    keys = {each.label: Patch(color=styles[each].colour) for each in chart.series}
    _legend(figure, {**keys, "streaming only": ceiling})
    return figure


def _ladder(chart: Chart, styles: Styles) -> Figure:
    rows, count = len(chart.series), len(chart.panels)
    titles = [panel.title.replace(", ", "\n") for panel in chart.panels]
    title_lines = max(len(title.splitlines()) for title in titles)
    across = min(count, MOST_ACROSS)
    height = rows * frames.ROW_HEIGHT + (title_lines + 1.5) * frames.LEGEND_LINE
    figure = frames.tight_figure(math.ceil(count / across) * height + frames.AXIS_HEIGHT / 2)
    for index, axes in enumerate(frames.panels(figure, titles, across)):
        panel = chart.panels[index]
        axes.set_yticks(range(rows), [frames.cut(each.label) for each in chart.series])
        axes.tick_params(labelleft=index % across == 0)
        frames.frame_rows(axes, rows, chart.figure_scale, _limits(chart), across)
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
    axes.plot(point.figure, row, **_look(style, joined=False))
    left, at, right = axes.xaxis.get_transform().transform(
        [axes.get_xlim()[0], point.figure, axes.get_xlim()[1]]
    )
    end, offset, side = (
        (point.greatest, 7, "left") if at - left < right - at else (point.least, -7, "right")
    )
    text = three_digits(point.figure)
    axes.annotate(text, (end, row), (offset, 0), textcoords="offset points", ha=side, **IN_ROW)


def _curves(chart: Chart, styles: Styles) -> Figure:
    count = len(chart.panels)
    columns = min(count, MOST_ACROSS)
    rows = math.ceil(count / columns)
    figure = frames.tight_figure(rows * CURVE_HEIGHT + frames.AXIS_HEIGHT)
    limits = _limits(chart)
    titles = [panel.title for panel in chart.panels]
    # A line for each setting where they do not fit on one.
    titles = [
        each.replace(", ", "\n") if len(each) > TITLE_CHARACTERS // columns else each
        for each in titles
    ]
    for index, axes in enumerate(frames.panels(figure, titles, columns)):
        _draw_panel(axes, chart.panels[index], styles)
        axes.set_yscale(chart.figure_scale)
        axes.set_ylim(*limits)
        frames.mark_scale(axes.yaxis, chart.figure_scale, limits, most_ticks=10)
        axes.yaxis.grid(color=frames.GRID)
        _mark_places(axes, chart, characters=AXIS_CHARACTERS // columns)
        if index % columns:
            axes.tick_params(labelleft=False)
        else:
            axes.set_ylabel(frames.axis_title(chart.figure_title, chart.figure_scale, "\n"))
    return figure


def _draw_panel(axes: Axes, panel: Panel, styles: Styles) -> None:
    for each, points in panel.points.items():
        # A gap where a case has no figure: a line across it would claim one.
        known = {point.place: point.figure for point in points}
        figures = [known.get(place, math.nan) for place in panel.places]
        axes.plot(panel.places, figures, **_look(styles[each], joined=True))
        axes.vlines(list(known), *_whiskers(points), colors=styles[each].colour, linewidth=1)


def _mark_places(axes: Axes, chart: Chart, characters: int) -> None:
    if chart.place_scale == "symlog":
        axes.set_xscale("symlog", linthresh=list(chart.place_labels)[1], linscale=0.5)
    else:
        axes.set_xscale(chart.place_scale)
    frames.mark_places(axes, chart.place_labels, characters)
    frames.draw_marks(axes, chart.marks)
    axes.set_xlabel(frames.axis_title(chart.place_title, chart.place_scale))


def _whiskers(points: Sequence[Point]) -> tuple[list[float], list[float]]:
    return [point.least for point in points], [point.greatest for point in points]


def _limits(chart: Chart) -> tuple[float, float]:
    """The same for every panel."""
    least, greatest = min(p.least for p in chart.points), max(p.greatest for p in chart.points)
    return frames.limits_for(chart.figure_scale, least, greatest)


def _look(style: Style, joined: bool) -> dict[str, Any]:
    return {
        "color": style.colour,
        "marker": style.marker,
        "markersize": 8 if style.marker == "*" or (joined and style.broad) else 6,
        "markerfacecolor": "none" if style.hollow else style.colour,
        "markeredgewidth": 1.1 if style.hollow else 0.4,
        "linestyle": style.line if joined else "none",
        "linewidth": 2.6 if style.broad else 1.4,
        "zorder": 1.8 if style.hollow else 1.9 if style.broad else 2,
        "clip_on": False,
        "in_layout": False,
    }
