"""Draws distributions, a box a case."""

from matplotlib.figure import Figure

from ..charts.detail_charts import Strips
from ..stats import five_numbers
from .frames import (
    AXIS_HEIGHT,
    DPI,
    GRID,
    MOST_TICKS,
    ROW_HEIGHT,
    WIDTH,
    axis_title,
    draw_bands,
    label_rows,
    limits_for,
    mark_scale,
)

BOX_COLOUR = "#56B4E9"
BOX_HEIGHT = 0.6  # of a row


def draw_strips(chart: Strips) -> Figure:
    rows = len(chart.labels)
    height = round(rows * ROW_HEIGHT + AXIS_HEIGHT, 1)
    figure = Figure(figsize=(WIDTH, height), dpi=DPI, layout="constrained")
    axes = figure.add_subplot()
    for row, values in enumerate(chart.values):
        least, lower, middle, upper, most = five_numbers(values)
        axes.plot([least, most], [row, row], color="black", linewidth=0.8, marker="|")
        axes.barh(row, upper - lower, BOX_HEIGHT, lower, color=BOX_COLOUR, zorder=3)
        axes.vlines(middle, row - BOX_HEIGHT / 2, row + BOX_HEIGHT / 2, colors="black", zorder=4)
    limits = limits_for(chart.scale, min(map(min, chart.values)), max(map(max, chart.values)))
    label_rows(axes, chart.label_title, chart.labels)
    draw_bands(axes, rows)
    axes.set_xscale(chart.scale)
    axes.set_xlim(*limits)
    mark_scale(axes.xaxis, chart.scale, limits, MOST_TICKS)
    axes.xaxis.grid(color=GRID)
    axes.set_xlabel(axis_title(chart.title, chart.scale))
    return figure
