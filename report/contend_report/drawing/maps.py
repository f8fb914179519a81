"""Draws the charts that show a figure as a colour: heat maps and matrices."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from ..charts.detail_charts import MatrixMap
from ..charts.heat_maps import HeatMap, Tile
from ..charts.sweeps import Scale
from .frames import BAND, axis_title, label_map, mark_scale, new_figure

COLOURS = "viridis"  # its lightness rises evenly, so it needs no colour vision
DARK_BELOW = 0.5  # of the colour scale, where white text reads better than black
MOST_COLUMNS_ACROSS = 12  # of panels side by side; with more, a cell is too narrow for its words

# Lengths are in inches.
TILE_HEIGHT = 0.4
PANEL_MARGIN = 0.9
LEAST_HEIGHT = 2.8  # the colour bar's title must fit
MATRIX_HEIGHT = 8.2


def draw_heat_map(chart: HeatMap) -> Figure:
    count, columns = len(chart.panels), len(chart.columns.labels)
    across = min(count, 2) if 2 * columns <= MOST_COLUMNS_ACROSS else 1
    down = math.ceil(count / across)
    height = max(LEAST_HEIGHT, down * (len(chart.rows.labels) * TILE_HEIGHT + PANEL_MARGIN))
    figure = new_figure(height)
    norm = _norm(chart.scale, chart.limits)
    for index, (title, tiles) in enumerate(chart.panels):
        axes = figure.add_subplot(down, across, index + 1)
        image = _image(axes, [[tile.figure for tile in line] for line in tiles], norm)
        axes.set_aspect("auto")
        axes.set_title(title, fontsize="medium", wrap=True)
        _frame(axes, chart, crowded=columns * across > MOST_COLUMNS_ACROSS // 2)
        for row, line in enumerate(tiles):
            for column, tile in enumerate(line):
                _annotate(axes, column, row, tile, norm)
    _colour_bar(figure, image, chart.figure_title, chart.scale, chart.limits)
    return figure


def draw_matrix(chart: MatrixMap) -> Figure:
    figure = new_figure(MATRIX_HEIGHT)
    axes = figure.add_subplot(xlabel="SM", ylabel="SM")
    image = _image(axes, chart.values, _norm(chart.scale, chart.limits))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    _colour_bar(figure, image, chart.title, chart.scale, chart.limits)
    return figure


def _norm(scale: Scale, limits: tuple[float, float]) -> Normalize:
    return LogNorm(*limits) if scale == "log" else Normalize(*limits)


def _image(axes: Axes, values: Sequence[Sequence[float | None]], norm: Normalize) -> AxesImage:
    data = [[math.nan if value is None else value for value in line] for line in values]
    axes.spines[:].set_visible(False)
    return axes.imshow(data, cmap=COLOURS, norm=norm, interpolation="nearest")


def _frame(axes: Axes, chart: HeatMap, crowded: bool) -> None:
    label_map(axes, chart.rows, chart.columns)
    axes.tick_params(axis="x", labelsize=8.5 if crowded else 10)
    axes.set_xticks([column - 0.5 for column in range(len(chart.columns.labels))], minor=True)
    axes.set_yticks([row - 0.5 for row in range(len(chart.rows.labels))], minor=True)
    axes.set_axisbelow(False)
    axes.grid(which="minor", color=BAND, linewidth=1)


def _annotate(axes: Axes, column: int, row: int, tile: Tile, norm: Normalize) -> None:
    if not tile.text:
        return
    if tile.figure is None:
        axes.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, color=BAND, linewidth=0))
    dark = tile.figure is not None and norm(tile.figure) < DARK_BELOW
    plain = tile.figure is not None and not tile.emulated
    axes.text(
        column,
        row,
        tile.text + "\nemulated" * tile.emulated,
        color="white" if dark else "black",
        fontsize=9 if plain else 8,
        style="normal" if plain else "italic",
        ha="center",
        va="center",
        in_layout=False,
    )


def _colour_bar(
    figure: Figure, image: AxesImage, title: str, scale: Scale, limits: tuple[float, float]
) -> None:
    slimness = 6 * figure.get_figheight()  # keeps the bar's width the same at any height
    bar = figure.colorbar(image, ax=figure.axes, aspect=slimness, pad=0.02)
    bar.set_label(axis_title(title, scale, "\n"))
    mark_scale(bar.ax.yaxis, scale, limits, most_ticks=8)
