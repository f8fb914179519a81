"""Draws one chart with matplotlib."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from ..charts.sweeps import Chart, Panel, Point, Scale, Series
from ..text import listing, three_digits
from .styles import Style

# Lengths are in inches.
WIDTH = 10.0
DPI = 100
AXIS_HEIGHT = 0.7  # the labels under and over a panel
CURVE_HEIGHT = 3.0
ROW_HEIGHT = 0.26
LANE_HEIGHT = 0.05  # each strategy has a lane in its row, so that equal figures stay visible
LEGEND_LINE = 0.215
LABEL_CHARACTERS = 44  # longer labels are cut, or they would squeeze out the data
MOST_TICKS = 12  # across the whole width
IN_ROW: dict[str, Any] = {"va": "center", "fontsize": "small", "in_layout": False}

BAND = "#EEEEEE"  # any lighter, and reducing the PNG to a palette merges it with white
GRID = "#DDDDDD"


def draw_chart(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    if chart.layout == "ladder":
        return _ladder(chart, styles)
    curves = chart.layout == "curves"
    figure = (_curves if curves else _dots)(chart, styles)
    handles = [Line2D([], [], **_look(styles[each], curves)) for each in chart.series]
    # The space keeps matplotlib from hiding a name that starts with an underscore.
    labels = [" " + cut(each.label) for each in chart.series]
    figure.legend(handles, labels, loc="outside right upper", frameon=False, handletextpad=0.3)
    return figure


def _figure(chart: Chart, height: float) -> Figure:
    height = max(height, LEGEND_LINE * len(chart.series) + 0.2)
    return Figure(figsize=(WIDTH, round(height, 1)), dpi=DPI, layout="constrained")


def _dots(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    (panel,) = chart.panels
    rows, lanes = len(panel.places), len(chart.series)
    figure = _figure(chart, rows * max(ROW_HEIGHT, LANE_HEIGHT * (lanes + 2)) + AXIS_HEIGHT)
    axes = figure.add_subplot()
    for lane, each in enumerate(chart.series):
        points, style = panel.points[each], styles[each]
        places = [point.place - 0.5 + (lane + 1.5) / (lanes + 2) for point in points]
        ends = [point.least for point in points], [point.greatest for point in points]
        axes.hlines(places, *ends, colors=style.colour, linewidth=1)
        axes.plot([point.figure for point in points], places, **_look(style, joined=False))
    label_rows(axes, chart.place_title, chart.place_labels.values())
    _frame_rows(axes, chart, rows)
    axes.set_xlabel(axis_title(chart.figure_title, chart.figure_scale))
    return figure


def _ladder(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    rows, count = len(chart.series), len(chart.panels)
    titles = [panel.title.replace(", ", "\n") for panel in chart.panels]
    title_lines = max(len(title.splitlines()) for title in titles)
    figure = _figure(chart, rows * ROW_HEIGHT + AXIS_HEIGHT + title_lines * LEGEND_LINE)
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
    axes.plot(point.figure, row, **_look(style, joined=False))
    left, at, right = axes.xaxis.get_transform().transform(
        [axes.get_xlim()[0], point.figure, axes.get_xlim()[1]]
    )
    end, offset, side = (
        (point.greatest, 7, "left") if at - left < right - at else (point.least, -7, "right")
    )
    text = three_digits(point.figure)
    axes.annotate(text, (end, row), (offset, 0), textcoords="offset points", ha=side, **IN_ROW)


def label_rows(axes: Axes, heading: str, labels: Iterable[str]) -> None:
    """The heading is one more tick label, so that the layout leaves room for it."""
    texts = [cut(text) for text in (heading, *labels)]
    axes.set_yticks([-0.5, *range(len(texts) - 1)], texts)
    axes.get_yticklabels()[0].set(weight="bold", verticalalignment="bottom")


def draw_bands(axes: Axes, rows: int) -> None:
    for row in range(0, rows, 2):
        axes.axhspan(row - 0.5, row + 0.5, color=BAND, linewidth=0, zorder=0)
    axes.set_ylim(rows - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def _frame_rows(axes: Axes, chart: Chart, rows: int) -> None:
    draw_bands(axes, rows)
    axes.set_xscale(chart.figure_scale)
    axes.set_xlim(*_figure_limits(chart))
    _mark_figures(axes.xaxis, chart, most_ticks=MOST_TICKS // len(chart.panels))


def _curves(chart: Chart, styles: Mapping[Series, Style]) -> Figure:
    count = len(chart.panels)
    columns = 2 if count == 4 else min(count, 3)
    rows = math.ceil(count / columns)
    figure = _figure(chart, rows * CURVE_HEIGHT + AXIS_HEIGHT)
    for index, panel in enumerate(chart.panels):
        axes = figure.add_subplot(rows, columns, index + 1)
        _draw_curves(axes, panel, styles)
        axes.set_title(_broken(panel.title, 84 // columns), fontsize="medium")
        axes.set_yscale(chart.figure_scale)
        axes.set_ylim(*_figure_limits(chart))
        _mark_figures(axes.yaxis, chart, most_ticks=10)
        _mark_places(axes, chart, characters=78 // columns)
        if index % columns:
            axes.tick_params(labelleft=False)
        else:
            axes.set_ylabel(axis_title(chart.figure_title, chart.figure_scale, "\n"))
    return figure


def _draw_curves(axes: Axes, panel: Panel, styles: Mapping[Series, Style]) -> None:
    for each, points in panel.points.items():
        # A gap where a case has no figure: a line across it would claim one.
        known = {point.place: point.figure for point in points}
        figures = [known.get(place, math.nan) for place in panel.places]
        axes.plot(panel.places, figures, **_look(styles[each], joined=True))
        ends = [point.least for point in points], [point.greatest for point in points]
        axes.vlines(list(known), *ends, colors=styles[each].colour, linewidth=1)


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
    axes.set_xlabel(axis_title(chart.place_title, chart.place_scale))


def _figure_limits(chart: Chart) -> tuple[float, float]:
    """The same for every panel."""
    points = [point for panel in chart.panels for some in panel.points.values() for point in some]
    least, greatest = min(p.least for p in points), max(p.greatest for p in points)
    return limits_for(chart.figure_scale, least, greatest)


def limits_for(scale: Scale, least: float, greatest: float) -> tuple[float, float]:
    """A linear axis starts at zero, so that no gap is exaggerated."""
    if scale == "linear":
        return 0, greatest * 1.06 or 1
    margin = (greatest / least) ** 0.05
    return least / margin, greatest * margin


def _mark_figures(axis: Axis, chart: Chart, most_ticks: int) -> None:
    mark_scale(axis, chart.figure_scale, _figure_limits(chart), most_ticks)
    axis.grid(color=GRID)


def mark_scale(axis: Axis, scale: Scale, limits: tuple[float, float], most_ticks: int) -> None:
    least, greatest = limits
    if scale == "linear":
        axis.set_major_locator(MaxNLocator(min(8, most_ticks), steps=[1, 2, 5, 10]))
    else:
        decades = range(math.floor(math.log10(least)), math.ceil(math.log10(greatest)) + 1)
        for steps in ((1, 2, 5), (1, 3), (1,)):
            marks = (step * 10.0**decade for decade in decades for step in steps)
            ticks = [mark for mark in marks if least <= mark <= greatest]
            if len(ticks) <= most_ticks:
                break
        axis.set_major_locator(FixedLocator(ticks[:: math.ceil(len(ticks) / most_ticks)]))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.9g}"))


def axis_title(title: str, scale: Scale, separator: str = " ") -> str:
    remark = {"linear": "", "log": "(log scale)", "symlog": "(log scale, with 0 added)"}[scale]
    return listing([cut(title), remark], separator)


def _broken(settings: str, characters: int) -> str:
    """A line for each setting where they do not fit on one."""
    return settings if len(settings) <= characters else settings.replace(", ", "\n")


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


def cut(label: str) -> str:
    """Keeps both ends, since names tend to differ at one of them and marks come last."""
    half = LABEL_CHARACTERS // 2
    return label if len(label) <= LABEL_CHARACTERS else f"{label[: half - 1]}…{label[-half:]}"
