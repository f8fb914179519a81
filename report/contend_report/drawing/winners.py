"""Draws the map of which strategy wins where."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..charts.sweeps import Series
from ..charts.winners import Win, WinnerMap
from .frames import DPI, WIDTH, cut
from .styles import Style

TILE_HEIGHT = 0.46  # inches
PANEL_MARGIN = 0.85
MOST_COLUMNS_ACROSS = 4  # of panels side by side
TIE_STRENGTH = 0.3


def draw_winner_map(chart: WinnerMap, styles: Mapping[Series, Style]) -> Figure:
    count, rows, columns = len(chart.panels), len(chart.row_labels), len(chart.column_labels)
    across = count if count * columns <= MOST_COLUMNS_ACROSS else 1
    height = count // across * (rows * TILE_HEIGHT + PANEL_MARGIN)
    figure = Figure(figsize=(WIDTH, round(height, 1)), dpi=DPI, layout="constrained")
    for index, (title, wins) in enumerate(chart.panels.items()):
        axes = figure.add_subplot(count // across, across, index + 1)
        axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
        axes.set(xlabel=cut(chart.column_title), ylabel=cut(chart.row_title))
        axes.set_title(title, fontsize="medium")
        axes.set_xticks(range(columns), map(cut, chart.column_labels))
        axes.set_yticks(range(rows), map(cut, chart.row_labels))
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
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
