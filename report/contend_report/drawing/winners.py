"""Draws the map of which strategy wins where."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..charts.sweeps import Series
from ..charts.winners import Win, WinnerMap
from .frames import cut, label_map, new_figure
from .styles import Style

TILE_HEIGHT = 0.46  # inches
PANEL_MARGIN = 0.85
MOST_COLUMNS_ACROSS = 4  # of panels side by side
TIE_STRENGTH = 0.3


def draw_winner_map(chart: WinnerMap, styles: Mapping[Series, Style]) -> Figure:
    count, rows, columns = len(chart.panels), len(chart.rows.labels), len(chart.columns.labels)
    across = count if count * columns <= MOST_COLUMNS_ACROSS else 1
    height = count // across * (rows * TILE_HEIGHT + PANEL_MARGIN)
    figure = new_figure(height)
    for index, (title, wins) in enumerate(chart.panels.items()):
        axes = figure.add_subplot(count // across, across, index + 1)
        axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
        axes.set_title(title, fontsize="medium")
        label_map(axes, chart.rows, chart.columns)
        for win in wins:
            _draw_tile(axes, win, styles[win.winner])
    return figure


def _draw_tile(axes: Axes, win: Win, style: Style) -> None:
    strength = TIE_STRENGTH if win.tie else 1
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(style.colour))
    corner = win.column - 0.5, win.row - 0.5
    axes.add_patch(Rectangle(corner, 1, 1, facecolor=(red, green, blue), edgecolor="white", lw=2))
    ink = "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else "black"
    for text, shift, weight in ((win.winner.label, -0.17, "bold"), (win.remark, 0.2, "normal")):
        place = win.column, win.row + shift
        axes.text(
            *place,
            cut(text),
            c=ink,
            size=9,
            weight=weight,
            ha="center",
            va="center",
            in_layout=False,
        )
