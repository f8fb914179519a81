"""A whole comparison, and whether it passes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os.path import commonpath
from pathlib import Path
from statistics import geometric_mean

from ..errors import InputError
from ..model import Run
from ..reading.files import is_folder
from ..text import counted
from .baselines import Match, match_pairs, match_runs
from .changes import Change, changes_of
from .notes import notes_on
from .suspects import with_remeasured
from .verdicts import Verdict

MOST_NOISY_SHARE = 0.1


@dataclass(frozen=True)
class Comparison:
    threshold_percent: float
    runs: Mapping[str, Run]  # the new ones, by the name that their changes give
    changes: Sequence[Change]
    notes: Sequence[str]
    objections: Sequence[str]  # why the gate fails; empty if it passes
    geometric_mean: float | None

    @property
    def counts(self) -> Mapping[str, int]:
        counts = Counter(change.verdict for change in self.changes)
        return {verdict.value: counts[verdict] for verdict in Verdict}


def compare(
    base: Path,
    new: Sequence[Path],
    *,
    remeasured: Sequence[Path],
    threshold_percent: float,
    strict: bool,
    across_devices: bool,
    allow_new: bool,
) -> Comparison:
    matches = match_runs(base, new, across_devices=across_devices, allow_new=allow_new)
    matches = with_remeasured(matches, remeasured)
    return _comparison(matches, new, threshold_percent, strict, across_devices)


def compare_pairs(new: Sequence[Path], *, threshold_percent: float, strict: bool) -> Comparison:
    return _comparison(match_pairs(new), new, threshold_percent, strict, across_devices=False)


def _comparison(
    matches: Sequence[Match],
    new: Sequence[Path],
    threshold_percent: float,
    strict: bool,
    across_devices: bool,
) -> Comparison:
    folder = commonpath([(path if is_folder(path) else path.parent).absolute() for path in new])
    runs, every = {}, []
    notes = ["Across devices, nothing is gated."] if across_devices else []
    objections: list[str] = []
    ratios: list[float] = []
    for match in matches:
        _require_common_case(match)
        name = match.new.path.absolute().relative_to(folder).as_posix()
        prefix = f"{name}: " if len(matches) > 1 else ""
        changes = changes_of(match, threshold_percent / 100, len(matches))
        ratios += [change.ratio for change in changes if change.gated and change.ratio]
        if not across_devices:
            objections += [prefix + each for each in _objections(match, changes, strict)]
        changes = [replace(c, run=name, gated=c.gated and not across_devices) for c in changes]
        notes += [prefix + each for each in notes_on(match, changes)]
        runs[name] = match.new
        every += changes
    mean = geometric_mean(ratios) if ratios else None
    return Comparison(threshold_percent, runs, every, notes, objections, mean)


def _require_common_case(match: Match) -> None:
    names = match.new.by_name.keys()
    if match.baseline and all(names.isdisjoint(run.by_name) for run in match.baseline):
        raise InputError(f"{match.baseline[-1].path} and {match.new.path} have no case in common")


def _objections(match: Match, changes: Sequence[Change], strict: bool) -> Iterator[str]:
    gated = [change for change in changes if change.gated]
    counts = Counter(change.verdict for change in gated)
    for verdict in (Verdict.FAILED, Verdict.SLOWER, *([Verdict.REMOVED] if strict else [])):
        if counts[verdict]:
            yield f"{counted(counts[verdict], 'case')} {verdict.value}"
    if not strict:
        return
    if skipped := sum(change.newly_skipped for change in gated):
        yield f"{counted(skipped, 'case')} newly skipped"
    if any(run.partial for run in (match.new, *match.baseline)):
        yield "a run is partial"
    timed = sum(counts[v] for v in (Verdict.SAME, Verdict.FASTER, Verdict.SLOWER, Verdict.NOISY))
    if counts[Verdict.NOISY] > MOST_NOISY_SHARE * timed:
        yield f"{counts[Verdict.NOISY]:,} of {counted(timed, 'case')} noisy"
