"""What each kind of chart holds: all that `drawing` needs to know of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..model import Family, Role
from ..tables.pivots import Heading

Scale = Literal["linear", "log", "symlog"]
# Curves run along an axis. Dots have a row per input. A ladder has a row per strategy.
# Bars are laid out as dots are, and show shares of the ceiling.
Layout = Literal["curves", "dots", "ladder", "bars"]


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

    @classmethod
    def of(cls, family: Family, strategy: str, role: Role = Role.COMPETITOR) -> "Series":
        label = family.label(strategy, role)
        return cls(strategy, role, label, family.is_tuned(strategy))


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


Shaded = HeatMap | MatrixMap  # their colours are data
AnyChart = Chart | Shaded | Strips | WinnerMap | Timeline
