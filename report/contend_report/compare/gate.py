"""A whole comparison, and whether it passes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os.path import commonpath
from pathlib import Path
from statistics import geometric_mean

from ..errors import InputError
from ..reading.files import is_folder
from ..reading.filters import matching
from ..text import counted
from .baselines import Match, cases_in_common
from .changes import NEW_METHOD, Change, changes_of, ratios_of
from .notes import CardName, Doubt, card_names, notes_on
from .verdicts import Verdict

MOST_NOISY_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class RunComparison:
    """One new run and its baseline."""

    name: str  # enough of the new file's path to distinguish it from the others
    card: CardName
    match: Match
    changes: Sequence[Change]
    comparable: Sequence[Change]  # timed on both sides, and not exempt from the gate
    notes: Sequence[str]
    objections: Sequence[str]  # why the gate fails; empty if it passes

    @property
    def gated_cases(self) -> int:
        """How many cases would have failed the gate if they had become much slower."""
        return sum(change.gated and not change.one_round for change in self.comparable)

    @property
    def due(self) -> list[Change]:
        """The cases that are gated, or would be if their method had not changed."""
        incomparable = (change for change in self.changes if change.note == NEW_METHOD)
        return [change for change in self.comparable if change.gated] + list(incomparable)

    @property
    def undecided_cases(self) -> int:
        return sum(change.undecided for change in self.due)


@dataclass(frozen=True)
class Comparison:
    threshold_percent: float
    across_devices: bool
    parts: Sequence[RunComparison]

    @property
    def limit(self) -> float:
        """The threshold as a ratio of times."""
        return 1 + self.threshold_percent / 100

    @property
    def changes(self) -> list[Change]:
        return [change for part in self.parts for change in part.changes]

    @property
    def notes(self) -> list[str]:
        notes = [self._of(part, note) for part in self.parts for note in part.notes]
        return ["Across devices, nothing is gated.", *notes] if self.across_devices else notes

    @property
    def objections(self) -> list[str]:
        return [self._of(part, each) for part in self.parts for each in part.objections]

    @property
    def geometric_mean(self) -> float | None:
        return mean_ratio(change for part in self.parts for change in part.comparable)

    @property
    def counts(self) -> Mapping[str, int]:
        counts = Counter(change.verdict for change in self.changes)
        return {verdict.value: counts[verdict] for verdict in Verdict}

    def _of(self, part: RunComparison, text: str) -> str:
        return f"{part.name}: {text}" if len(self.parts) > 1 else text


def mean_ratio(changes: Iterable[Change]) -> float | None:
    ratios = ratios_of(changes)
    return geometric_mean(ratios) if ratios else None


def excess_noise(changes: Iterable[Change]) -> str:
    """Such as "12 of 100 cases", if too many of the gated cases are `noisy`. Otherwise empty."""
    counts = Counter(change.verdict for change in changes if change.gated)
    noisy = counts[Verdict.NOISY]
    timed = noisy + counts[Verdict.SAME] + counts[Verdict.FASTER] + counts[Verdict.SLOWER]
    return f"{noisy:,} of {counted(timed, 'case')}" if noisy > MOST_NOISY_SHARE * timed else ""


def compare(
    matches: Sequence[Match],
    new: Sequence[Path],
    threshold_percent: float,
    strict: bool = False,
    across_devices: bool = False,
    pattern: str = "",
) -> Comparison:
    """`new` has the files and folders that the new runs were read from."""
    chosen = _chosen_cases(matches, pattern)
    folder = commonpath([(path if is_folder(path) else path.parent).absolute() for path in new])
    names = [match.new.path.absolute().relative_to(folder).as_posix() for match in matches]
    parts = []
    for match, name, card in zip(matches, names, card_names(matches, names), strict=True):
        base = match.baseline
        if base and not any(cases_in_common(match.new, run) for run in base):
            raise InputError(f"{base[-1].path} and {match.new.path} have no case in common")
        # All cases are judged, so that a filter changes no verdict.
        judged = changes_of(match, threshold_percent / 100, len(matches))
        judged = [change for change in judged if change.name in chosen]
        changes = [replace(c, gated=c.gated and not across_devices) for c in judged]
        comparable = [c for c, was in zip(changes, judged, strict=True) if was.gated and was.ratio]
        notes = list(notes_on(match, changes))
        if pattern:
            notes.append(Doubt(f"Only the cases that match '{pattern}' count."))
        objections = [] if across_devices else list(_objections(match, changes, strict))
        parts.append(RunComparison(name, card, match, changes, comparable, notes, objections))
    return Comparison(threshold_percent, across_devices, parts)


def _chosen_cases(matches: Sequence[Match], pattern: str) -> set[str]:
    runs = [match.new for match in matches] + [m.counterpart for m in matches if m.history]
    chosen = matching({name for run in runs for name in run.by_name}, pattern)
    if pattern and not chosen:
        raise InputError(f"--filter '{pattern:.200}' matches no case")
    return chosen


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
    if noisy := excess_noise(changes):
        yield f"{noisy} noisy"
