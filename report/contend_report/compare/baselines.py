"""Which earlier runs each new run is compared with."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..model import ADVICE_PRESET
from ..reading.files import is_folder, result_files
from ..reading.read import read_timings
from ..reading.timings import Timings
from ..text import listing

RUNS_POOLED = 5


@dataclass(frozen=True)
class Match:
    new: Timings
    history: Sequence[Timings]  # oldest first; empty for a device that has no baseline
    left_out: Sequence[Timings] = ()
    again: Timings | None = None  # the new run's suspects, measured once more

    @property
    def baseline(self) -> Sequence[Timings]:
        return self.history[-RUNS_POOLED:]

    @property
    def from_another_card(self) -> bool:
        """Whether any of the baseline is. Two files that do not name their card count as one's."""
        return any(_card(run) != _card(self.new) for run in self.baseline)

    @property
    def is_selection(self) -> bool:
        """Whether the new run lacks cases because it was not asked for them."""
        new, base = self.new.provenance, self.baseline[-1].provenance
        if not (new and base):
            return False
        return new.filtered or (new.preset != base.preset and new.preset != "full")


def match_runs(
    base: Path, new: Sequence[Path], *, across_devices: bool, allow_new: bool
) -> list[Match]:
    if across_devices and is_folder(base):
        raise InputError(f"{base}: with --across-devices, BASE must be one file")
    earlier, runs = _read([base]), _read(new)
    if is_folder(base):
        # A new run is often written into the folder of baselines, and must not meet itself.
        fresh = {run.path.resolve() for run in runs}
        earlier = [run for run in earlier if run.path.resolve() not in fresh]
        if not earlier:
            raise InputError(f"{base}: it holds no run other than the new ones")
        matches = [_from_history(run, earlier) for run in runs]
    else:
        matches = [
            Match(run, earlier if across_devices or run.device == earlier[0].device else [])
            for run in runs
        ]
    if allow_new or len(new) > 1 or is_folder(new[0]) or matches[0].history:
        return matches
    device = runs[0].device
    if matches[0].left_out:
        raise InputError(f"every baseline of {device} is partial or disturbed: name one file")
    if any(run.device == device for run in earlier):
        raise InputError(f"{base}: no run of {device} there has a case in common with {new[0]}")
    raise InputError(
        f"the devices differ: {new[0]} is from {device}, and {base} from {_devices(earlier)}. "
        "--across-devices gives the ratios of two files and gates nothing"
    )


def devices_with_baseline(base: Path) -> str:
    """Refuses a BASE that no run of Contend could be compared with."""
    runs = [run for run in _read([base]) if run.provenance]
    if not runs:
        raise InputError(f"{base}: no run of Contend is there")
    usable = [run for run in runs if _is_sound(run)] if is_folder(base) else runs
    if not usable:
        raise InputError(f"{base}: every run there is partial or disturbed: name one file")
    return _devices(usable)


def _from_history(new: Timings, earlier: Sequence[Timings]) -> Match:
    # Advice has one data set's cases, so it says nothing of a suite or of other data.
    same = [
        run
        for run in earlier
        if run.device == new.device
        and (_overlap(run, new) or not (_is_advice(run) or _is_advice(new)))
    ]
    history = [run for run in same if _is_sound(run)]
    # In falling order of weight. One that no run meets is passed over.
    preferences: list[Callable[[Timings], bool]] = [
        lambda run: _overlap(run, new),
        lambda run: not (run.provenance and run.provenance.filtered),
        lambda run: 2 * len(new.cases.keys() & run.cases.keys()) >= len(new.cases),
        lambda run: method_of(run) == method_of(new),
        lambda run: run.label == new.label,
        lambda run: _card(run) == _card(new),
    ]
    for preferred in preferences:
        history = list(filter(preferred, history)) or history
    return Match(new, history, [run for run in same if not _is_sound(run)])


def method_of(run: Timings) -> int:
    return run.provenance.method if run.provenance else 1


def _card(run: Timings) -> str:
    return run.provenance.card if run.provenance else ""


def _overlap(one: Timings, other: Timings) -> bool:
    return not one.cases.keys().isdisjoint(other.cases)


def _is_advice(run: Timings) -> bool:
    return bool(run.provenance and run.provenance.preset == ADVICE_PRESET)


def _is_sound(run: Timings) -> bool:
    return not (run.partial or run.ran_at_low_clock or (run.provenance and run.provenance.shared))


def _devices(runs: Sequence[Timings]) -> str:
    return listing(dict.fromkeys(run.device for run in runs), "; ")


def _read(paths: Sequence[Path]) -> list[Timings]:
    files = {os.path.realpath(file): file for path in paths for file, _ in result_files(path)}
    return sorted(map(read_timings, files.values()), key=lambda run: run.date)
