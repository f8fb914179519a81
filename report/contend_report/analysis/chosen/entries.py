"""What goes into one table or plot."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

from ...model import Case, Family, Run


@dataclass(frozen=True, eq=False)
class Source:
    run: Run
    name: str


class Facet(Enum):
    """What tells two figures apart, besides the axes of their input."""

    STRATEGY = "strategy"
    RUN = "run"


Dimension = Facet | str  # a string is the name of an axis


@dataclass(frozen=True)
class Remark:
    """A reason not to read a figure like the others."""

    word: str
    meaning: str
    facet: Facet  # whose name carries the word, if it holds for all of that one's figures
    taints_ratio: bool = False  # whether a ratio to such a figure needs the remark too


@dataclass(frozen=True)
class Entry:
    """One case of one run."""

    source: Source
    family: Family  # as that run declares it
    case: Case
    remarks: tuple[Remark, ...] = ()
    base: Case | None = None  # of its speedup
    speedup: float | None = None  # None also where the two figures cannot be compared
    speedup_remarks: tuple[Remark, ...] = ()

    @property
    def run(self) -> Run:
        return self.source.run


@dataclass(frozen=True)
class Selection:
    """The chosen cases of one family, which share a unit."""

    entries: tuple[Entry, ...]
    absent: tuple[Source, ...]  # the runs that have none of them
    strategy_names: Mapping[str, str]  # what to show for each strategy, in the order to show them
    base: str = ""  # what the speedups are over; empty if there are none
    base_notes: tuple[str, ...] = ()

    @property
    def family(self) -> Family:
        return self.entries[0].family

    @property
    def sources(self) -> list[Source]:
        return list(dict.fromkeys(entry.source for entry in self.entries))

    @property
    def measured(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.case.figures]
