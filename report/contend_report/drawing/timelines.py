"""Draws a device's history, a panel per family."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..charts.kinds import Timeline, Track
from .frames import GRID, cut, new_figure, panels

COLUMNS = 3
PANEL_HEIGHT = 1.5  # inches
MOST_LABELS = 8
LEAST_RANGE = 0.1  # on each side of 1, so that noise does not look like a trend
SLOWER = Line2D([], [], color="#882255", marker="^", linestyle="none", label="a case got slower")
FASTER = Line2D([], [], color="#009E73", marker="v", linestyle="none", label="a case got faster")
DRIVER = Line2D([], [], color="#666666", linestyle=":", label="the driver changed")


def draw_timeline(chart: Timeline) -> Figure:
    count = len(chart.tracks)
    columns = min(count, COLUMNS)
    rows = math.ceil(count / columns)
    figure = new_figure(rows * PANEL_HEIGHT + 1.4)
    # Counted from the end, so that the newest run always has its label.
    ticks = range(len(chart.labels))[:: -math.ceil(len(chart.labels) / MOST_LABELS)]
    for index, axes in enumerate(panels(figure, [cut(t.title) for t in chart.tracks], columns)):
        _draw_track(axes, chart.tracks[index])
        for at in chart.new_drivers:
            axes.axvline(at - 0.5, color=DRIVER.get_color(), linestyle=DRIVER.get_linestyle())
        margin = 0.03 * len(chart.labels) + 0.2
        axes.set_xlim(-margin, len(chart.labels) - 1 + margin)
        axes.set_xticks(ticks, [cut(chart.labels[at]) for at in ticks], rotation=60, ha="right")
        axes.tick_params(labelbottom=index + columns >= count, labelsize="small")
    figure.legend(
        handles=[SLOWER, FASTER, DRIVER], loc="outside upper right", ncols=3, frameon=False
    )
    return figure


def _draw_track(axes: Axes, track: Track) -> None:
    levels = list(track.levels.values())
    axes.plot(list(track.levels), levels, color="black", linewidth=1, marker=".", markersize=3)
    least, most = min(1 - LEAST_RANGE, *levels), max(1 + LEAST_RANGE, *levels)
    offset = (most - least) * 0.12  # one run may have steps both ways
    for places, look, side in ((track.slower, SLOWER, 1), (track.faster, FASTER, -1)):
        heights = [track.levels[at] + side * offset for at in places]
        axes.plot(places, heights, color=look.get_color(), marker=look.get_marker(), linestyle="")
    axes.set_ylim(least - 2 * offset, most + 2 * offset)
    axes.yaxis.set_major_formatter("{x:g}×")
    axes.yaxis.grid(color=GRID)
