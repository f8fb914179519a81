"""What the plot of a device's history shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .sweeps import Captioned


@dataclass(frozen=True)
class Track:
    """One family. Runs are given by their index."""

    title: str
    levels: Mapping[int, float]
    slower: Sequence[int]  # where a case steps up
    faster: Sequence[int]


@dataclass(frozen=True)
class Timeline(Captioned):
    labels: Sequence[str]  # one a run
    new_drivers: Sequence[int]
    tracks: Sequence[Track]
