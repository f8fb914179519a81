"""How a series looks, in the chart and in its legend."""

from dataclasses import replace
from typing import Any

from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ..chart import Chart, Style


def line_look(style: Style, joined: bool) -> dict[str, Any]:
    return {
        "color": style.colour,
        "marker": style.marker,
        "markerfacecolor": "white" if style.hollow else style.colour,
        "linestyle": style.line if joined else "none",
        "linewidth": 2.6 if style.broad else 1.4,
        "zorder": 1.9 if style.broad else 2,
        "clip_on": False,
    }


def bar_look(style: Style, doubtful: bool = False) -> dict[str, Any]:
    hatch = "////" if doubtful or style.hollow else ""
    return {"facecolor": style.colour, "hatch": hatch, "edgecolor": "white", "linewidth": 0}


def legend_keys(chart: Chart) -> dict[str, Artist]:
    """One for each label, and then one for each variant."""
    keys: dict[str, Artist] = {}
    variants: dict[str, Artist] = {}
    for each in chart.series:
        style = replace(each.style, line="-") if each.variant else each.style
        line = Line2D([], [], **line_look(style, joined=chart.layout != "dots"))
        keys.setdefault(each.label, Patch(**bar_look(style)) if chart.layout == "bars" else line)
        if each.variant:
            plain = Style("#000000", line=each.style.line)
            variants[each.variant] = Line2D([], [], **line_look(plain, joined=True))
    return keys | variants
