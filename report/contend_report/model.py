"""What a result file holds. Only `reading` makes these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from enum import Enum
from functools import cached_property
from pathlib import Path

from .grouping import grouped
from .units import UNITS, Unit

Axes = tuple[tuple[str, str], ...]  # (name, value) pairs, in the order of the case's name
Input = frozenset[tuple[str, str]]  # the same pairs, in no order
Matrix = Sequence[Sequence[float]]
UNKNOWN_COMMIT = "unknown"
OWN_CASES = "own cases"
UNDATED = datetime.min.replace(tzinfo=timezone.utc)  # dates order runs, so such a run is oldest
BACKEND_TITLES = {"cuda": "", "cpu": "", "vulkan": "Vulkan", "pytorch": "PyTorch"}
CAVEAT_MARK = "†"
MOST_THROTTLED_SHARE = 0.1  # of the cases of a run that counts as undisturbed
STEADY_CLOCK = 0.03  # readings of one clock differ by less than this share


class Status(Enum):
    MEASURED = "measured"
    SKIPPED = "skipped"
    FAILED = "failed"


class Role(Enum):
    COMPETITOR = "competitor"
    YARDSTICK = "yardstick"
    DEMONSTRATION = "demonstration"


class Kind(Enum):
    """What a strategy is to its family."""

    PLAIN = "plain"  # one plain atomic per item
    TUNED = "tuned"  # a call of the library, as opposed to a kernel inside one
    CEILING = "ceiling"  # only streams the bytes that the job must read and write
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Detail:
    """What is not one number. Whatever no round gives is empty."""

    implementation: str = ""
    instruction: str = ""
    matrices: Sequence[Matrix] = ()  # one per round
    matrix_title: str = ""
    distribution: Sequence[float] = ()  # pooled over rounds
    distribution_title: str = ""


@dataclass(frozen=True, slots=True)
class Aggregates:
    """What a file without rounds says of them, in seconds."""

    mean: float
    deviation: float
    rounds: int


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    status: Status
    reason: str  # why it failed, or why some or all of its rounds were skipped
    seconds: tuple[float, ...]  # one per round; empty unless measured; 0 where not a positive time
    aggregates: Aggregates | None = None  # their median or mean is then the one round
    clocks_mhz: tuple[float, ...] = ()
    role: Role = Role.COMPETITOR
    processor: str = ""
    throttled: bool = False
    times_host: bool = False  # its time depends on the machine around the card
    depends_on_card: bool = False  # its time differs between cards of one model
    method: int = 1  # the last that changed how it is measured; times compare only within one
    # The rest is read only for the page.
    strategy: str = ""
    axes: Axes = ()
    unit: Unit = UNITS["us"]
    figures: tuple[float, ...] = ()  # one per round, or none if a round did not do the job
    counters: Mapping[str, float] = field(default_factory=dict)  # medians over rounds
    warm: bool = False
    end_to_end: bool = False
    lost_updates: int | None = None  # in the worst round
    gave_up: bool = False
    miscounted: bool = False  # a round lost updates without giving up
    weak_per_million: float | None = None  # of a litmus test, in the worst round
    detail: Detail = Detail()
    placements: int | None = None  # how many addresses the contended words were tried at
    placement_spread: float | None = None  # the median over rounds; None for one address

    @property
    def family(self) -> str:
        return self.name.partition("/")[0]

    @property
    def input(self) -> Input:
        return frozenset(self.axes)

    @property
    def rounds(self) -> int:
        return len(self.seconds)

    @property
    def timed(self) -> bool:
        return bool(self.seconds) and all(self.seconds)

    @property
    def competes(self) -> bool:
        return self.role is Role.COMPETITOR and bool(self.figures)

    @property
    def emulated(self) -> bool:
        return self.detail.implementation == "emulated"


@dataclass(frozen=True)
class Strategy:
    name: str  # as in case names
    title: str  # the name that readers know
    kind: Kind = Kind.OTHER
    library: bool = False  # part of Contend's library, and so no alternative to it
    about: str = ""
    caveat: str = ""  # what it asks of its caller
    note: str = ""  # a fact to show beside its ratios
    own: bool = False  # a user's, and not part of Contend


@dataclass(frozen=True)
class Sweep:
    title: str
    axes: Mapping[str, tuple[str, ...]]
    along: str
    strategies: tuple[str, ...]
    grid: tuple[str, str] | None  # the axes of a pivot table: rows, then columns
    input_count: int  # fewer than the combinations of the axes' values, if it lists its inputs

    def has(self, strategy: str, axes: Input) -> bool:
        fits = strategy in self.strategies and len(axes) == len(self.axes)
        return fits and all(value in self.axes.get(name, ()) for name, value in axes)


@dataclass(frozen=True)
class Family:
    name: str
    question: str
    unit: Unit
    item: str
    processor: str = ""
    peer: str = ""
    peer_calls: tuple[str, ...] = ()
    peer_title: str = ""  # for the fastest of the peer's calls
    # The peer's calls that an older file neither measured nor names, each with the only values of
    # the axis `type` that it applies to, if there are such.
    later_calls: Mapping[str, Sequence[str]] = field(default_factory=dict)
    strategies: tuple[Strategy, ...] = ()
    marks_library: bool = False  # whether the file says which strategies are in the library
    counter_titles: Mapping[str, str] = field(default_factory=dict)
    sweeps: tuple[Sweep, ...] = ()
    cases: tuple[Case, ...] = ()

    @property
    def unit_label(self) -> str:
        return self.unit.label(self.item)

    def strategy(self, name: str) -> Strategy:
        return self._strategies.get(name) or Strategy(name, name)

    def first_of(self, kind: Kind) -> str:
        return next((each.name for each in self.strategies if each.kind is kind), "")

    def is_tuned(self, strategy: str) -> bool:
        return self.strategy(strategy).kind is Kind.TUNED

    def is_main(self, sweep: Sweep | None) -> bool:
        """Not if it adds the axis `op`, as the sweeps for other operations and edge cases do."""
        return not sweep or "op" not in sweep.axes or "op" in self.sweeps[0].axes

    def role_of(self, strategy: str) -> Role:
        """The role that all its measured cases share; where they differ, it competes."""
        roles = self._roles.get(strategy, [])
        return roles[0] if len(roles) == 1 else Role.COMPETITOR

    def label(self, strategy: str, role: Role | None = None) -> str:
        """The name that readers know, with its marks."""
        return self.strategy(strategy).title + self.marks(strategy, role)

    def marks(self, strategy: str, role: Role | None = None) -> str:
        """For a strategy's caveat and its role."""
        role = role or self.role_of(strategy)
        caveat = CAVEAT_MARK if self.strategy(strategy).caveat else ""
        return caveat + ("" if role is Role.COMPETITOR else f" ({role.value})")

    @cached_property
    def by_input(self) -> Mapping[Input, Sequence[Case]]:
        """The cases that have figures, in whichever sweep they were declared."""
        return grouped((case.input, case) for case in self.cases if case.figures)

    @cached_property
    def _strategies(self) -> dict[str, Strategy]:
        return {each.name: each for each in self.strategies}

    @cached_property
    def _roles(self) -> dict[str, list[Role]]:
        return grouped({(case.strategy, case.role) for case in self.cases if case.rounds})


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
class Project:
    """Where a user's own strategies come from."""

    name: str
    commit: str
    dirty: bool


