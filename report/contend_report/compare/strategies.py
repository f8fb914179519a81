"""Finds a strategy that is slower although its cases, one at a time, are too noisy to show it.

The cases are averaged round by round. Noise of their own then cancels, while noise that they share,
such as that of one process, stays and is allowed for.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import exp, log1p
from statistics import fmean, median, median_low, mode

from ..grouping import grouped
from .samples import Pair, Sample, as_exact, from_rounds
from .verdicts import (
    CLEAR_GAP,
    CLEAR_RANGES,
    FALSE_ALARM_RATE,
    NoiseModel,
    Standard,
    Verdict,
    is_beyond_limits,
)

MEDIAN_ERROR = 1.16  # the noise of the median of three rounds, over that of their mean
# For a lone case, the baseline must have this many degrees of freedom to show that it is quiet.
LEAST_FREEDOM = 5


def slower_together(
    pairs: Sequence[Pair], verdicts: Sequence[Verdict], names: Sequence[str], standard: Standard
) -> list[int]:
    """The indices of the `noisy` cases that are slower by the evidence of their whole strategy."""
    judged = [case for case, pair in enumerate(pairs) if not any(s.single for s in pair)]
    strategies = list(grouped((names[case], case) for case in judged).values())
    averages = [_average([pairs[case] for case in cases]) for cases in strategies]
    shared = standard.shared_variance
    if standard.paired:
        by_both = NoiseModel([(as_exact(base), new) for base, new in averages], 0)
    else:
        by_both = NoiseModel(averages, shared)
    # An uneven slowdown widens the new rounds' spread. Had nothing changed, they would be as quiet
    # as the baseline's, so a large change is also judged by the baseline's noise alone.
    unspread = [(base, replace(new, squares=0, freedom=0)) for base, new in averages]
    by_baseline = NoiseModel(unspread, shared)
    freedom = sum(base.freedom for base, _ in averages)
    # A CPU's noise changes with its other load, so there one case may be a burst of noise.
    trusts_one_case = freedom >= LEAST_FREEDOM and (standard.on_gpu or standard.paired)
    allowed = FALSE_ALARM_RATE / (2 * max(len(strategies), 1) * standard.runs)

    def is_slower(strategy: int, cases: Sequence[int]) -> bool:
        base, new = averages[strategy]
        change = median(pairs[case][1].median - pairs[case][0].median for case in cases)
        if len(cases) > 1 and by_both.chance(strategy, min(change, new.mean - base.mean)) < allowed:
            return True
        # Of two rounds, one stray would move the median.
        lower = median_low(new.logs or [new.median]) - base.median
        if change <= CLEAR_GAP or lower <= log1p(standard.threshold):
            return False
        if len(cases) == 1 and not trusts_one_case:
            return False
        # A GPU's rounds are seldom this far apart, so there the baseline's range is test enough.
        rounds = base.logs if standard.on_gpu else ()
        if len(rounds) > 1 and change > CLEAR_RANGES * (max(rounds) - min(rounds)):
            return True
        return by_baseline.chance(strategy, change / MEDIAN_ERROR) < allowed

    found = []
    for strategy, cases in enumerate(strategies):
        longer = (case for case in cases if pairs[case][1].median > pairs[case][0].median)
        slow = [case for case in longer if is_beyond_limits(*pairs[case], standard)]
        if 2 * len(slow) > len(cases) and is_slower(strategy, cases):
            found += [case for case in slow if verdicts[case] is Verdict.NOISY]
    return found


def _average(pairs: Sequence[Pair]) -> Pair:
    """Each round's geometric mean over the cases, as a multiple of their baselines."""
    rounds = mode((len(base.logs), len(new.logs)) for base, new in pairs)
    if min(rounds) < 2 or (len(pairs) == 1 and pairs[0][0].freedom):
        # There is nothing to average, as in a file of aggregates. The median case stands for all.
        ordered = sorted(pairs, key=lambda pair: pair[1].median - pair[0].median)
        return ordered[(len(pairs) - 1) // 2]
    alike = [(base, new) for base, new in pairs if (len(base.logs), len(new.logs)) == rounds]

    def side(which: int) -> Sample:
        cases = [[each - pair[0].median for each in pair[which].logs] for pair in alike]
        mean = from_rounds([exp(fmean(one_round)) for one_round in zip(*cases, strict=True)])
        # A few rounds can agree by luck. The cases' own spreads show the least noise to expect.
        least = fmean(pair[which].squares / max(pair[which].freedom, 1) for pair in alike)
        return replace(mean, squares=max(mean.squares, mean.freedom * least / len(alike)))

    return side(0), side(1)
