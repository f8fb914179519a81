"""Draws distributions, a box per case."""

import numpy as np
from matplotlib.figure import Figure

from ..charts.kinds import Strips
from . import frames

BOX_COLOUR = "#56B4E9"
BOX_HEIGHT = 0.6  # of a row


def draw_strips(chart: Strips) -> Figure:
    rows = len(chart.labels)
    figure = frames.tight_figure(rows * frames.ROW_HEIGHT + frames.AXIS_HEIGHT)
    axes = figure.add_subplot()
    for row, values in enumerate(chart.values):
        least, lower, middle, upper, most = np.quantile(values, [0, 0.25, 0.5, 0.75, 1])
        axes.plot([least, most], [row, row], color="black", linewidth=0.8, marker="|")
        axes.barh(row, upper - lower, BOX_HEIGHT, lower, color=BOX_COLOUR, zorder=3)
        axes.vlines(middle, row - BOX_HEIGHT / 2, row + BOX_HEIGHT / 2, colors="black", zorder=4)
    least, most = min(map(min, chart.values)), max(map(max, chart.values))
    frames.label_rows(axes, chart.label_title, chart.labels)
    frames.frame_rows(axes, rows, chart.scale, frames.limits_for(chart.scale, least, most))
    axes.set_xlabel(frames.axis_title(chart.title, chart.scale))
    return figure
