"""What became of each case of one new run."""

from dataclasses import dataclass, replace
from math import exp

from ..model import Status
from ..reading.timings import Timing
from .baselines import Match
from .samples import Sample, pooled
from .verdicts import Verdict, judge


@dataclass(frozen=True)
class Change:
    name: str
    verdict: Verdict
    gated: bool
    note: str = ""
    base: Sample | None = None
    new: Sample | None = None
    drift: float | None = None  # new time over that of the oldest run
    newly_skipped: bool = False

    @property
    def ratio(self) -> float | None:
        return exp(self.new.median - self.base.median) if self.base and self.new else None


def changes_of(match: Match, threshold: float, runs: int) -> list[Change]:
    # Only the latest run says what is removed, or a case would stay so for several runs more.
    latest = match.baseline[-1].cases if match.baseline else {}
    changes = {name: _unjudged(name, match) for name in {**match.new.cases, **latest}}
    # Apart, so that noisy host timings neither loosen nor tighten the gate.
    for gated in (True, False):
        pairs = {
            name: (change.base, change.new)
            for name, change in changes.items()
            if change.gated is gated and change.base and change.new
        }
        for name, verdict in zip(pairs, judge(list(pairs.values()), threshold, runs), strict=True):
            changes[name] = replace(changes[name], verdict=verdict)
    return list(changes.values())


def _unjudged(name: str, match: Match) -> Change:
    """A case with a time on both sides is `noisy` until the model has seen it."""
    earlier = [run.cases[name] for run in match.baseline if name in run.cases]
    samples = [each.sample for each in earlier if each.sample]
    new = match.new.cases.get(name)
    exemption = _exemption(new or earlier[-1])
    change = Change(
        name,
        Verdict.NOISY,
        gated=not exemption,
        note=exemption,
        base=pooled(samples) if samples else None,
        new=new.sample if new else None,
    )
    if new is None:
        return replace(change, verdict=Verdict.REMOVED)
    if new.status is Status.FAILED:
        # A wrong answer or a crash is not a timing, so nothing is exempt.
        return replace(change, verdict=Verdict.FAILED, gated=True, note=new.reason)
    if new.status is Status.SKIPPED:
        newly = bool(earlier) and earlier[-1].status is not Status.SKIPPED
        return replace(change, verdict=Verdict.SKIPPED, note=new.reason, newly_skipped=newly)
    if not any(each.status is Status.MEASURED for each in earlier):
        note = f"{earlier[-1].status.value} in the baseline" if earlier else exemption
        return replace(change, verdict=Verdict.ADDED, note=note)
    if not (change.base and change.new):
        return replace(change, note="a time is zero or not a number")
    oldest = match.history[0].cases.get(name)
    if len(match.history) > 1 and oldest and oldest.sample:
        return replace(change, drift=exp(change.new.median - oldest.sample.median))
    return change


def _exemption(timing: Timing) -> str:
    if timing.demonstration:
        return "demonstration, not gated"
    return "host timing, not gated" if timing.host else ""
