"""What became of each case of one new run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import exp

from ..model import Case, Role, Run, Status
from .baselines import Match
from .samples import MOST_RUNS, Sample, baseline_of, from_pairs, sample_of
from .strategies import slower_together
from .verdicts import SUSPECT, Standard, Verdict, judge, judge_again

CONFIRMING_ROUNDS = 10
# Why a case with a verdict does not fail the comparison.
NEW_METHOD = "method changed, not gated"
OTHER_MACHINE = "depends on the host machine, not gated"
OTHER_CARD = "differs between cards of one model, not gated"
WITH_STRATEGY = "too noisy alone, but most cases of its strategy are slower"


@dataclass(frozen=True)
class Change:
    name: str
    verdict: Verdict
    gated: bool
    note: str = ""
    base: Sample | None = None
    new: Sample | None = None
    oldest: Sample | None = None  # from the oldest earlier run, if there are several
    first_ratio: float | None = None  # both are set only for a suspect that was measured again
    second_ratio: float | None = None
    newly_skipped: bool = False
    expected: bool = False  # removed by a smaller selection, or added with a new device

    @property
    def ratio(self) -> float | None:
        return _ratio(self.new, self.base)

    @property
    def drift(self) -> float | None:
        return _ratio(self.new, self.oldest)

    @property
    def lost(self) -> bool:
        """Whether the baseline has it, and the new run should have it but does not."""
        return self.newly_skipped or (self.verdict is Verdict.REMOVED and not self.expected)

    @property
    def one_round(self) -> bool:
        """Whether either side has a single round, which says nothing about its noise."""
        return any(side and side.single for side in (self.base, self.new))

    @property
    def undecided(self) -> bool:
        """Whether it could have become slower without the comparison being able to tell."""
        return self.verdict is Verdict.NOISY or self.one_round or self.note == NEW_METHOD

    @property
    def suspect(self) -> bool:
        return self.gated and self.verdict in SUSPECT


def _ratio(new: Sample | None, old: Sample | None) -> float | None:
    return exp(new.median - old.median) if new and old else None


def ratios_of(changes: Iterable[Change]) -> list[float]:
    return [change.ratio for change in changes if change.ratio]


def strategy_of(change: Change, run: Run) -> str:
    """Such as `histogram/tuned`. In another project's file, it is the benchmark function."""
    return "/".join(change.name.split("/")[: 1 if run.foreign else 2])


def changes_of(match: Match, threshold: float, runs: int) -> list[Change]:
    latest = match.counterpart.by_name if match.history else {}
    changes = {name: _unjudged(name, match) for name in {**match.new.by_name, **latest}}
    on_gpu = bool(match.new.gpu)
    hosts = {case.name for case in match.new.cases if match.new.beside_gpu(case)}
    method = min(run.method for run in (match.new, *match.baseline))
    # Each group gets its own noise model, so that noisy host timings do not affect the gate.
    for gated, host in product((True, False), repeat=2):
        group = [c for c in changes.values() if (c.gated, c.name in hosts) == (gated, host)]
        standard = Standard(threshold, runs, on_gpu and not host, method, match.paired)
        changes |= {change.name: change for change in _judged(group, match, standard)}
    return list(changes.values())


def _judged(group: Sequence[Change], match: Match, standard: Standard) -> list[Change]:
    timed = [change for change in group if change.base and change.new]
    pairs = [(change.base, change.new) for change in timed if change.base and change.new]
    first = judge(pairs, standard)
    strategies = [strategy_of(change, match.new) for change in timed]
    for case in slower_together(pairs, first, strategies, standard):
        first[case] = Verdict.SLOWER
        timed[case] = replace(timed[case], note=timed[case].note or WITH_STRATEGY)
    timed = [replace(each, verdict=verdict) for each, verdict in zip(timed, first, strict=True)]
    second = match.again.by_name if match.again else {}
    samples = {case: sample_of(second.get(c.name)) for case, c in enumerate(timed) if c.suspect}
    # One of the rounds may have been set aside as an outlier.
    again = {case: s for case, s in samples.items() if s and s.rounds + 1 >= CONFIRMING_ROUNDS}
    if again:
        for case, verdict in judge_again(pairs, first, again, standard).items():
            timed[case] = _settled(timed[case], verdict, again[case])
    return timed


