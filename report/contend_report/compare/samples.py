"""The rounds of one case, and its earlier runs, reduced to what the noise model needs.

Times are natural logarithms.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import exp, log, sqrt
from statistics import fmean, median

from ..analysis.costs import Times, lasting_changes
from ..model import Case

# A round is an outlier when it is this far from the median, and also this many of the other rounds'
# standard deviations from it.
OUTLIER_DISTANCE = log(1.25)
OUTLIER_DEVIATIONS = 8
# A variance this many times that of a longer measurement of the case comes from a stray round.
STRAY_VARIANCE = 9
EXACT_ROUNDS = 10**9  # so many that their mean has no error
MOST_RUNS = 5
# An older run that is farther than this from the newest measured something else, whether or not
# that lasted. So history can never hide a change of much more than this.
FARTHEST = log(1.1)


@dataclass(frozen=True)
class Sample:
    median: float
    mean: float
    rounds: int
    squares: float  # the sum of squared distances from the mean
    freedom: int  # the degrees of freedom of `squares`
    extremes: tuple[float, float] | None  # the fastest and slowest round, where the file has them
    logs: tuple[float, ...] = ()  # every round, in order, where the file has them
    history: tuple[float, float] | None = None  # the least and greatest median of several runs
    another_card: bool = False  # for a baseline: it is not from the new run's card

    @property
    def seconds(self) -> float:
        return exp(self.median)

    @property
    def single(self) -> bool:
        """Whether it is one round, with no measure of its spread."""
        return self.rounds == 1 and not self.freedom


Pair = tuple[Sample, Sample]  # the baseline, and the new run


def sample_of(case: Case | None) -> Sample | None:
    if not (case and case.timed):
        return None
    if not (stated := case.aggregates):
        return from_rounds(case.seconds)
    # The spread of the logarithm is, to first order, the relative spread.
    spread, freedom = min(stated.deviation / stated.mean, stated.rounds), stated.rounds - 1
    middle, mean = log(case.seconds[0]), log(stated.mean)
    return Sample(middle, mean, stated.rounds, spread**2 * freedom, freedom, None)


def from_rounds(seconds: Sequence[float]) -> Sample:
    logs = [log(each) for each in seconds]
    middle = median(logs)
    kept = _without_outlier(logs, middle)
    extremes = min(kept), max(kept)
    return Sample(
        middle, fmean(kept), len(kept), squares_of(kept), len(kept) - 1, extremes, tuple(logs)
    )


def from_pairs(before: Sequence[float], after: Sequence[float]) -> Pair:
    """What the two rounds of a pair share cancels in their ratio, so only the ratios have noise.

    The base is then an exact time, and the new side is that time scaled by each pair's ratio.
    """
    base = as_exact(from_rounds(before))
    pairs = zip(before, after, strict=True)
    return base, from_rounds([base.seconds * new / old for old, new in pairs])


def as_exact(sample: Sample) -> Sample:
    middle = sample.median
    return Sample(middle, middle, EXACT_ROUNDS, 0, 0, (middle, middle), sample.logs)


def with_spread_of_both(first: Sample, second: Sample) -> list[Sample]:
    """Pools the two spreads but not the times. A first spread due to a stray round is dropped."""
    squares, freedom = second.squares, second.freedom
    if first.squares * freedom <= STRAY_VARIANCE * squares * first.freedom:
        squares, freedom = squares + first.squares, freedom + first.freedom
    return [replace(each, squares=squares, freedom=freedom) for each in (first, second)]


def _without_outlier(logs: list[float], middle: float) -> list[float]:
    """An outlier would widen the case's noise, and so hide a real change."""
    if len(logs) < 3:
        return logs
    *others, farthest = sorted(logs, key=lambda each: abs(each - middle))
    spread = sqrt(squares_of(others) / (len(others) - 1))
    limit = max(OUTLIER_DISTANCE, OUTLIER_DEVIATIONS * spread)
    return others if abs(farthest - middle) > limit else logs


def squares_of(logs: Sequence[float]) -> float:
    mean = fmean(logs)
    return sum((each - mean) ** 2 for each in logs)


def baseline_of(runs: Sequence[Sample], reruns: int) -> Sample:
    """The newest time, with what the older runs know of its noise.

    `runs` are oldest first. The last `reruns` of them are rounds of one measurement.
    """
    if reruns > 1:
        runs = [*runs[:-reruns], from_rounds([run.seconds for run in runs[-reruns:]])]
    newest = runs[-1]
    level = _since_last_change(runs[-MOST_RUNS:])
    medians = [run.median for run in level]
    squares, freedom = sum(run.squares for run in level), sum(run.freedom for run in level)
    if not freedom:  # single rounds, whose noise shows only between the runs
        squares, freedom = squares_of(medians), len(level) - 1
    if not freedom and len(runs) > 1:  # one round of new code: only the old code shows any noise
        older = baseline_of(runs[:-1], 1)
        squares, freedom = older.squares, older.freedom
    history = (min(medians), max(medians)) if len(level) > 1 else None
    return replace(newest, squares=squares, freedom=freedom, history=history)


def _since_last_change(runs: Sequence[Sample]) -> Sequence[Sample]:
    far = [at + 1 for at, run in enumerate(runs) if abs(run.median - runs[-1].median) > FARTHEST]
    steps = [at for at, _ in lasting_changes(list(map(_times, runs)))]
    return runs[max([0, *far, *steps]) :]


def _times(run: Sample) -> Times:
    least, most = run.extremes or (run.median, run.median)
    return Times(exp(least), run.seconds, exp(most), run.rounds)
