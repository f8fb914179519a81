"""What a reader should know before trusting the verdicts."""

from collections.abc import Iterator, Sequence
from statistics import geometric_mean, median

from ..model import Run
from ..text import counted, listing
from .baselines import Match
from .changes import CONFIRMING_ROUNDS, NEW_METHOD, OTHER_CARD, OTHER_MACHINE, Change
from .origins import device_of

CLOCK_TOLERANCE = 0.01


def notes_on(match: Match, changes: Sequence[Change]) -> Iterator[str]:
    new, device = match.new, device_of(match.new)
    if match.left_out:
        yield f"Left out as partial or disturbed: {listing(r.path.name for r in match.left_out)}."
    if len(match.files) > 1:
        yield f"Reruns, taken as rounds: {listing(file.name for file in match.files)}."
    if not match.baseline:
        yield f"{device} is new: it has no baseline. Its added cases are listed only in JSON."
        yield from (f"The new run {flaw}." for flaw in _flaws(new))
        return
    base = match.baseline[-1]
    if match.paired:
        yield (
            f"Before: {_code_of(base)}. After: {_code_of(new)}. "
            f"Measured in turn on {new.platform}, and judged in pairs of rounds."
        )
    else:
        yield f"Baseline: {listing(r.path.name for r in match.baseline)}. New: {new.path.name}."
    if device_of(base) != device:
        yield f"The device changed from {device_of(base)} to {device}."
    for title, value in new.conditions.items():
        if base.conditions.get(title, value) != value:
            yield f"The {title} changed from {base.conditions[title]} to {value}."
    before, after = (median(run.clocks_mhz or [0]) for run in (base, new))
    if before and after and abs(after / before - 1) > CLOCK_TOLERANCE:
        yield f"The measured SM clock changed from {before:.0f} to {after:.0f} MHz."
    for side, run in (("baseline", base), ("new run", new), ("second measurement", match.again)):
        if run:
            yield from (f"The {side} {flaw}." for flaw in _flaws(run))
    yield from _on_cases(match, changes)


def _code_of(run: Run) -> str:
    def at(name: str, commit: str, dirty: bool) -> str:
        return f"{name} {commit[:7]}" + " with changes" * dirty

    own = run.project and at(run.project.name, run.project.commit, run.project.dirty)
    return listing([own, at("Contend", run.commit, run.dirty)])


def _flaws(run: Run) -> Iterator[str]:
    if run.partial:
        yield "is partial"
    if run.throttled_cases:
        yield f"was throttled in {counted(run.throttled_cases, 'case')}"
    if run.throttle_reasons:
        yield f"was throttled by the driver: {listing(run.throttle_reasons)}"
    if run.other_processes:
        yield "shared its card with another process"


def _on_cases(match: Match, changes: Sequence[Change]) -> Iterator[str]:
    if changed := sum(change.note == NEW_METHOD for change in changes):
        before, after = match.baseline[-1].method, match.new.method
        yield (
            f"The method of measuring changed from {before} to {after} for "
            f"{counted(changed, 'case')}: shown, but not gated. Take a new baseline."
        )
    if match.from_another_card:
        tied = sum(change.note in (OTHER_MACHINE, OTHER_CARD) for change in changes)
        named = all(run.card for run in (match.new, *match.baseline))
        why = "Shown, but not gated, because they time the host or differ between cards"
        ungated = f" {why}: {counted(tied, 'case')}." if tied else ""
        yield f"The baseline {'is' if named else 'may be'} from another card.{ungated}"
    if drifts := [change.drift for change in changes if change.gated and change.drift]:
        oldest = match.history[0].path.name
        yield f"Drift since {oldest}, as a geometric mean: {geometric_mean(drifts):.3f}."
    if unselected := sum(change.expected for change in changes):
        yield (
            f"The new run is a smaller selection, without {counted(unselected, 'case')} "
            "of the baseline: counted as removed, and listed only in JSON."
        )
    if match.again:
        settled = sum(change.first_ratio is not None for change in changes)
        yield f"{counted(settled, 'suspect')} judged by {match.again.path.name}."
        if left := sum(change.suspect and change.first_ratio is None for change in changes):
            yield (
                f"It lacks {CONFIRMING_ROUNDS} rounds of {counted(left, 'suspect')}, "
                "so the first verdict stands there."
            )
    singles = sum(1 in (c.base.rounds, c.new.rounds) for c in changes if c.base and c.new)
    if singles:
        yield (
            f"One round cannot show a change, and {counted(singles, 'case')} had no more: "
            "repeat with --benchmark_repetitions=3, or --rounds 3 for Contend."
        )
