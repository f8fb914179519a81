"""Which earlier runs each new run is compared with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import InputError
from ..model import Run
from ..reading.files import is_folder, load_runs
from ..reading.load import load_run
from ..text import distinct
from .origins import as_rounds, device_of, reruns_among

RUNS_POOLED = 5
BEFORE_SUFFIX = ".before"


@dataclass(frozen=True)
class Match:
    new: Run
    files: Sequence[Path]  # several where reruns are its rounds
    history: Sequence[Run]  # oldest first; empty for a device that has no baseline
    left_out: Sequence[Run] = ()
    again: Run | None = None  # the new run's suspects, measured once more

    @property
    def baseline(self) -> Sequence[Run]:
        return self.history[-RUNS_POOLED:]

    @property
    def paired(self) -> bool:
        """Whether the two runs took turns on one card, round by round."""
        return bool(self.new.pair) and [run.pair for run in self.baseline] == [self.new.pair]

    @property
    def from_another_card(self) -> bool:
        """Whether any of the baseline is. Two files that do not name their card count as one's."""
        return not self.paired and any(run.card != self.new.card for run in self.baseline)

    @property
    def is_selection(self) -> bool:
        """Whether the new run lacks cases because it was not asked for them."""
        new, base = self.new, self.baseline[-1]
        if new.foreign or base.foreign or self.paired:
            return False
        filtered = new.filtered and not (new.own_cases and base.own_cases)
        return filtered or (new.preset != base.preset and new.preset != "full")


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
    matches = []
    for reruns in reruns_among(runs):
        match = Match(as_rounds(reruns), [run.path for run in reruns], [])
        if is_folder(base):
            match = _with_history(match, earlier)
        elif across_devices or device_of(match.new) == device_of(earlier[0]):
            match = replace(match, history=earlier)
        matches.append(match)
    if allow_new or len(new) > 1 or is_folder(new[0]) or matches[0].history:
        return matches
    device = device_of(runs[0])
    if matches[0].left_out:
        raise InputError(f"every baseline of {device} is partial or disturbed: name one file")
    if any(device_of(run) == device for run in earlier):
        raise InputError(f"{base}: no run of {device} there has a case in common with {new[0]}")
    others = distinct(map(device_of, earlier), "; ")
    raise InputError(
        f"the devices differ: {new[0]} is from {device}, and {base} from {others}. "
        "--across-devices gives the ratios of two files and gates nothing"
    )


def match_pairs(paths: Sequence[Path]) -> list[Match]:
    """Each run with the one that `contend run --against` wrote beside it."""
    matches = []
    for new in _read(paths):
        if not new.pair:
            raise InputError(f"{new.path}: it was not measured with --against; use compare")
        before = load_run(Path(f"{new.path}{BEFORE_SUFFIX}"), for_page=False)
        matches.append(Match(new, [new.path], [before]))
        if not matches[-1].paired:
            raise InputError(f"{before.path} and {new.path} are not from the same run")
    return matches


def devices_with_baseline(base: Path) -> str:
    """Refuses a BASE that no run of Contend could be compared with."""
    runs = [run for run in _read([base]) if not run.foreign]
    if not runs:
        raise InputError(f"{base}: no run of Contend is there")
    usable = [run for run in runs if _is_sound(run)] if is_folder(base) else runs
    if not usable:
        raise InputError(f"{base}: every run there is partial or disturbed: name one file")
    return distinct(map(device_of, usable), "; ")


def _with_history(match: Match, earlier: Sequence[Run]) -> Match:
    new = match.new

    def shared(run: Run) -> int:
        return len(new.by_name.keys() & run.by_name.keys())

    # Advice has one data set's cases, so it says nothing of a suite or of other data.
    same = [
        run
        for run in earlier
        if device_of(run) == device_of(new) and (shared(run) or not (run.advice or new.advice))
    ]
    history = [run for run in same if _is_sound(run)]
    # In falling order of weight. One that no run meets is passed over.
    preferences: list[Callable[[Run], bool]] = [
        lambda run: shared(run) > 0,
        lambda run: not run.filtered,
        lambda run: 2 * shared(run) >= len(new.cases),
        lambda run: run.method == new.method,
        lambda run: run.foreign or run.label == new.label,
        lambda run: run.card == new.card,
    ]
    for preferred in preferences:
        history = list(filter(preferred, history)) or history
    return replace(match, history=history, left_out=[run for run in same if not _is_sound(run)])


def _is_sound(run: Run) -> bool:
    return not (run.partial or run.ran_at_low_clock or run.other_processes)


def _read(paths: Sequence[Path]) -> list[Run]:
    return sorted(load_runs(paths, for_page=False), key=lambda run: run.date)
