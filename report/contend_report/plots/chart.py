"""A chart as figures and plain text, ready for any format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..grouping import grouped

Scale = Literal["linear", "log", "symlog"]
# Curves run along a numeric axis, and a timeline is curves with a scale for each panel. Dots, bars
# and boxes lie in rows. A heat map colours its tiles by figure, and a map of winners by series.
Layout = Literal["curves", "timeline", "dots", "bars", "boxes", "heat", "winners"]

LOG_SPAN = 20  # greatest over least, beyond which a linear axis would hide the small values
SEPARATOR = " · "  # between the parts of a label; not a comma, which numbers contain


@dataclass(frozen=True)
class Style:
    colour: str
    marker: str | int = ""
    line: str = "-"
    hollow: bool = False
    broad: bool = False  # so that it shows from under the curves that only match it


@dataclass(frozen=True)
class Series:
    label: str  # for the legend; empty where the rows' labels say it all
    style: Style
    variant: str = ""  # what its kind of line stands for, if series share a label


@dataclass(frozen=True, slots=True)
class Point:
    series: Series
    label: str  # of its row, or of its place along a curve
    values: tuple[float, ...] = ()  # rising: the figure, within any quartiles and whiskers
    text: str = ""  # shown beside it, or in its place if it has no values
    place: float = 0  # along a curve
    panel: str = ""  # the title
    group: str = ""  # the heading above its row
    column: str = ""  # the label, in a map
    doubtful: bool = False  # it is drawn hollow, hatched, pale or in italics

    @property
    def figure(self) -> float:
        return self.values[len(self.values) // 2]


@dataclass(frozen=True)
class Axis:
    title: str = ""
    scale: Scale | None = None  # by default it follows from the values
    marks: Mapping[float, str] = field(default_factory=dict)  # labelled lines across the chart


@dataclass(frozen=True)
class Chart:
    """Series, panels, rows and columns are in the order in which the points first name them."""

    title: str
    caption: str
    notes: Sequence[str]
    layout: Layout
    points: Sequence[Point]
    figures: Axis  # bars on a logarithmic scale are ratios, and start at 1
    places: Axis = Axis()  # or rows
    columns: Axis = Axis()

    @property
    def series(self) -> list[Series]:
        """Those that have a label and a figure."""
        drawn = {point.series for point in self.points if point.values and point.series.label}
        return [each for each in dict.fromkeys(p.series for p in self.points) if each in drawn]

    @property
    def panels(self) -> dict[str, list[Point]]:
        return grouped((point.panel, point) for point in self.points)

    @property
    def figure_scale(self) -> Scale:
        automatic = scale_for([point.figure for point in self.points if point.values], "linear")
        return self.figures.scale or ("linear" if self.layout == "bars" else automatic)

    @property
    def place_scale(self) -> Scale:
        return self.places.scale or scale_for([point.place for point in self.points])


def scale_for(values: Sequence[float], with_zero: Scale = "symlog") -> Scale:
    positive = [value for value in values if value > 0]
    if not positive or min(values) < 0 or max(positive) < LOG_SPAN * min(positive):
        return "linear"
    return "log" if len(positive) == len(values) else with_zero
