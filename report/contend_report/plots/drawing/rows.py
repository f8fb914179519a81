"""Draws dots, bars and boxes, which lie in labelled rows."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ...grouping import grouped
from ..chart import Chart, Point
from . import scales
from .fonts import width_of
from .sheet import LINE, MARGIN, SMALL, Sheet, bar_look, line_look

Placed = Sequence[tuple[Point, float]]  # each point with its height, in rows from the top

BAND = "#EEEEEE"  # any lighter, and reducing a PNG to a palette merges it with white
OVER_LINES = {"facecolor": "white", "linewidth": 0, "pad": 0.2}
LABEL_SHARE = 0.44  # of the sheet's width, at most
BAR_LANE, DOT_LANE = 1.05, 0.36  # each series has a lane, so that equal figures stay visible


def draw_rows(sheet: Sheet, chart: Chart) -> None:
    bars, scale, series = chart.layout == "bars", chart.figure_scale, chart.series
    rows = _rows(chart)
    labels = [sheet.wrapped(label, LABEL_SHARE * sheet.width) for _, label in rows]
    left = 2 * MARGIN + max((width_of(line) for lines in labels for line in lines), default=0)
    lane, lanes = BAR_LANE if bars else DOT_LANE, max(len(series), 1)
    pitch = max(lanes * lane, 1.2 * max(1, *map(len, labels))) + (0.7 if series else 0.4)
    shifts = {each: (at + 0.5 - lanes / 2) * lane / pitch for at, each in enumerate(series)}
    sheet.legend(chart)
    sheet.write([chart.places.title], bold=True)
    for axes, points, width, first in sheet.panels(chart, left, len(rows) * pitch, 2):
        limits = _bar_limits(chart, width) if bars else scales.limits_of(chart.points, scale)
        axes.set(xscale=scale, xlim=limits, ylim=(len(rows) - 0.5, -0.5), yticks=[])
        scales.set_ticks(axes.xaxis, scales.ticks_across(scale, limits, width))
        for (group, label), row in rows.items() if first else ():
            if label:
                _write_in_row(axes, -0.5 / width, row, "\n".join(labels[row]), ha="right")
            else:
                share = (MARGIN - left) / width
                _write_in_row(axes, share, row, group, weight="bold", bbox=OVER_LINES)
        placed = [(p, rows[p.group, p.label] + shifts.get(p.series, 0)) for p in points]
        for point, at in (each for each in placed if each[0].text and not each[0].values):
            _write_in_row(axes, 0.3 / width, at, point.text, style="italic", size="small")
        placed = [(point, at) for point, at in placed if point.values]
        if bars:
            _draw_bars(axes, placed, 0.92 * lane / pitch, 1 if scale == "log" else 0)
        else:
            _draw_bands(axes, len(rows), pitch * sheet.em)
            (_draw_boxes if chart.layout == "boxes" else _draw_dots)(axes, placed)
        scales.draw_marks(axes, chart.figures.marks)
    sheet.axis_title(scales.axis_title(chart.figures.title, scale), min(left, sheet.width / 4))


def _rows(chart: Chart) -> dict[tuple[str, str], int]:
    """By group and label. A group's heading takes a row that has no label."""
    rows: dict[tuple[str, str], int] = {}
    for point in chart.points:
        for label in ("", point.label) if point.group else (point.label,):
            rows.setdefault((point.group, label), len(rows))
    return rows


def _write_in_row(axes: Axes, share: float, at: float, text: str, **look: Any) -> None:
    axes.text(share, at, text, transform=axes.get_yaxis_transform(), va="center", **look)


def _draw_bands(axes: Axes, rows: int, points: float) -> None:
    lines = [[(0, at), (1, at)] for at in range(0, rows, 2)]
    bands = LineCollection(lines, transform=axes.get_yaxis_transform(), color=BAND, lw=points)
    axes.add_collection(bands, autolim=False).set_zorder(0)
    axes.xaxis.grid()


def _bar_limits(chart: Chart, width: float) -> scales.Limits:
    """With room for the text after each bar."""
    ratios = chart.figure_scale == "log"
    ends = {p: [math.log(v) if ratios else v for v in p.values] for p in chart.points if p.values}
    least = 1.05 * min(0, *(values[0] for values in ends.values()))
    needs = (
        (max(values[-1], 0) - least) / max(0.3, 1 - (SMALL * width_of(p.text) + LINE / 2) / width)
        for p, values in ends.items()
    )
    most = max(least + (max(needs) or 1), *(1.02 * mark for mark in chart.figures.marks), 0)
    return (math.exp(least), math.exp(most)) if ratios else (least, most)


def _draw_bars(axes: Axes, placed: Placed, height: float, start: float) -> None:
    axes.spines["left"].set_position(("data", start))
    for point, at in placed:
        look = bar_look(point.series.style, point.doubtful)
        axes.barh(at, point.figure - start, height, start, **look)
        _write_beside(axes, point.text, (max(point.values[-1], start), at), 3, bbox=OVER_LINES)
    _draw_whiskers(axes, placed, "#999999")


def _draw_dots(axes: Axes, placed: Placed) -> None:
    for series, some in grouped((point.series, (point, at)) for point, at in placed).items():
        look = line_look(series.style, joined=False)
        axes.plot([point.figure for point, _ in some], [at for _, at in some], **look)
        _draw_whiskers(axes, some, series.style.colour)
    for point, at in (each for each in placed if each[0].text):
        # The figure goes on the side that has more room.
        left, right, dot = axes.xaxis.get_transform().transform([*axes.get_xlim(), point.figure])
        end, offset = (-1, 7) if dot - left < right - dot else (0, -7)
        _write_beside(axes, point.text, (point.values[end], at), offset)


def _draw_boxes(axes: Axes, placed: Placed) -> None:
    for point, at in placed:
        least, lower, middle, upper, most = point.values
        axes.plot([least, most], [at, at], color="black", linewidth=0.8, marker="|")
        axes.barh(at, upper - lower, 0.6, lower, color=point.series.style.colour, zorder=3)
        axes.vlines(middle, at - 0.3, at + 0.3, colors="black", zorder=4)


def _draw_whiskers(axes: Axes, placed: Placed, colour: str) -> None:
    lines = [[(point.values[0], at), (point.values[-1], at)] for point, at in placed]
    axes.add_collection(LineCollection(lines, colors=colour, linewidths=1, zorder=1.7), False)


def _write_beside(axes: Axes, text: str, end: tuple[float, float], gap: float, **look: Any) -> None:
    look |= {"ha": "left" if gap > 0 else "right", "va": "center_baseline", "size": "small"}
    axes.annotate(text, end, (gap, 0), textcoords="offset points", **look)
