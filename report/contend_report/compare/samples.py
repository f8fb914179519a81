"""The rounds of one case, reduced to what the noise model needs. Times are natural logarithms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import exp, log, sqrt
from statistics import fmean, median, variance

from ..model import Aggregates, Case

# A round is an outlier when it is this far from the median, and also this many of the other rounds'
# standard deviations from it.
OUTLIER_DISTANCE = log(1.25)
OUTLIER_DEVIATIONS = 8
# A variance this many times that of a longer measurement of the case comes from a stray round.
STRAY_VARIANCE = 9
MAD_TO_DEVIATION = 1.4826
EXACT_ROUNDS = 10**9  # so many that their mean has no error


@dataclass(frozen=True)
class Sample:
    median: float
    mean: float
    rounds: int
    squares: float  # the sum of squared distances from the mean
    freedom: int  # the degrees of freedom of `squares`
    extremes: tuple[float, float] | None  # the fastest and slowest round, where the file has them
    run_variance: float = 0.0  # what separate runs differ by, where several were pooled

    @property
    def seconds(self) -> float:
        return exp(self.median)

    @property
    def single(self) -> bool:
        """Whether it is one round, with no measure of its spread."""
        return self.rounds == 1 and not self.freedom


def sample_of(case: Case | None) -> Sample | None:
    if not (case and case.timed):
        return None
    if case.aggregates:
        return _from_aggregates(case.seconds[0], case.aggregates)
    return from_rounds(case.seconds)


def from_rounds(seconds: Sequence[float]) -> Sample:
    logs = [log(each) for each in seconds]
    middle = median(logs)
    kept = _without_outlier(logs, middle)
    return Sample(
        middle, fmean(kept), len(kept), _squares(kept), len(kept) - 1, (min(kept), max(kept))
    )


def from_pairs(before: Sequence[float], after: Sequence[float]) -> tuple[Sample, Sample]:
    """What the two rounds of a pair share cancels in their ratio, so only the ratios have noise.

    The base is then an exact time, and the new side is that time scaled by each pair's ratio.
    """
    middle = median(map(log, before))
    base = Sample(middle, middle, EXACT_ROUNDS, 0, 0, (middle, middle))
    pairs = zip(before, after, strict=True)
    return base, from_rounds([base.seconds * new / old for old, new in pairs])


def _from_aggregates(middle: float, stated: Aggregates) -> Sample:
    # The spread of the logarithm is, to first order, the relative spread.
    squares = min(stated.deviation / stated.mean, stated.rounds) ** 2 * (stated.rounds - 1)
    return Sample(log(middle), log(stated.mean), stated.rounds, squares, stated.rounds - 1, None)


def pooled(runs: Sequence[Sample]) -> Sample:
    """Joins several runs by their medians, so that one lucky run does not set the baseline."""
    if len(runs) == 1:
        return runs[0]
    medians = [run.median for run in runs]
    if all(run.rounds == 1 for run in runs):  # reruns of one repetition each are rounds
        return from_rounds([run.seconds for run in runs])
    middle = median(medians)
    if len(runs) == 2:
        between = variance(medians)
    else:
        between = (MAD_TO_DEVIATION * median(abs(each - middle) for each in medians)) ** 2
    extremes = [each for run in runs for each in run.extremes or ()]
    return Sample(
        median=middle,
        mean=median(run.mean for run in runs),
        rounds=sum(run.rounds for run in runs),
        squares=sum(run.squares for run in runs),
        freedom=sum(run.freedom for run in runs),
        extremes=(min(extremes), max(extremes)) if len(extremes) == 2 * len(runs) else None,
        run_variance=between * (1 + 1 / len(runs)),
    )


def with_spread_of_both(first: Sample, second: Sample) -> tuple[Sample, Sample]:
    """Pools the two spreads but not the times. A first spread due to a stray round is dropped."""
    squares, freedom = second.squares, second.freedom
    if first.squares * freedom <= STRAY_VARIANCE * squares * first.freedom:
        squares, freedom = squares + first.squares, freedom + first.freedom
    return (
        replace(first, squares=squares, freedom=freedom),
        replace(second, squares=squares, freedom=freedom),
    )


def _without_outlier(logs: list[float], middle: float) -> list[float]:
    """An outlier would widen the case's noise, and so hide a real change."""
    if len(logs) < 3:
        return logs
    *others, farthest = sorted(logs, key=lambda each: abs(each - middle))
    spread = sqrt(_squares(others) / (len(others) - 1))
    limit = max(OUTLIER_DISTANCE, OUTLIER_DEVIATIONS * spread)
    return others if abs(farthest - middle) > limit else logs


def _squares(logs: Sequence[float]) -> float:
    mean = fmean(logs)
    return sum((each - mean) ** 2 for each in logs)
