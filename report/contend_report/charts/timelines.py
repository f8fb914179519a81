"""What the plot of a device's history shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Track:
    """One family. Runs are given by their index."""

    title: str
    levels: Mapping[int, float]
    slower: Sequence[int]  # where a case steps up
    faster: Sequence[int]


@dataclass(frozen=True)
class Timeline:
    title: str
    caption: str
    notes: Sequence[str]
    labels: Sequence[str]  # one a run
    new_drivers: Sequence[int]
    tracks: Sequence[Track]