def _settled(first: Change, verdict: Verdict, again: Sample) -> Change:
    """Keeps the first time, taken as the baseline's was, unless the second one clears the case."""
    second = _ratio(again, first.base)
    return replace(
        first,
        verdict=verdict,
        new=again if verdict is Verdict.SAME else first.new,
        first_ratio=first.ratio,
        second_ratio=second,
        note=f"{first.ratio:.3f} at first, {second:.3f} when measured again",
    )


def _unjudged(name: str, match: Match) -> Change:
    """A case with a time on both sides is `noisy` until the noise model has judged it."""
    earlier = [run.by_name[name] for run in match.history if name in run.by_name]
    new = match.new.by_name.get(name)
    timings = match.timings(name)
    reruns = match.newest_timings(name)
    newest = [case for _, case in reruns]
    another_card = any(match.is_from_another_card(run) for run, _ in reruns)
    samples = [sample for _, case in timings[-2 * MOST_RUNS :] if (sample := sample_of(case))]
    base = replace(baseline_of(samples, len(reruns)), another_card=another_card) if reruns else None
    latest, exemption = new or earlier[-1], ""
    if latest.role is Role.DEMONSTRATION:
        exemption = "demonstration, not gated"
    elif (match.new if new else match.counterpart).beside_gpu(latest):
        exemption = "host timing, not gated"
    elif new and new.timed and newest:
        if newest[-1].method != new.method:
            exemption = NEW_METHOD
        elif another_card and _times_host(match, new, newest):
            exemption = OTHER_MACHINE
        elif another_card and any(each.depends_on_card for each in (new, *newest)):
            exemption = OTHER_CARD
    change = Change(name, Verdict.NOISY, not exemption, exemption, base=base, new=sample_of(new))
    if new is None:
        return replace(change, verdict=Verdict.REMOVED, expected=match.is_selection)
    if new.status is Status.FAILED:
        # A wrong answer or a crash is not a timing, so nothing is exempt.
        return replace(change, verdict=Verdict.FAILED, gated=True, note=new.reason)
    again = match.again.by_name.get(name) if match.again else None
    if again and again.status is Status.FAILED:
        note = f"when measured again: {again.reason}"
        return replace(change, verdict=Verdict.FAILED, gated=True, note=note, new=None)
    if new.status is Status.SKIPPED:
        newly = bool(earlier) and earlier[-1].status is not Status.SKIPPED
        return replace(change, verdict=Verdict.SKIPPED, note=new.reason, newly_skipped=newly)
    if not any(each.status is Status.MEASURED for each in earlier):
        note = f"{earlier[-1].status.value} in the baseline" if earlier else exemption
        return replace(change, verdict=Verdict.ADDED, note=note, expected=not match.baseline)
    if not (change.base and change.new):
        return replace(change, note="a time is zero or not a number")
    if match.paired and earlier[0].rounds == new.rounds:
        base, after = from_pairs(earlier[0].seconds, new.seconds)
        return replace(change, base=base, new=after)
    oldest = match.oldest.by_name.get(name)
    if oldest and oldest.method == new.method and len(match.history) > 1:
        return replace(change, oldest=sample_of(oldest))
    return change


def _times_host(match: Match, new: Case, earlier: Sequence[Case]) -> bool:
    """Asks the baseline, so that a case that starts to wait for the host is still gated."""
    recorded = match.baseline[-1].method > 1  # method 1 did not record it
    return any(each.times_host for each in (earlier if recorded else (new, *earlier)))
