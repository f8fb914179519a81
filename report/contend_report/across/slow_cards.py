"""Points out a card that is slower than the others of its model."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from ..grouping import grouped
from ..model import Run
from ..tables.captions import run_title
from ..text import counted, listing, times
from .costs import Costs, Ratios, costs_of, differences, time_ratios

# These limits apply to the median case, so that a few noisy cases cannot cause a warning.
SLOW_CARD = 1.03
SLOW_FAMILY = 1.05
LEAST_CASES = 5


def slow_cards(runs: Sequence[Run]) -> list[str]:
    """A sentence for each slow card, given one whole run per card."""
    models = grouped(((r.platform, r.gpu.sm_count), (r, costs_of(r))) for r in runs if r.gpu)
    notes = []
    for cards in models.values():
        for run, costs in cards:
            others = [(other, theirs) for other, theirs in cards if other is not run]
            if lag := _lag(time_ratios(costs, _typical(costs, [theirs for _, theirs in others]))):
                notes.append(_note(run, [other for other, _ in others], lag))
    return notes


def _typical(own: Costs, others: Sequence[Costs]) -> Costs:
    """For each case, the median over the other cards that measured it by the same method."""
    typical = {}
    for name, cost in own.items():
        theirs = (each[name] for each in others if name in each)
        if times_taken := [each.median for each in theirs if each.method == cost.method]:
            typical[name] = replace(cost, median=median(times_taken))
    return typical


def _lag(ratios: Ratios) -> str:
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


def _note(run: Run, others: Sequence[Run], lag: str) -> str:
    plural = "s" * (len(others) > 1)
    whom = f"the other card{plural} of its model, label{plural}"
    differing = differences([run, *others])
    return listing(
        [
            f"{run_title(run)} is slower than {whom} {listing(o.label for o in others)}: {lag}.",
            run.other_processes and "Another process was using it.",
            differing and f"The runs also differ in {differing}, so it may not be the card.",
        ],
        " ",
    )
