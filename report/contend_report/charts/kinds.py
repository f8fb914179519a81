"""What each kind of chart holds: all that `drawing` needs to know of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..model import Family, Role
from ..tables.pivots import Heading

Scale = Literal["linear", "log", "symlog"]
# Curves run along an axis. Dots have a row per input. A ladder has a row per strategy.
# Bars are laid out as dots are, and show shares of the speed of only streaming the data.
Layout = Literal["curves", "dots", "ladder", "bars"]
# What a bar or curve of the front page is: the recommended strategy, the vendor's library, the
# plain atomic, any other strategy, or a bound that does not do the job.
Look = Literal["advised", "vendor", "plain", "other", "bound"]


@dataclass(frozen=True)
class Captioned:
    """The words around every kind of chart."""

    title: str
    caption: str
    notes: Sequence[str]


@dataclass(frozen=True)
class Point:
    place: float  # the value of the axis that a curve runs along, or the row of a dot
    figure: float
    least: float
    greatest: float


@dataclass(frozen=True)
class Series:
    strategy: str
    role: Role
    label: str
    tuned: bool
    gpu: int | None = None  # where a series is a GPU and not a strategy, its number

    @classmethod
    def of(cls, family: Family, strategy: str, role: Role = Role.COMPETITOR) -> "Series":
        label = family.label(strategy, role)
        return cls(strategy, role, label, family.is_tuned(strategy))

    @classmethod
    def of_gpu(cls, name: str, number: int) -> "Series":
        return cls(name, Role.COMPETITOR, name, tuned=False, gpu=number)


@dataclass(frozen=True)
class Panel:
    title: str
    places: Sequence[float]
    points: Mapping[Series, Sequence[Point]]
    gaps: Mapping[Series, str] = field(default_factory=dict)  # in a ladder, why there is no point


@dataclass(frozen=True)
class Chart(Captioned):
    """One sweep."""

    series: Sequence[Series]
    panels: Sequence[Panel]
    layout: Layout
    place_title: str
    place_labels: Mapping[float, str]
    figure_title: str
    place_scale: Scale = "linear"
    figure_scale: Scale = "linear"
    marks: Mapping[float, str] = field(default_factory=dict)  # labels of vertical lines, by place
    headings: Sequence[float] = ()  # the rows of dots that only head the rows below them

    @property
    def points(self) -> list[Point]:
        return [point for panel in self.panels for some in panel.points.values() for point in some]


@dataclass(frozen=True)
class Tile:
    figure: float | None = None
    text: str = ""
    emulated: bool = False


@dataclass(frozen=True)
class HeatMap(Captioned):
    panels: Sequence[tuple[str, Sequence[Sequence[Tile]]]]  # each with its title
    rows: Heading
    columns: Heading
    figure_title: str
    scale: Scale
    limits: tuple[float, float]  # of the colours, in every panel


@dataclass(frozen=True)
class MatrixMap(Captioned):
    values: Sequence[Sequence[float | None]]
    scale: Scale
    limits: tuple[float, float]


@dataclass(frozen=True)
class Strips(Captioned):
    """Distributions, a row per case."""

    label_title: str
    labels: Sequence[str]
    values: Sequence[Sequence[float]]
    scale: Scale


@dataclass(frozen=True)
class Win:
    row: int
    column: int
    winner: Series
    runner_up: str
    tie: bool
    remark: str


@dataclass(frozen=True)
class WinnerMap(Captioned):
    panels: Mapping[str, Sequence[Win]]  # by title
    rows: Heading
    columns: Heading

    @property
    def series(self) -> list[Series]:
        return list(dict.fromkeys(win.winner for wins in self.panels.values() for win in wins))


@dataclass(frozen=True)
class Track:
    """One family. Runs are given by their index."""

    title: str
    levels: Mapping[int, float]
    slower: Sequence[int]  # where a case steps up
    faster: Sequence[int]


@dataclass(frozen=True)
class Timeline(Captioned):
    labels: Sequence[str]  # one per run
    new_drivers: Sequence[int]
    tracks: Sequence[Track]


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    text: str
    look: Look


@dataclass(frozen=True)
class Bars(Captioned):
    groups: Mapping[str, Sequence[Bar]]  # by heading, which may be empty
    figure_title: str
    ratios: bool = False  # bars then start at 1, on a logarithmic scale


@dataclass(frozen=True)
class Curve:
    label: str
    look: Look
    points: Mapping[float, float]  # figures by place


@dataclass(frozen=True)
class Curves(Captioned):
    """Along a logarithmic axis."""

    curves: Sequence[Curve]
    place_title: str
    place_labels: Mapping[float, str]
    figure_title: str
    figure_scale: Scale
    marks: Mapping[float, str] = field(default_factory=dict)  # as in `Chart`


Shaded = HeatMap | MatrixMap  # they have a colour bar
Summary = Bars | Curves  # on the front page; the title states the conclusion
AnyChart = Chart | Shaded | Strips | WinnerMap | Timeline | Summary
