"""Points out a card that is slower than the others of its model."""

from collections.abc import Sequence
from statistics import median

from ..grouping import grouped
from ..model import Run
from ..text import counted, listing, times
from .captions import run_title
from .costs import Ratios, costs_of, speeds_over
from .facts import differences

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
            speeds = grouped(p for _, base in others for p in speeds_over(base, costs).items())
            if lag := _lag({key: 1 / median(some) for key, some in speeds.items()}):
                notes.append(_note(run, [other for other, _ in others], lag))
    return notes


def _lag(ratios: Ratios) -> str:
    """`ratios` has each case's time over the median of the other cards' times."""
    every, by_family = ratios.values(), grouped((key.family, ratios[key]) for key in ratios)
    if len(every) < LEAST_CASES:
        return ""
    families = {name: median(r) for name, r in by_family.items() if len(r) >= LEAST_CASES}
    slow = sorted((n for n in families if families[n] > SLOW_FAMILY), key=lambda n: -families[n])
    if median(every) <= SLOW_CARD and not slow:
        return ""
    worst = listing(f"{times(families[name])} in {name}" for name in slow[:3])
    overall = f"the median of {counted(len(every), 'case')} takes {times(median(every))} as long"
    return listing([overall, worst], ", and ")


def _note(run: Run, others: Sequence[Run], lag: str) -> str:
    whom = "cards of its model, labels" if len(others) > 1 else "card of its model, label"
    note = f"{run_title(run)} is slower than the other {whom} {listing(o.label for o in others)}"
    note += f": {lag}. Another process was using it." if run.other_processes else f": {lag}."
    if differing := differences([run, *others]):
        note += f" The runs also differ in {differing}, so it may not be the card."
    return note
