"""One case's baseline: its newest time, with what the older runs know of its noise."""

from collections.abc import Sequence
from dataclasses import replace
from math import exp, log

from ..analysis.steps import Times, lasting_changes
from .samples import Sample, from_rounds, squares_of

MOST_RUNS = 5
# An older run that is farther than this from the newest measured something else, whether or not
# that lasted. So history can never hide a change of much more than this.
FARTHEST = log(1.1)


def baseline_of(runs: Sequence[Sample], reruns: int) -> Sample:
    """`runs` are oldest first. The last `reruns` of them are rounds of one measurement."""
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
