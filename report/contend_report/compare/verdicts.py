"""Turns pairs of samples into verdicts, by how far noise alone may move each case.

Three rounds say little about a case's noise, but a thousand cases say much about which levels of
noise occur. A mixture of levels is fitted to all cases, and each case's own spread then says how
likely it is to be at each level.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from math import copysign, erfc, log, log1p, sqrt

import numpy as np
from numpy.typing import NDArray

from .samples import Pair, Sample, with_spread_of_both

Array = NDArray[np.float64]

LEVELS = np.geomspace(1e-4, 2, 45)  # standard deviations of one round's log time
# One imagined case spread over all levels: none is ruled out, and a lone case gets a t-test.
PRIOR = 1 / len(LEVELS)
FITTING_STEPS = 100

FALSE_ALARM_RATE = 0.01  # per comparison; it is divided among the cases
# A case is `same` only if a true change of SAME_MARGIN past the threshold has a probability under
# SAME_DOUBT.
SAME_MARGIN = 0.05
SAME_DOUBT = 0.05
# A case found slower stays so if a second measurement shows this share of the threshold.
CONFIRMING_SHARE = 0.5
# A change must also leave the range of the baseline's recent runs, by this share of the threshold.
HISTORY_SHARE = 0.5
# Cards of one model differ a little in many cases, so a change must pass the threshold by this.
CARD_MARGIN = log(1.02)
# A change needs no noise model when every round of one side is this far from every round of the
# other. A CPU's rounds can be far apart by themselves, so there the gap must also be several times
# the baseline's range.
CLEAR_GAP = log(1.2)
CLEAR_RANGES = 3
GPU_LARGEST_JUMP = log(1.5)  # a change this large counts even in the shortest launch


class NoiseModel:
    def __init__(self, pairs: Sequence[Pair], shared_variance: float) -> None:
        """`shared_variance` is the variance common to a run's rounds, over that of one round."""
        sides = [(s.squares, s.freedom, 1 / s.rounds) for pair in pairs for s in pair]
        # Each is a column with a row per case, summed over the two sides.
        squares, freedom, of_rounds = np.hsplit(np.reshape(sides, (-1, 2, 3)).sum(axis=1), 3)
        self._shares = _level_shares(squares, freedom)
        self._errors = LEVELS * np.sqrt(of_rounds + 2 * shared_variance)

    def chance(self, case: int, distance: float) -> float:
        """The probability that noise alone raises the case's log ratio by `distance` or more."""
        scores = (distance / sqrt(2) / self._errors[case]).tolist()
        return float(self._shares[case] @ [erfc(score) for score in scores]) / 2


def _level_shares(squares: Array, freedom: Array) -> Array:
    """For each case, the probability of each level, by expectation maximisation."""
    log_likelihood = -freedom * np.log(LEVELS) - squares / (2 * LEVELS**2)
    likelihood = np.exp(log_likelihood - log_likelihood.max(axis=1, keepdims=True))
    informative = (freedom > 0).astype(np.float64)
    shares: Array = likelihood / likelihood.sum(axis=1, keepdims=True)
    for _ in range(FITTING_STEPS):  # in place, since allocating would take most of the time
        shares *= informative
        # A case is left out of its own prior, or its few rounds would count twice.
        np.subtract(shares.sum(axis=0) + PRIOR, shares, out=shares)
        shares *= likelihood
        shares /= shares.sum(axis=1, keepdims=True)
    return shares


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


@dataclass(frozen=True)
class Standard:
    threshold: float  # as a fraction: 0.05 is 5%
    runs: int = 1  # how many such comparisons share one exit status
    on_gpu: bool = False
    method: int = 1  # the oldest way of measuring on either side
    paired: bool = False  # the two sides' rounds alternated, so no error is common to one side's

    # These allow for noise between runs that the rounds of one run do not show, as measured on
    # H100s. Method 1 used the same addresses in every round, with few samples of short launches.

    @property
    def shared_variance(self) -> float:
        """Of an error common to all rounds, as a share of one round's variance."""
        return (0.15 if self.method > 1 else 1 / 3) if self.on_gpu else 0

    @property
    def least_seconds(self) -> float:
        """By which a short launch can differ between two runs."""
        return (0.4e-6 if self.method > 1 else 1.5e-6) if self.on_gpu else 0


