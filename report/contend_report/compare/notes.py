"""What a reader should know before trusting the verdicts."""

from collections.abc import Iterator, Sequence

from ..text import counted, listing
from .baselines import Match
from .changes import Change

CLOCK_TOLERANCE = 0.01


def notes_on(match: Match, changes: Sequence[Change]) -> Iterator[str]:
    new = match.new
    if not match.baseline:
        yield f"{new.device} is new: it has no baseline."
        return
    base = match.baseline[-1]
    yield f"Baseline: {listing(run.path.name for run in match.baseline)}. New: {new.path.name}."
    if base.device != new.device:
        yield f"The device changed from {base.device} to {new.device}."
    for title, value in new.conditions.items():
        if base.conditions.get(title, value) != value:
            yield f"The {title} changed from {base.conditions[title]} to {value}."
    before, after = base.sm_clock_mhz, new.sm_clock_mhz
    if before and after and abs(after / before - 1) > CLOCK_TOLERANCE:
        yield f"The measured SM clock changed from {before:.0f} to {after:.0f} MHz."
    if match.left_out:
        yield f"Left out as partial or disturbed: {listing(r.path.name for r in match.left_out)}."
    for side, run in (("baseline", base), ("new run", new)):
        if run.partial:
            yield f"The {side} is partial."
        if throttled := sum(case.throttled for case in run.cases.values()):
            yield f"The {side} was throttled in {counted(throttled, 'case')}."
    singles = sum(1 in (c.base.rounds, c.new.rounds) for c in changes if c.base and c.new)
    if singles:
        yield (
            f"One round cannot show a change, and {counted(singles, 'case')} had no more: "
            "repeat with --benchmark_repetitions=3, or --rounds 3 for Contend."
        )
