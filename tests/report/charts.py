"""Readers of charts, and of how they are drawn."""

from matplotlib.backends.backend_agg import FigureCanvasAgg

from contend_report.plots.albums import Plot
from contend_report.plots.drawing.pictures import drawn
from result_files import blocks


def points(chart, series):
    """Those of a series that are drawn, by its label."""
    return [each for each in chart.points if each.series.label == series and each.values]


def panels(chart):
    """The chart's drawing, as matplotlib's axes."""
    with drawn([chart]) as figure:
        FigureCanvasAgg(figure).draw()
    return figure.axes


def steps(history, direction):
    """The runs at which the history's chart marks a case as slower, or as faster."""
    (plot,) = blocks(Plot, history)
    return [point.place for point in points(plot.charts[0], f"a case got {direction}")]


def levels(history):
    (plot,) = blocks(Plot, history)
    return [point.figure for point in points(plot.charts[0], "")]
