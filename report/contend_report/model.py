"""What a result file holds. Only `reading` makes these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timezone
from enum import Enum
from functools import cached_property

from .units import Unit

Axes = tuple[tuple[str, str], ...]  # (name, value) pairs, in the order of the case's name
Input = frozenset[tuple[str, str]]  # the same pairs, in no order
Matrix = Sequence[Sequence[float]]
PLAIN = "global"  # the strategy that is one plain atomic an item
ADVICE_PRESET = "advise"
UNKNOWN_COMMIT = "unknown"
UNDATED = datetime.min.replace(tzinfo=timezone.utc)  # dates order runs, so such a run is oldest


class Status(Enum):
    MEASURED = "measured"
    SKIPPED = "skipped"
    FAILED = "failed"


class Role(Enum):
    COMPETITOR = "competitor"
    YARDSTICK = "yardstick"
    DEMONSTRATION = "demonstration"


@dataclass(frozen=True, slots=True)
class Detail:
    """What is not one number. Whatever a row does not give is empty."""

    implementation: str = ""
    instruction: str = ""
    matrix: Matrix = ()
    matrix_title: str = ""
    distribution: Sequence[float] = ()
    distribution_title: str = ""


@dataclass(frozen=True, slots=True)
class Round:
    seconds: float
    figure: float | None  # in the family's unit; None where a demonstration did not do the job
    counters: Mapping[str, float] = field(default_factory=dict)
    processor: str = ""
    cache: str = ""
    end_to_end: bool = False
    throttled: bool = False
    sm_clock_mhz: float | None = None
    lost_updates: int | None = None
    gave_up: bool = False
    detail: Detail = Detail()
    placements: int | None = None  # how many addresses the contended words were tried at
    placement_spread: float | None = None  # None unless there were several
    method: int = 1


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    strategy: str
    axes: Axes
    role: Role
    status: Status
    reason: str  # why it failed, or why some or all of its rounds were skipped
    rounds: tuple[Round, ...]  # empty unless measured

    @property
    def family(self) -> str:
        return self.name.partition("/")[0]

    @property
    def input(self) -> Input:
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

    @property
    def method(self) -> int:
        """The method that last changed how it is measured. Times compare only within one."""
        return max((each.method for each in self.rounds), default=1)


@dataclass(frozen=True)
class Strategy:
    name: str
    about: str = ""
    caveat: str = ""  # what it asks of its caller
    note: str = ""  # a fact to show beside its ratios
    library: bool | None = None  # None if the file does not say


@dataclass(frozen=True)
class Sweep:
    title: str
    axes: Mapping[str, tuple[str, ...]]
    along: str
    strategies: tuple[str, ...]
    grid: tuple[str, str] | None  # the axes of a pivot table: rows, then columns

    def covers(self, axes: Input) -> bool:
        return len(axes) == len(self.axes) and all(
            value in self.axes.get(name, ()) for name, value in axes
        )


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
    declared_calls: tuple[str, ...] = ()  # the file's `peer_calls`

    def strategy(self, name: str) -> Strategy:
        return next((each for each in self.strategies if each.name == name), Strategy(name))

    def role_of(self, strategy: str) -> Role:
        """The role that all its measured cases share; where they differ, it competes."""
        return self._roles.get(strategy, Role.COMPETITOR)

    @cached_property
    def peer_calls(self) -> tuple[str, ...]:
        """The strategies that are calls of the peer. Any whose name starts with cub calls CUB."""
        names = [*(each.name for each in self.strategies), *(c.strategy for c in self.cases)]
        of_cub = (name for name in names if name.startswith("cub") and self.peer.startswith("cub"))
        return self.declared_calls or tuple(filter(None, dict.fromkeys([self.peer, *of_cub])))

    @cached_property
    def by_input(self) -> Mapping[Input, Sequence[Case]]:
        """The cases that have figures, in whichever sweep they were declared."""
        found: dict[Input, list[Case]] = {}
        for case in self.cases:
            if case.figures:
                found.setdefault(case.input, []).append(case)
        return found

    @cached_property
    def _roles(self) -> dict[str, Role]:
        roles: dict[str, set[Role]] = {}
        for case in self.cases:
            if case.rounds:
                roles.setdefault(case.strategy, set()).add(case.role)
        return {strategy: some.pop() for strategy, some in roles.items() if len(some) == 1}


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
    date: datetime
    cpu_name: str
    num_cpus: int | None
    label: str
    version: str
    build_type: str
    families: tuple[Family, ...]  # only those that have cases
    foreign: bool = False  # another project's file, which says nothing of what follows
    gpu: Gpu | None = None
    no_gpu_reason: str = ""
    toolkit: str = ""
    cccl_version: str = ""
    commit: str = ""
    dirty: bool = False
    preset: str = ""
    rounds: int = 0
    duration_s: float | None = None
    partial: bool = False
    filtered: bool = False
    resumed: int = 0
    other_processes: int = 0
    throttle_reasons: tuple[str, ...] = ()
    mig: bool = False
    method: int = 1
    card: str = ""  # a stable hash of the card

    @property
    def advice(self) -> bool:
        return self.preset == ADVICE_PRESET

    @property
    def excerpt(self) -> str:
        """Why it is not a whole run of a preset; empty if it is one."""
        kinds = {"advise": self.advice, "filtered": self.filtered, "partial": self.partial}
        return next((kind for kind, applies in kinds.items() if applies), "")

    @property
    def driver(self) -> str:
        return self.gpu.driver if self.gpu else ""

    @property
    def device_name(self) -> str:
        return self.gpu.name if self.gpu else self.cpu_name

    @property
    def cases(self) -> tuple[Case, ...]:
        return tuple(case for family in self.families for case in family.cases)

    @property
    def failures(self) -> tuple[Case, ...]:
        return tuple(case for case in self.cases if case.status is Status.FAILED)
