"""Which earlier runs each new run is compared with, and which files are reruns of one another."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property, partial
from math import isclose
from pathlib import Path

from ..arguments import command_line
from ..errors import InputError
from ..grouping import grouped
from ..model import STEADY_CLOCK, UNKNOWN_COMMIT, Case, Run, Status
from ..reading.files import is_folder, load_runs
from ..reading.load import load_run
from ..text import distinct, listing
from .samples import MOST_RUNS

LONGEST_PAUSE = timedelta(hours=1)  # between two reruns
BEFORE_SUFFIX = ".before"
UNSOUND = "is partial or disturbed. To use one anyway, give its file instead of the folder."

Preference = Callable[[Run], bool]


@dataclass(frozen=True)
class Match:
    new: Run
    reruns: Sequence[Run]  # one per file; several if each file is one round of the new run
    history: Sequence[Run]  # the newest code last; empty for a device that has no baseline
    left_out: Sequence[Run] = ()
    again: Run | None = None  # the new run's suspects, measured once more

    def timings(self, name: str) -> list[tuple[Run, Case]]:
        """The runs that have a time for the case; those of the new run's method, if any are."""
        timed = [(run, c) for run in self.history if (c := run.by_name.get(name)) and c.timed]
        new = self.new.by_name.get(name)
        return [(run, c) for run, c in timed if new and c.method == new.method] or timed

    def newest_timings(self, name: str) -> list[tuple[Run, Case]]:
        """The last one, or the last few if they are reruns of a single round each."""
        timings = self.timings(name)[-MOST_RUNS:]
        first = len(timings) - 1
        while first > 0 and _is_rerun(timings[first - 1], timings[first]):
            first -= 1
        return timings[max(first, 0) :]

    @cached_property
    def baseline(self) -> Sequence[Run]:
        """The runs whose times the new ones are divided by: as a rule, only the newest."""
        used = {id(run) for name in self.new.by_name for run, _ in self.newest_timings(name)}
        return [run for run in self.history if id(run) in used] or self.history[-1:]

    @cached_property
    def oldest(self) -> Run:
        return min(self.history, key=lambda run: run.date)

    @cached_property
    def counterpart(self) -> Run:
        """The newest run with a like selection. The new run should have all of its cases."""
        new = self.new
        whole = _preferring(
            self.history, [lambda run: 2 * cases_in_common(new, run) >= len(new.cases)]
        )
        newest = [run for run in whole if code_in(run) == code_in(whole[-1])]
        return _preferring(newest, [lambda run: run.preset == new.preset])[-1]

    @cached_property
    def paired(self) -> bool:
        """Whether the two runs took turns on one card, round by round."""
        return bool(self.new.pair) and [run.pair for run in self.baseline] == [self.new.pair]

    def is_from_another_card(self, run: Run) -> bool:
        """Files that name no card count as from the same card."""
        return not self.paired and run.card != self.new.card

    @cached_property
    def is_selection(self) -> bool:
        """Whether the new run lacks cases because it was not asked for them."""
        new, base = self.new, self.counterpart
        if new.foreign or base.foreign or self.paired:
            return False
        filtered = new.filtered and not (new.own_cases and base.own_cases)
        return filtered or (new.preset != base.preset and new.preset != "full")


def match_runs(
    base: Path, new: Sequence[Path], *, across_devices: bool, allow_new: bool
) -> list[Match]:
    earlier, runs = _read([base]), _read(new)
    if is_folder(base):
        # A new run is often written or copied into this folder, and is not its own baseline.
        # A second copy of a baseline would count as one more run that agrees with it.
        earlier = [
            run
            for at, run in enumerate(earlier)
            if not any(map(run.is_same_as, [*runs, *earlier[:at]]))
        ]
        if not earlier:
            raise InputError(f"{base}: it holds no run other than the new ones, or copies of them")
    matches = []
    for reruns in reruns_among(runs):
        match = Match(as_rounds(reruns), reruns, [])
        if is_folder(base) and across_devices:
            matches += _beside_each_device(match, earlier) or [match]
        elif is_folder(base):
            same_device = [run for run in earlier if device_of(run) == device_of(match.new)]
            matches.append(_with_history(match, same_device))
        elif across_devices or device_of(match.new) == device_of(earlier[0]):
            matches.append(replace(match, history=earlier))
        else:
            matches.append(match)
    if allow_new or len(new) > 1 or is_folder(new[0]) or matches[0].history:
        return matches
    raise InputError(_why_no_baseline(matches[0], earlier, base, across_devices))


def _why_no_baseline(match: Match, earlier: Sequence[Run], base: Path, across_devices: bool) -> str:
    new, device = match.new, device_of(match.new)
    if across_devices:
        return f"{base}: no complete, undisturbed run there has a case in common with {new.path}"
    if match.left_out:
        return f"every baseline of {device} {UNSOUND}"
    if any(device_of(run) == device for run in earlier):
        return f"{base}: no run of {device} there has a case in common with {new.path}"
    others = distinct(map(device_of, earlier), "; ")
    cause = f"the devices differ: {new.path} is from {device}, and {base} from {others}."
    usable = [run for run in earlier if _is_sound(run) or not is_folder(base)]
    if not any(cases_in_common(new, run) for run in usable):
        return f"{cause} No complete, undisturbed run there has any of its cases."
    command = command_line(["compare", "--across-devices"], [base, new.path])
    return f"{cause} To see them side by side, with nothing gated, run: {command}"


def match_pairs(paths: Sequence[Path]) -> list[Match]:
    """Matches each run with the one that `contend run --against` wrote beside it."""
    matches = []
    for new in _read(paths):
        if not new.pair:
            raise InputError(f"{new.path}: it was not measured with --against; use compare")
        before = load_run(Path(f"{new.path}{BEFORE_SUFFIX}"), for_page=False)
        matches.append(Match(new, [new], [before]))
        if not matches[-1].paired:
            raise InputError(f"{before.path} and {new.path} are not from the same run")
    return matches


