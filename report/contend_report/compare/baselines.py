"""Which earlier runs each new run is compared with."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..reading.files import is_folder, result_files
from ..reading.read import read_timings
from ..reading.timings import Timings

RUNS_POOLED = 5
DISTURBED_SHARE = 0.1  # of a run's cases, throttled


@dataclass(frozen=True)
class Match:
    new: Timings
    history: Sequence[Timings]  # oldest first; empty for a device that has no baseline
    left_out: Sequence[Timings] = ()

    @property
    def baseline(self) -> Sequence[Timings]:
        return self.history[-RUNS_POOLED:]


def match_runs(base: Path, new: Path, *, across_devices: bool) -> list[Match]:
    if across_devices and is_folder(base):
        raise InputError(f"{base}: with --across-devices, BASE must be one file")
    earlier, runs = _read(base), _read(new)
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
    if not is_folder(new) and not matches[0].history:
        devices = "; ".join(dict.fromkeys(run.device for run in earlier))
        raise InputError(
            f"the devices differ: {new} is from {runs[0].device}, and {base} from {devices}. "
            "--across-devices gives the ratios of two files and gates nothing"
        )
    return matches


def _from_history(new: Timings, earlier: Sequence[Timings]) -> Match:
    same = [run for run in earlier if run.device == new.device]
    sound = [run for run in same if _is_sound(run)]
    if same and not sound:
        raise InputError(f"every baseline of {new.device} is partial or disturbed: name one file")
    history = [run for run in sound if run.label == new.label] or sound
    return Match(new, history, [run for run in same if not _is_sound(run)])


def _is_sound(run: Timings) -> bool:
    throttled = sum(case.throttled for case in run.cases.values())
    return not run.partial and throttled <= DISTURBED_SHARE * len(run.cases)


def _read(path: Path) -> list[Timings]:
    files = {os.path.realpath(file): file for file, _ in result_files(path)}
    return sorted(map(read_timings, files.values()), key=lambda run: run.date)
