"""Draws the front page's charts, which must be readable at the width of a phone."""

import math
from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from ..charts.kinds import Bar, Bars, Curves, Look
from . import frames

DPI = 160
COLOURS: Mapping[Look, str] = {
    "advised": "#D55E00",
    "vendor": "#0072B2",
    "plain": "#333333",
    "other": "#009E73",
    "bound": "#8C8C8C",
}
OTHER_COLOURS = (COLOURS["other"], "#CC79A7", "#332288")  # curves need one each
MARKERS = ("o", "s", "^", "D", "v", "P")
TEXT_POINTS = 10
BAR_SHARE = 0.72  # of a row

# Lengths are in inches.
WIDTH = 4.8
MARGIN = 0.07
ROW_HEIGHT = 0.205
CURVES_HEIGHT = 2.15
LEFT_OF_CURVES = 0.78
BELOW_CURVES = 0.48
TICK_CHARACTERS = 42  # across a chart of curves


def draw_bars(chart: Bars) -> Figure:
    """Every bar has its name and its figure beside it, so there is no legend and no scale."""
    rows: list[str | Bar] = []
    for heading, bars in chart.groups.items():
        rows += [heading] * bool(heading) + list(bars)
    bars = [row for row in rows if isinstance(row, Bar)]
    height = (len(rows) + 1.7) * ROW_HEIGHT
    figure = Figure(figsize=(WIDTH, height), dpi=DPI)
    left = 2 * MARGIN + max(_inches(frames.cut(bar.label)) for bar in bars)
    # One axes in inches and rows holds everything.
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(len(rows) + 0.9, -0.8))
    axes.set_axis_off()

    def length(value: float) -> float:
        return math.log(value) if chart.ratios else value

    least = min(0, *(length(bar.value) for bar in bars))
    scale = min(
        (WIDTH - left - 2 * MARGIN - _inches(bar.text))
        / (max(length(bar.value), 0) - least or 1e-9)
        for bar in bars
    )
    scale = scale if any(length(bar.value) for bar in bars) else 0
    origin = left - least * scale
    for at, row in enumerate(rows):
        if isinstance(row, str):
            _write(axes, MARGIN, at + 0.05, row, weight="bold")
            continue
        end = origin + length(row.value) * scale
        axes.barh(at, end - origin, BAR_SHARE, origin, color=COLOURS[row.look])
        axes.vlines(origin, at - 0.5, at + 0.5, colors="black", linewidth=0.7)
        _write(axes, left - MARGIN, at, frames.cut(row.label), align="right")
        _write(axes, max(end, origin) + MARGIN / 2, at, row.text)
    scale_title = frames.axis_title(
        chart.figure_title, "log" if chart.ratios else "linear", room=64
    )
    axes.text(WIDTH - MARGIN, len(rows) + 0.25, scale_title, size=9, ha="right", va="center")
    return figure


def draw_curves(chart: Curves) -> Figure:
    widest = max(_inches(curve.label) for curve in chart.curves)
    columns = 2 if 2 * (widest + 0.55) < WIDTH else 1
    legend = math.ceil(len(chart.curves) / columns) * ROW_HEIGHT + 0.15
    height = legend + CURVES_HEIGHT + BELOW_CURVES
    figure = Figure(figsize=(WIDTH, height), dpi=DPI)
    corner = LEFT_OF_CURVES / WIDTH, BELOW_CURVES / height
    axes = figure.add_axes((*corner, 0.97 - corner[0], CURVES_HEIGHT / height), xscale="log")
    others = iter(OTHER_COLOURS)
    for curve, marker in zip(chart.curves, MARKERS, strict=False):
        colour = COLOURS[curve.look]
        # A gap where a case has no figure: a line across it would claim one.
        figures = [curve.points.get(place, math.nan) for place in chart.place_labels]
        axes.plot(
            list(chart.place_labels),
            figures,
            label=frames.cut(curve.label),
            color=next(others, colour) if curve.look == "other" else colour,
            marker="" if curve.look == "bound" else marker,
            markersize=5,
            linestyle="--" if curve.look == "bound" else "-",
            linewidth=2.4 if curve.look == "advised" else 1.4,
            zorder=3 if curve.look == "advised" else 2,
        )
    figures = [each for curve in chart.curves for each in curve.points.values()]
    limits = frames.limits_for(chart.figure_scale, min(figures), max(figures))
    axes.set(yscale=chart.figure_scale, ylim=limits)
    frames.mark_scale(axes.yaxis, chart.figure_scale, limits, most_ticks=6)
    frames.mark_places(axes, chart.place_labels, TICK_CHARACTERS)
    frames.draw_marks(axes, chart.marks)
    axes.yaxis.grid(color=frames.GRID)
    axes.set_xlabel(frames.axis_title(chart.place_title, "log"))
    axes.set_ylabel(chart.figure_title, size=9)
    figure.legend(loc="upper left", ncols=columns, frameon=False, labelspacing=0.3, borderpad=0.1)
    return figure


def _write(
    axes: Axes, x: float, row: float, text: str, align: str = "left", weight: str = "normal"
) -> None:
    axes.text(x, row, text, size=TEXT_POINTS, ha=align, va="center_baseline", weight=weight)


def _inches(text: str) -> float:
    font = FontProperties(size=TEXT_POINTS)
    return 1.03 * text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 72