def devices_with_baseline(base: Path) -> str:
    """Lists the devices, or refuses a BASE that no run of Contend could be compared with."""
    runs = [run for run in _read([base]) if not run.foreign]
    if not runs:
        raise InputError(f"{base}: it holds no run of Contend")
    usable = [run for run in runs if _is_sound(run)] if is_folder(base) else runs
    if not usable:
        raise InputError(f"{base}: every run there {UNSOUND}")
    return distinct(map(device_of, usable), "; ")


def _beside_each_device(match: Match, earlier: Sequence[Run]) -> list[Match]:
    """One match per device in the folder, with that device's newest suitable run."""
    usable = [run for run in earlier if _is_sound(run) and cases_in_common(match.new, run)]
    usable = [run for run in usable if run.backend == match.new.backend] or usable
    devices = grouped((device_of(run), run) for run in usable)
    return [
        replace(match, history=[_with_history(match, devices[device]).counterpart])
        for device in sorted(devices)
    ]


def _with_history(match: Match, of_one_device: Sequence[Run]) -> Match:
    new, locked = match.new, match.new.locked_clock_mhz or 0
    shared = partial(cases_in_common, new)
    # A run of `contend advise` has the cases of one data set, and is no baseline for other cases.
    same = [run for run in of_one_device if shared(run) or not (run.advice or new.advice)]
    suitable = _preferring(
        [run for run in same if _is_sound(run)],
        [
            lambda run: shared(run) > 0,
            lambda run: not run.filtered,
            lambda run: run.method == new.method,
            lambda run: isclose(run.locked_clock_mhz or 0, locked, rel_tol=STEADY_CLOCK),
        ],
    )
    # These only choose among runs of the same code. Otherwise an old run on this
    # card would outvote newer code that was published from another.
    of_each_code = grouped((code_in(run), run) for run in reversed(suitable)).values()
    nearest: list[Preference] = [
        lambda run: 2 * shared(run) >= len(new.cases),
        lambda run: (run.driver, run.toolkit) == (new.driver, new.toolkit),
        lambda run: run.foreign or run.label == new.label,
        lambda run: run.card == new.card,
    ]
    history = [run for runs in of_each_code for run in _preferring(runs, nearest)][::-1]
    return replace(match, history=history, left_out=[run for run in same if not _is_sound(run)])


def _preferring(runs: Sequence[Run], preferences: Sequence[Preference]) -> Sequence[Run]:
    """The most important preference comes first. One that no run meets is ignored."""
    for preferred in preferences:
        runs = list(filter(preferred, runs)) or runs
    return runs


def _is_rerun(earlier: tuple[Run, Case], later: tuple[Run, Case]) -> bool:
    """Another project's file has no commit, so only dates tell its reruns from its history."""
    (one, first), (other, second) = earlier, later
    single = all(case.rounds == 1 and not case.aggregates for case in (first, second))
    soon = not other.foreign or other.date - one.date <= LONGEST_PAUSE
    return single and soon and code_in(one) == code_in(other)


def cases_in_common(one: Run, other: Run) -> int:
    return len(one.by_name.keys() & other.by_name.keys())


def _is_sound(run: Run) -> bool:
    return not (run.partial or run.ran_at_low_clock or run.other_processes)


def _read(paths: Sequence[Path]) -> list[Run]:
    return sorted(load_runs(paths, for_page=False), key=lambda run: run.date)


def device_of(run: Run) -> str:
    """Describes the device by everything that must match for times to be comparable."""
    if not run.gpu:
        return "unnamed device" if run.foreign else run.platform
    sms, memory = run.gpu.sm_count, run.gpu.memory_bytes
    # Drivers reserve slightly different amounts, and a new driver is not a new GPU.
    return listing([run.platform, sms and f"{sms} SMs", memory and f"{memory / 2**30:.0f} GiB"])


def origin_of(run: Run) -> tuple[object, ...]:
    """The device and the build."""
    if run.foreign:
        return ()
    return device_of(run), run.device_index, run.commit, run.build_type, run.build_digest


def code_in(run: Run) -> tuple[object, ...]:
    """The source that was measured. It is the same for all of another project's files."""
    is_known = run.commit != UNKNOWN_COMMIT and not run.uncommitted
    return run.commit, run.project, None if is_known else run.build_digest


def reruns_among(runs: Iterable[Run]) -> list[list[Run]]:
    """Groups files of one repetition that have the same program and cases. Others stay alone."""

    def measurement(run: Run) -> object:
        rounds = [case.rounds for case in run.cases if case.rounds]
        if 2 * rounds.count(1) <= len(rounds) or any(case.aggregates for case in run.cases):
            return run.path
        flaws = run.partial, run.other_processes
        return origin_of(run), run.label, run.card, flaws, frozenset(run.by_name)

    return list(grouped((measurement(run), run) for run in runs).values())


def as_rounds(reruns: Sequence[Run]) -> Run:
    """Returns the last rerun, with the rounds of all of them."""

    def joined(cases: Sequence[Case]) -> Case:
        if failure := next((case for case in cases if case.status is Status.FAILED), None):
            return failure
        seconds = tuple(each for case in cases for each in case.seconds)
        throttled = any(case.throttled for case in cases)
        return replace(max(cases, key=lambda c: c.rounds), seconds=seconds, throttled=throttled)

    if len(reruns) == 1:
        return reruns[0]
    cases = grouped((case.name, case) for run in reruns for case in run.cases)
    return replace(reruns[-1], cases=tuple(map(joined, cases.values())))