def judge(pairs: Sequence[Pair], standard: Standard) -> list[Verdict]:
    model = NoiseModel(pairs, 0 if standard.paired else standard.shared_variance)
    limit = log1p(standard.threshold)
    allowed = FALSE_ALARM_RATE / (max(len(pairs), 1) * standard.runs)

    def verdict(case: int, base: Sample, new: Sample) -> Verdict:
        if base == new:  # one measurement on both sides, however wide its spread
            return Verdict.SAME
        change = new.median - base.median
        single = base.single or new.single
        if abs(change) <= limit:
            if single or model.chance(case, limit + SAME_MARGIN - abs(change)) < SAME_DOUBT:
                return Verdict.SAME
            return Verdict.NOISY
        if single or not is_beyond_limits(base, new, standard):
            return Verdict.NOISY
        # The model describes means, and the median resists a stray round: both must show it.
        shown = min(abs(change), copysign(1, change) * (new.mean - base.mean))
        if not _clearly_apart(base, new, standard) and model.chance(case, shown) > allowed:
            return Verdict.NOISY
        return Verdict.SLOWER if change > 0 else Verdict.FASTER

    return [verdict(case, *pair) for case, pair in enumerate(pairs)]


def is_beyond_limits(base: Sample, new: Sample, standard: Standard) -> bool:
    """Whether the change passes the threshold, and what runs differ by however quiet they are."""
    change, limit = new.median - base.median, log1p(standard.threshold)
    is_tiny = abs(new.seconds - base.seconds) < standard.least_seconds
    if is_tiny and abs(change) < GPU_LARGEST_JUMP:
        return False
    least, most = base.history or (base.median, base.median)
    if least - HISTORY_SHARE * limit < new.median < most + HISTORY_SHARE * limit:
        return False
    return abs(change) > limit + (CARD_MARGIN if base.another_card else 0)


def _clearly_apart(base: Sample, new: Sample, standard: Standard) -> bool:
    """An uneven slowdown widens the new rounds' spread, but must not be taken for noise."""
    if not (base.extremes and new.extremes):
        return False
    (base_least, base_most), (new_least, new_most) = base.extremes, new.extremes
    gap = max(new_least - base_most, base_least - new_most)
    # With paired rounds, all the noise is on the new side.
    noise = new_most - new_least if standard.paired else base_most - base_least
    return gap > max(CLEAR_GAP, 0 if standard.on_gpu else CLEAR_RANGES * noise)


def judge_again(
    pairs: Sequence[Pair],
    first: Sequence[Verdict],
    again: Mapping[int, Sample],
    standard: Standard,
) -> dict[int, Verdict]:
    """The verdicts of the pairs, by index, whose new side was measured again.

    The two measurements are never averaged. The first was picked for being extreme. The second ran
    in another order and memory layout than the baseline, which alone can move a case.
    The baseline's luck is in both, so the whole run's count of cases still applies.
    """

    def judged_with(samples: Mapping[int, Sample]) -> list[Verdict]:
        return judge([(base, samples.get(i, new)) for i, (base, new) in enumerate(pairs)], standard)

    both = {case: with_spread_of_both(pairs[case][1], second) for case, second in again.items()}
    whole, alone = (judged_with({case: both[case][side] for case in both}) for side in (0, 1))

    limit = log1p(standard.threshold)

    def verdict(case: int) -> Verdict:
        base = pairs[case][0]
        # Measuring again does not average out what two cards differ by.
        confirming = limit + CARD_MARGIN if base.another_card else CONFIRMING_SHARE * limit
        if first[case] is Verdict.SLOWER and again[case].median - base.median > confirming:
            return Verdict.SLOWER
        return alone[case] if alone[case] in (Verdict.SAME, whole[case]) else Verdict.NOISY

    return {case: verdict(case) for case in again}
