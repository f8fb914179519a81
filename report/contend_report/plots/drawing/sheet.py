"""A picture that is filled from the top down. Lengths are in ems: heights of the usual text.

Everything is placed from the widths of its words. Matplotlib's own layout would draw it all twice.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.transforms import Affine2D

from ..chart import Chart, Point, Style
from .fonts import width_of, wrapped

MARGIN = 0.7
LINE = 1.35
SMALL = 0.88  # the size of notes and of figures
KEY = 3.4  # the room of a legend's marker
GAP = 1.2  # between panels
TICKS = 1.9  # the height of the labels under a panel


@dataclass(frozen=True)
class Paper:
    points: float  # the size of an em
    width: float
    dpi: int
    keep_numbers: bool = False  # whether a word that fits no line is broken only outside numbers


class Sheet:
    def __init__(self, paper: Paper) -> None:
        self.figure, self.width, self.em = Figure(dpi=paper.dpi), paper.width, paper.points
        self.wrapped = partial(wrapped, keep_numbers=paper.keep_numbers)
        self.top = MARGIN  # of the free space
        self._to_inches = Affine2D().scale(self.em / 72, -self.em / 72)
        self._ems = self._to_inches + self.figure.dpi_scale_trans
        self._boxes: dict[Axes, tuple[float, float, float, float]] = {}

    def text(self, left: float, top: float, line: str, size: float = 1, **look: Any) -> None:
        self.figure.text(left, top + size, line, size=size * self.em, transform=self._ems, **look)

    def write(self, paragraphs: Iterable[str], size: float = SMALL, bold: bool = False) -> None:
        room = (self.width - 2 * MARGIN) / size
        lines = [line for text in paragraphs for line in self.wrapped(text, room, bold)]
        for line in lines:
            self.text(MARGIN, self.top, line, size, weight="bold" if bold else "normal")
            self.top += LINE * size
        self.top += 0.3 if lines else 0

    def axis_title(self, title: str, left: float) -> None:
        """Under the panels, which start at `left`."""
        for line in self.wrapped(title, self.width - left - MARGIN):
            self.text((left + self.width - MARGIN) / 2, self.top, line, ha="center")
            self.top += LINE
        self.top += 0.4

    def legend(self, chart: Chart) -> None:
        if not (keys := _legend_keys(chart)):
            return
        room = self.width - 2 * MARGIN
        names = [self.wrapped(name, room - KEY) for name in keys]
        widest = max(width_of(line) for lines in names for line in lines)
        columns = max(1, int(room / (widest + KEY))) if max(map(len, names)) == 1 else 1
        legend = self.figure.legend(
            list(keys.values()),
            ["x"] * len(keys),
            loc="upper left",
            bbox_to_anchor=(MARGIN, self.top),
            bbox_transform=self._ems,
            ncols=columns,
        )
        # Set afterwards, since matplotlib may drop a name that starts with an underscore.
        for text, lines in zip(legend.get_texts(), names, strict=True):
            text.set_text("\n".join(lines))
        self.top += math.ceil(sum(map(len, names)) / columns) * (LINE + 0.1) + 0.4

    def axes(self, left: float, width: float, height: float) -> Axes:
        """At the top of the free space, which it does not yet take."""
        axes = self.figure.add_axes((0, 0, 1, 1))
        for axis in axes.xaxis, axes.yaxis:
            axis.set_label_coords(0, 0)  # or matplotlib measures every tick to place an empty label
        self._boxes[axes] = left, self.top + height, width, height
        return axes

    def panels(
        self, chart: Chart, left: float, height: float, most_across: int, gap: float = GAP
    ) -> Iterator[tuple[Axes, Sequence[Point], float, bool]]:
        """Each with its points, its width, and whether it is the first of its row."""
        panels = chart.panels
        titles, across = list(panels), min(len(panels), most_across)
        width = (self.width - left - 2 * MARGIN + gap) / across - gap
        for start in range(0, len(titles), across):
            row = {title: self.wrapped(title, width) for title in titles[start : start + across]}
            self.top += LINE * max(map(len, row.values())) + 0.3
            for index, (title, lines) in enumerate(row.items()):
                axes = self.axes(left + index * (width + gap), width, height)
                axes.set_title("\n".join(lines))
                yield axes, panels[title], width, index == 0
            self.top += height + TICKS

    def finished(self) -> Figure:
        across, down = self.width, self.top + MARGIN / 2
        self.figure.set_size_inches(across * self.em / 72, down * self.em / 72)
        self._to_inches.translate(0, self.figure.get_figheight())
        for axes, (left, bottom, width, height) in self._boxes.items():
            axes.set_position((left / across, 1 - bottom / down, width / across, height / down))
        return self.figure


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


def _legend_keys(chart: Chart) -> dict[str, Artist]:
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
