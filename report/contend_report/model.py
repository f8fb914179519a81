"""What a result file holds. Only `load` makes these."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from .units import Unit

Axes = tuple[tuple[str, str], ...]  # (name, value) pairs, in the order of the case's name
Matrix = tuple[tuple[float, ...], ...]
PLAIN = "global"  # the strategy that is one plain atomic an item


class Status(Enum):
    MEASURED = "measured"
    SKIPPED = "skipped"
    FAILED = "failed"


class Role(Enum):
    COMPETITOR = "competitor"
    YARDSTICK = "yardstick"
    DEMONSTRATION = "demonstration"


@dataclass(frozen=True)
class Detail:
    """What is not one number. Whatever a row does not give is empty."""

    implementation: str = ""
    instruction: str = ""
    matrix: Matrix = ()
    matrix_title: str = ""
    distribution: tuple[float, ...] = ()
    distribution_title: str = ""


@dataclass(frozen=True)
class Round:
    seconds: float
    figure: float | None  # in the family's unit; None where a demonstration did not do the job
    counters: Mapping[str, float]
    processor: str
    cache: str
    end_to_end: bool
    throttled: bool
    sm_clock_mhz: float | None
    lost_updates: int | None
    gave_up: bool
    detail: Detail


@dataclass(frozen=True)
class Case:
    name: str
    strategy: str
    axes: Axes
    role: Role
    status: Status
    reason: str  # why it failed, or why some or all of its rounds were skipped
    rounds: tuple[Round, ...]  # empty unless measured

    @property
    def input(self) -> frozenset[tuple[str, str]]:
        return frozenset(self.axes)

    @property
    def figures(self) -> tuple[float, ...]:
        """One a round, or none at all: a case that went wrong even once has no speed."""
        figures = tuple(each.figure for each in self.rounds if each.figure is not None)
        return figures if len(figures) == len(self.rounds) else ()

    @property
    def competes(self) -> bool:
        return self.role is Role.COMPETITOR and bool(self.figures)

    @property
    def throttled(self) -> bool:
        return any(each.throttled for each in self.rounds)


@dataclass(frozen=True)
class Strategy:
    name: str
    about: str = ""
    caveat: str = ""


@dataclass(frozen=True)
class Sweep:
    title: str
    axes: Mapping[str, tuple[str, ...]]
    along: str
    strategies: tuple[str, ...]
    grid: tuple[str, str] | None  # the axes of a pivot table: rows, then columns


@dataclass(frozen=True)
class Family:
    name: str
    question: str
    processor: str
    unit: Unit
    item: str
    peer: str  # empty if there is none
    strategies: tuple[Strategy, ...]
    counter_titles: Mapping[str, str]
    sweeps: tuple[Sweep, ...]
    cases: tuple[Case, ...] = ()

    def strategy(self, name: str) -> Strategy:
        return next((each for each in self.strategies if each.name == name), Strategy(name))

    def role_of(self, strategy: str) -> Role:
        """The role that all its measured cases share; where they differ, it competes."""
        roles = {case.role for case in self.cases if case.strategy == strategy and case.rounds}
        return roles.pop() if len(roles) == 1 else Role.COMPETITOR


@dataclass(frozen=True)
class Gpu:
    name: str
    compute_capability: str
    sm_count: int | None
    memory_bytes: int | None
    l2_bytes: int | None
    peak_sm_clock_mhz: float | None
    power_limit_w: float | None
    ecc: bool | None
    driver: str


@dataclass(frozen=True)
class Run:
    file_name: str
    version: str
    date: datetime
    gpu: Gpu | None
    no_gpu_reason: str
    cpu_name: str
    num_cpus: int | None
    toolkit: str
    cccl_version: str
    build_type: str
    commit: str
    dirty: bool
    preset: str
    label: str
    rounds: int
    duration_s: float | None
    partial: bool
    families: tuple[Family, ...]  # only those that have cases

    @property
    def device_name(self) -> str:
        return self.gpu.name if self.gpu else self.cpu_name

    @property
    def cases(self) -> tuple[Case, ...]:
        return tuple(case for family in self.families for case in family.cases)

    @property
    def failures(self) -> tuple[Case, ...]:
        return tuple(case for case in self.cases if case.status is Status.FAILED)