@dataclass(frozen=True)
class Run:
    path: Path = field(compare=False)
    file_name: str
    date: datetime
    num_cpus: int | None
    conditions: Mapping[str, str]  # by title: what a comparison shows where it has changed
    cases: tuple[Case, ...] = ()
    families: tuple[Family, ...] = ()  # those that have cases; read only for the page
    cpu_name: str = ""
    label: str = ""
    version: str = ""
    build_type: str = ""
    foreign: bool = False  # another project's file, which says nothing of what follows
    backend: str = ""
    gpu: Gpu | None = None
    device_index: int = 0
    no_gpu_reason: str = ""
    toolkit: str = ""
    cccl_version: str = ""
    pytorch_version: str = ""
    build_digest: str = ""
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
    locked_clock_mhz: float | None = None  # if the SM clock was held steady, far below its peak
    mig: bool = False
    software: bool = False  # a driver that runs on the CPU stands in for a GPU
    method: int = 1
    card: str = ""  # a stable hash of the card
    project: Project | None = None
    own_cases: bool = False  # filtered to a user's strategies and their peers, and no further
    pair: str = ""  # the same in two runs whose rounds alternated

    @property
    def advice(self) -> bool:
        return self.preset == "advise"

    @property
    def excerpt(self) -> str:
        """Why it is not a whole run of a preset; empty if it is one."""
        kinds = {
            "advise": self.advice,
            OWN_CASES: self.own_cases and not self.partial,
            "filtered": self.filtered,
            "partial": self.partial,
        }
        return next((kind for kind, applies in kinds.items() if applies), "")

    @property
    def revision(self) -> str:
        """The commit that tells it from the run before: the user's, where there is one."""
        known = self.project and self.project.commit != UNKNOWN_COMMIT
        return self.project.commit if self.project and known else self.commit

    @property
    def uncommitted(self) -> bool:
        """Whether Contend or the user's code had changes that its commit does not hold."""
        return self.dirty or bool(self.project and self.project.dirty)

    @property
    def optimised(self) -> bool:
        return self.build_type.lower() in ("release", "relwithdebinfo")

    @property
    def driver(self) -> str:
        return self.gpu.driver if self.gpu else ""

    @property
    def device_name(self) -> str:
        return self.gpu.name if self.gpu else self.cpu_name

    @property
    def backend_title(self) -> str:
        """Empty for CUDA and the CPU, which go without saying."""
        return BACKEND_TITLES.get(self.backend, self.backend)

    @property
    def platform(self) -> str:
        """The device and the back end. With the label, this is what a run is known by."""
        return self.device_name + (f" ({self.backend_title})" if self.backend_title else "")

    @cached_property
    def by_name(self) -> Mapping[str, Case]:
        return {case.name: case for case in self.cases}

    @property
    def failures(self) -> tuple[Case, ...]:
        return tuple(case for case in self.cases if case.status is Status.FAILED)

    @property
    def failed_families(self) -> list[str]:
        """Another project's case need not start with the name of its family."""
        return [f.name for f in self.families if any(c.status is Status.FAILED for c in f.cases)]

    @property
    def clocks_mhz(self) -> list[float]:
        return [clock for case in self.cases for clock in case.clocks_mhz]

    @property
    def throttled_cases(self) -> int:
        return sum(case.throttled for case in self.cases)

    @property
    def ran_at_low_clock(self) -> bool:
        """By the measured clock. The driver also reports a power cap that slows nothing."""
        return self.throttled_cases > MOST_THROTTLED_SHARE * len(self.cases)

    def dated(self, form: str = "%Y-%m-%d") -> str:
        """Empty if the file has no date."""
        return "" if self.date == UNDATED else format(self.date, form)

    def is_same_as(self, other: "Run") -> bool:
        """Whether they are one file, or copies. No two measurements share a date and every time."""
        if self.date == UNDATED:
            return self.path.resolve() == other.path.resolve()
        return self.date == other.date and replace(self, file_name=other.file_name) == other

    def beside_gpu(self, case: Case) -> bool:
        """Whether it is one of the CPU's cases in a GPU's run."""
        return bool(self.gpu) and case.processor == "cpu"
