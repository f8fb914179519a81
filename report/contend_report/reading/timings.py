"""What a comparison knows of one file."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from ..compare.samples import Sample
from ..model import Status
from .provenance import Provenance

MOST_THROTTLED_SHARE = 0.1  # of a run's cases


@dataclass(frozen=True)
class Timing:
    status: Status
    sample: Sample | None = None  # None too where the time is zero or not a number
    reason: str = ""
    demonstration: bool = False
    host: bool = False  # timed on the CPU, beside a GPU's cases
    throttled: bool = False  # its measured clock was low
    times_host: bool = False  # a GPU's case whose time depends on the machine around the card
    depends_on_card: bool = False  # its time differs between cards of one model
    method: int = 1  # the last way of measuring that changed its figure


@dataclass(frozen=True)
class Timings:
    path: Path
    device: str  # all that must match for times to be comparable
    label: str
    date: datetime
    partial: bool
    provenance: Provenance | None  # None for another project's file
    conditions: Mapping[str, str]  # what may differ, and is shown when it does
    sm_clock_mhz: float | None
    cases: Mapping[str, Timing]

    @property
    def throttled_cases(self) -> int:
        return sum(case.throttled for case in self.cases.values())

    @property
    def ran_at_low_clock(self) -> bool:
        """By the measured clock. The driver also reports a power cap that slows nothing."""
        return self.throttled_cases > MOST_THROTTLED_SHARE * len(self.cases)
