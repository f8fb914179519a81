"""Turns pairs of samples into verdicts."""

from collections.abc import Mapping, Sequence
from enum import Enum
from math import copysign, log1p

from .noise import NoiseModel
from .samples import Sample

FALSE_ALARM_RATE = 0.01  # of whole comparisons, shared out among their cases
# `same` needs a change this far past the threshold to be unlikely.
SAME_MARGIN = 0.05
SAME_DOUBT = 0.05


class Verdict(Enum):
    """The most urgent first, as they are listed."""

    FAILED = "failed"
    SLOWER = "slower"
    NOISY = "noisy"
    FASTER = "faster"
    REMOVED = "removed"
    SKIPPED = "skipped"
    ADDED = "added"
    SAME = "same"


SUSPECT = (Verdict.SLOWER, Verdict.NOISY)


def judge(pairs: Sequence[tuple[Sample, Sample]], threshold: float, runs: int = 1) -> list[Verdict]:
    """`threshold` is a share, and `runs` is how many such comparisons share one exit status."""
    model = NoiseModel(pairs)
    limit = log1p(threshold)

    def verdict(case: int, base: Sample, new: Sample) -> Verdict:
        change = new.median - base.median
        single = min(base.rounds, new.rounds) == 1
        if abs(change) <= limit:
            if single or model.chance(case, limit + SAME_MARGIN - abs(change)) < SAME_DOUBT:
                return Verdict.SAME
            return Verdict.NOISY
        # The model describes means, and the median resists a stray round: both must show it.
        shown = min(abs(change), copysign(1, change) * (new.mean - base.mean))
        if single or model.chance(case, shown) > FALSE_ALARM_RATE / (len(pairs) * runs):
            return Verdict.NOISY
        return Verdict.SLOWER if change > 0 else Verdict.FASTER

    return [verdict(case, *pair) for case, pair in enumerate(pairs)]


def judge_again(
    pairs: Sequence[tuple[Sample, Sample]],
    again: Mapping[int, Sample],
    threshold: float,
    runs: int = 1,
) -> dict[int, Verdict]:
    """The verdicts of the pairs, by index, whose new side was measured again.

    A suspect was picked because its first rounds were extreme, so they are replaced, not added to.
    The luck of its baseline stays, which is why the whole run's count of cases still applies.
    """
    replaced = [(base, again.get(case, new)) for case, (base, new) in enumerate(pairs)]
    verdicts = judge(replaced, threshold, runs)

    def verdict(case: int) -> Verdict:
        # A few cases alone run in another order and memory layout than the baseline's did, so
        # what the whole run did not show is not put down to the code.
        base, new = pairs[case]
        first = (new.median - base.median) * (-1 if verdicts[case] is Verdict.FASTER else 1)
        shown = verdicts[case] is Verdict.SAME or first > log1p(threshold)
        return verdicts[case] if shown else Verdict.NOISY

    return {case: verdict(case) for case in again}
