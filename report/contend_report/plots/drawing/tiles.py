"""Draws heat maps and maps of winners."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize, to_rgb

from ..chart import Chart, Point
from . import scales
from .fonts import cut, width_of
from .sheet import MARGIN, SMALL, TICKS, Sheet

COLOURS = "viridis"  # its lightness rises evenly, so it needs no colour vision
NO_FIGURE = (0.9, 0.9, 0.9)
TIE_STRENGTH = 0.3
TILE_HEIGHT = 3
MOST_LABELS = 40  # a matrix with more has a label at every 20th
TILE_WIDTHS = {"heat": 5.5, "winners": 16}  # at the least, if there is room


def width_needed(chart: Chart) -> float:
    columns = len({point.column for point in chart.points if point.text})
    return 7 + columns * TILE_WIDTHS.get(chart.layout, 0)


def draw_tiles(sheet: Sheet, chart: Chart) -> None:
    rows = {label: at for at, label in enumerate(dict.fromkeys(p.label for p in chart.points))}
    columns = {label: at for at, label in enumerate(dict.fromkeys(p.column for p in chart.points))}
    worded = any(point.text for point in chart.points)
    left = MARGIN + 1 + min(max(map(width_of, rows)), sheet.width / 4)
    height = len(rows) * TILE_HEIGHT if worded else sheet.width - left - 2 * MARGIN
    shades = _shades(chart, from_zero=worded) if chart.layout == "heat" else None
    sheet.write([chart.places.title], bold=True)
    for axes, points, width, _ in sheet.panels(chart, left, height, 1):
        image, room = np.ones((len(rows), len(columns), 3)), width / len(columns) / SMALL
        shaded = [point for point in points if point.values]
        if shades:
            at = [rows[p.label] for p in shaded], [columns[p.column] for p in shaded]
            image[at] = shades.to_rgba(np.array([point.figure for point in shaded]))[:, :3]
        for point in (point for point in points if point.text):
            row, column = rows[point.label], columns[point.column]
            if not point.values:
                image[row, column] = NO_FIGURE if shades else _winners_colour(point)
            _write(axes, point, (column, row), image[row, column], room - 0.5)
        axes.imshow(image, aspect="auto", interpolation="nearest")
        scales.set_ticks(axes.xaxis, _ticks(list(columns), room))
        scales.set_ticks(axes.yaxis, _ticks(list(rows), left / SMALL))
        axes.tick_params(length=0, labelsize=SMALL * sheet.em)
        axes.spines[:].set_visible(False)
        if worded:
            axes.hlines(np.arange(len(rows)) + 0.5, *axes.get_xlim(), colors="white", lw=2)
            axes.vlines(np.arange(len(columns)) + 0.5, *axes.get_ylim(), colors="white", lw=2)
    sheet.axis_title(chart.columns.title, left)
    if shades:
        _draw_colour_bar(sheet, chart, shades, left)


def _ticks(labels: list[str], room: float) -> dict[float, str]:
    step = 20 if len(labels) > MOST_LABELS else 1
    return {at: cut(labels[at], step * room) for at in range(0, len(labels), step)}


def _shades(chart: Chart, from_zero: bool) -> ScalarMappable:
    """Linear colours may start at zero, so that noise does not look like a pattern."""
    figures = [point.figure for point in chart.points if point.values]
    least, most = min(figures), max(figures)
    if chart.figure_scale == "log":
        return ScalarMappable(LogNorm(least, most), COLOURS)
    least = 0 if from_zero or least == most else least
    return ScalarMappable(Normalize(least, most or 1), COLOURS)


def _winners_colour(point: Point) -> list[float]:
    strength = TIE_STRENGTH if point.doubtful else 1
    return [1 - strength * (1 - part) for part in to_rgb(point.series.style.colour)]


def _write(axes: Axes, point: Point, at: tuple[int, int], colour: Any, room: float) -> None:
    ink = "white" if np.dot(colour, (0.3, 0.59, 0.11)) < 0.5 else "black"
    look: dict[str, Any] = {"color": ink, "size": "small", "ha": "center", "va": "center"}
    if winner := point.series.label:
        axes.text(at[0], at[1] - 0.19, cut(winner, room / 1.15), weight="bold", **look)
        axes.text(at[0], at[1] + 0.21, cut(point.text, room), **look)
    else:
        italic = point.doubtful or not point.values
        axes.text(*at, point.text, style="italic" if italic else "normal", **look)


def _draw_colour_bar(sheet: Sheet, chart: Chart, shades: ScalarMappable, left: float) -> None:
    width = sheet.width - left - 2 * MARGIN
    bar = sheet.figure.colorbar(shades, cax=sheet.axes(left, width, 0.8), orientation="horizontal")
    ticks = scales.ticks_across(chart.figure_scale, shades.get_clim(), width)
    scales.set_ticks(bar.ax.xaxis, ticks)
    sheet.top += 0.8 + TICKS
    sheet.axis_title(scales.axis_title(chart.figures.title, chart.figure_scale), left)
