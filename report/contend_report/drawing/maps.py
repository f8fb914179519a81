"""Draws the charts of coloured tiles: heat maps, matrices and the map of winners."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize, to_rgb
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from ..charts.kinds import HeatMap, MatrixMap, Shaded, Tile, Win, WinnerMap
from .frames import BAND, WIDE, WIDTH, axis_title, cut, mark_scale, new_figure, panels, tight_figure
from .styles import Style, Styles

COLOURS = "viridis"  # its lightness rises evenly, so it needs no colour vision
NORMS: Mapping[str, type[Normalize]] = {"linear": Normalize, "log": LogNorm}
DARK_BELOW = 0.5  # of the colour scale, where white text reads better than black
MOST_NARROW_COLUMNS = 7  # with more, a narrow picture's cells are too small for their words
MOST_NARROW_WINNERS = 2  # the same, where the words are names
CHARACTERS_PER_INCH = 12  # in a winner's cell
TIE_STRENGTH = 0.3
IN_TILE: dict[str, Any] = {"ha": "center", "va": "center", "in_layout": False}

# Lengths are in inches.
TILE_HEIGHT = 0.4
PANEL_MARGIN = 0.9
WINNER_HEIGHT = 0.46
WINNERS_MARGIN = 0.85
LEAST_HEIGHT = 2.8  # the colour bar's title must fit
MATRIX_HEIGHT = 5.2


def draw_heat_map(chart: HeatMap) -> Figure:
    count, columns = len(chart.panels), len(chart.columns.labels)
    height = max(LEAST_HEIGHT, count * (len(chart.rows.labels) * TILE_HEIGHT + PANEL_MARGIN))
    figure = new_figure(height, WIDTH if columns <= MOST_NARROW_COLUMNS else WIDE)
    titles, norm = [title for title, _ in chart.panels], NORMS[chart.scale](*chart.limits)
    for (_, tiles), axes in zip(chart.panels, panels(figure, titles, 1), strict=True):
        image = _image(axes, norm, [[tile.figure for tile in line] for line in tiles])
        axes.set_aspect("auto")
        _label_sides(axes, chart)
        _rule(axes, chart, crowded=columns > MOST_NARROW_COLUMNS // 2)
        for row, line in enumerate(tiles):
            for column, tile in enumerate(line):
                _annotate(axes, column, row, tile, norm)
    _colour_bar(figure, image, chart.figure_title, chart)
    return figure


def draw_matrix(chart: MatrixMap) -> Figure:
    figure = new_figure(MATRIX_HEIGHT, WIDTH)
    axes = figure.add_subplot(xlabel="SM", ylabel="SM")
    image = _image(axes, NORMS[chart.scale](*chart.limits), chart.values)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    _colour_bar(figure, image, chart.title, chart)
    return figure


def draw_winner_map(chart: WinnerMap, styles: Styles) -> Figure:
    count, rows, columns = len(chart.panels), len(chart.rows.labels), len(chart.columns.labels)
    width = WIDTH if columns <= MOST_NARROW_WINNERS else WIDE
    room = int((width - WINNERS_MARGIN) / columns * CHARACTERS_PER_INCH)
    figure = tight_figure(count * (rows * WINNER_HEIGHT + WINNERS_MARGIN), width)
    for axes in panels(figure, list(chart.panels), 1):
        axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
        _label_sides(axes, chart)
        for win in chart.panels[axes.get_title()]:
            _draw_win(axes, win, styles[win.winner], room)
    return figure


def _image(axes: Axes, norm: Normalize, values: Sequence[Sequence[float | None]]) -> AxesImage:
    axes.spines[:].set_visible(False)
    return axes.imshow(np.array(values, float), cmap=COLOURS, norm=norm, interpolation="nearest")


def _label_sides(axes: Axes, chart: HeatMap | WinnerMap) -> None:
    for axis, heading in ((axes.xaxis, chart.columns), (axes.yaxis, chart.rows)):
        axis.set_label_text(cut(heading.title))
        axis.set_ticks(range(len(heading.labels)), map(cut, heading.labels))
    axes.tick_params(which="both", length=0)
    axes.spines[:].set_visible(False)


def _rule(axes: Axes, chart: HeatMap, crowded: bool) -> None:
    axes.tick_params(axis="x", labelsize=8.5 if crowded else 10)
    axes.set_xticks(np.arange(len(chart.columns.labels)) - 0.5, minor=True)
    axes.set_yticks(np.arange(len(chart.rows.labels)) - 0.5, minor=True)
    axes.set_axisbelow(False)
    axes.grid(which="minor", color=BAND, linewidth=1)


def _annotate(axes: Axes, column: int, row: int, tile: Tile, norm: Normalize) -> None:
    if not tile.text:
        return
    if tile.figure is None:
        axes.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, color=BAND, linewidth=0))
    ink = "white" if tile.figure is not None and norm(tile.figure) < DARK_BELOW else "black"
    size, style = (8, "italic") if tile.figure is None or tile.emulated else (9, "normal")
    text = tile.text + "\nemulated" * tile.emulated
    axes.text(column, row, text, color=ink, size=size, style=style, **IN_TILE)


def _draw_win(axes: Axes, win: Win, style: Style, room: int) -> None:
    strength = TIE_STRENGTH if win.tie else 1
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(style.colour))
    corner = win.column - 0.5, win.row - 0.5
    axes.add_patch(Rectangle(corner, 1, 1, facecolor=(red, green, blue), edgecolor="white", lw=2))
    ink = "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else "black"
    for text, shift, weight in ((win.winner.label, -0.17, "bold"), (win.remark, 0.2, "normal")):
        axes.text(
            win.column, win.row + shift, cut(text, room), c=ink, size=9, weight=weight, **IN_TILE
        )


def _colour_bar(figure: Figure, image: AxesImage, title: str, chart: Shaded) -> None:
    slimness = 6 * figure.get_figheight()  # keeps the bar's width the same at any height
    bar = figure.colorbar(image, ax=figure.axes, aspect=slimness, pad=0.02)
    bar.set_label(axis_title(title, chart.scale, "\n"))
    mark_scale(bar.ax.yaxis, chart.scale, chart.limits, most_ticks=8)
