"""The units in which a family may report, and how each follows from a row of the result file."""

from collections.abc import Callable
from dataclasses import dataclass

SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}


@dataclass(frozen=True)
class Unit:
    wording: str
    higher_is_better: bool
    source: str  # the row's field; real_time is taken in seconds
    convert: Callable[[float], float]

    def label(self, item: str) -> str:
        return self.wording.format(item=item)

    def speed_ratio(self, figure: float, base: float) -> float:
        """How many times as fast as `base` a figure is."""
        return figure / base if self.higher_is_better else base / figure


UNITS = {
    "GB/s": Unit("GB/s", True, "bytes_per_second", lambda rate: rate / 1e9),
    "Gop/s": Unit("Gop/s", True, "items_per_second", lambda rate: rate / 1e9),
    "Mop/s": Unit("Mop/s", True, "items_per_second", lambda rate: rate / 1e6),
    "us": Unit("µs per launch", False, "real_time", lambda seconds: seconds * 1e6),
    "ns": Unit("ns per {item}", False, "items_per_second", lambda rate: 1e9 / rate),
}


def time_scale(seconds: float) -> tuple[str, float]:
    """The name and size of the unit in which a time of about this size reads best."""
    return next((each for each in SECONDS.items() if seconds >= each[1]), ("ns", SECONDS["ns"]))


def time_unit(seconds: float) -> Unit:
    """For another project's times."""
    name, size = time_scale(seconds)
    return Unit(
        f"{name.replace('u', 'µ')} per {{item}}", False, "real_time", lambda time: time / size
    )
