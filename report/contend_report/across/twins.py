"""Points out a card that is slower than the others of its model."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from ..model import Run
from ..tables.captions import run_title
from ..text import counted, listing, times
from .costs import Costs, costs_of, differences, time_ratios

# Limits on the median case, which a few noisy cases cannot move.
SLOW_CARD = 1.03
SLOW_FAMILY = 1.05
LEAST_CASES = 5


def slow_twins(runs: Sequence[Run]) -> list[str]:
    """A sentence for each slow card, given one whole run a card."""
    models: dict[tuple[str, int | None], list[tuple[Run, Costs]]] = {}
    for run in runs:
        if run.gpu:
            models.setdefault((run.gpu.name, run.gpu.sm_count), []).append((run, costs_of(run)))
    notes = []
    for cards in models.values():
        for run, costs in cards:
            twins = [(twin, theirs) for twin, theirs in cards if twin is not run]
            if lag := _lag(time_ratios(costs, _typical(costs, [theirs for _, theirs in twins]))):
                notes.append(_note(run, [twin for twin, _ in twins], lag))
    return notes


def _typical(own: Costs, twins: Sequence[Costs]) -> Costs:
    """For each case, the median over the twins that measured it by the same method."""
    typical = {}
    for name, cost in own.items():
        theirs = (each[name] for each in twins if name in each)
        if times_taken := [each.median for each in theirs if each.method == cost.method]:
            typical[name] = replace(cost, median=median(times_taken))
    return typical


def _lag(ratios: dict[str, dict[str, float]]) -> str:
    every = [ratio for some in ratios.values() for ratio in some.values()]
    if len(every) < LEAST_CASES:
        return ""
    families = {name: median(r.values()) for name, r in ratios.items() if len(r) >= LEAST_CASES}
    slow = sorted((n for n in families if families[n] > SLOW_FAMILY), key=lambda n: -families[n])
    if median(every) <= SLOW_CARD and not slow:
        return ""
    worst = listing(f"{times(families[name])} in {name}" for name in slow[:3])
    overall = f"the median of {counted(len(every), 'case')} takes {times(median(every))} as long"
    return listing([overall, worst], ", and ")


def _note(run: Run, twins: Sequence[Run], lag: str) -> str:
    whom = "its twin, label" if len(twins) == 1 else "its twins, labels"
    differing = differences([run, *twins])
    return listing(
        [
            f"{run_title(run)} is slower than {whom} {listing(t.label for t in twins)}: {lag}.",
            run.other_processes and "Another process was using it.",
            differing and f"The runs also differ in {differing}, so it may not be the card.",
        ],
        " ",
    )
