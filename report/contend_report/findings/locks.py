"""Answers about locks and claims."""

from collections.abc import Callable, Sequence
from itertools import product

from ..grouping import grouped
from ..model import Case
from ..text import axis_settings, counted, joined, listing, span, times
from .evidence import Evidence
from .phrases import Answer, fastest, inputs, sides, time_span, with_lead


def lock_patterns(evidence: Evidence) -> Answer:
    template = "contenders:{}/scheduling:{}/n:256"
    settings = list(product(["blocks", "threads"], ["independent", "lockstep"]))
    fixed = {"n"}
    ran = (
        case for each in settings for case in evidence.outcomes("progress", template.format(*each))
    )
    by_strategy = grouped((case.strategy, case) for case in ran)
    # A Vulkan driver cannot be asked for lock step, so there it is no setting.
    if evidence.backend == "vulkan":
        settings, fixed = settings[::2], {"n", "scheduling"}

    def those_that(went_wrong: Callable[[Case], bool]) -> dict[str, str]:
        return {
            evidence.name(wrong[0]): _where(wrong, len(settings), fixed)
            for cases in by_strategy.values()
            if (wrong := list(filter(went_wrong, cases)))
        }

    hang = those_that(lambda each: each.gave_up)
    # A lock that gave up leaves the count short too, but has not let two holders in.
    lose = those_that(lambda each: each.miscounted)
    hanging, losing = (joined(some) if some else "none that ran" for some in (hang, lose))
    hung = [c for some in by_strategy.values() for c in some if c.gave_up]
    if hung and all(("scheduling", "lockstep") in case.axes for case in hung):
        hanging += " (in lock step)"
    block = fastest(evidence, "progress", template.format("threads", "independent"))
    line = f"Hang: {hanging}. Lose updates: {losing}. Fastest in one block: {block}."
    everyone = inputs("contenders:threads/locks:1/work:0/memory:global/n:{}", "n", [32768, 4096])
    mutexes = (
        f"with {count} threads, {fastest(evidence, 'mutex', axes, 'libcudacxx')}"
        for count, axes in everyone.items()
    )
    details = [
        *(f"{name} hangs {where}." for name, where in hang.items()),
        *(f"{name} loses updates {where}." for name, where in lose.items()),
        f"Fastest mutex on one lock: {'; '.join(mutexes)}.",
        _ticket_or_plain(evidence),
    ]
    return line if by_strategy else "", listing(details, " ")


def _ticket_or_plain(evidence: Evidence) -> str:
    """Every input on which the ticket lock wins, the largest lead first."""
    pairs = evidence.everywhere("mutex", "ticket", "tuned_plain")
    if not pairs:
        return ""
    wins = sorted((pair for pair in pairs if pair.lead > 0), key=lambda pair: -pair.speed)
    count = (
        f"The textbook {evidence.name(pairs[0].subject)} lock beats the library's plain lock, "
        f"{evidence.name(pairs[0].base)}, on {len(wins)} of the {counted(len(pairs), 'input')} "
        "that both ran on."
    )
    if not wins:
        return count
    shared = tuple(each for each in wins[0].base.axes if all(each in w.base.axes for w in wins))
    leads = (
        times(win.speed)
        + " as fast" * (win is wins[0])
        + (len(wins) > 1)
        * f" at {axis_settings(tuple(a for a in win.base.axes if a not in shared))}"
        for win in wins
    )
    subject = f"With {axis_settings(shared)}, it" if shared else "It"
    return f"{count} {subject} is {'; '.join(leads)}."


def _where(cases: Sequence[Case], settings: int, fixed: set[str]) -> str:
    """The settings in which a pattern went wrong, as briefly as is still exact."""
    if len(cases) == settings:
        return "in every setting"
    axes = [tuple(pair for pair in case.axes if pair[0] not in fixed) for case in cases]
    shared = tuple(pair for pair in axes[0] if all(pair in each for each in axes))
    # Each axis has two values, so two cases that share one are all the cases that have it.
    return "with " + (axis_settings(shared) or "; ".join(map(axis_settings, axes)))


def optimistic_claim(evidence: Evidence) -> Answer:
    sweeps = {
        "targets": inputs("work:256/targets:{}/n:1048576", "targets", [16, 1024, 65536, 2**20]),
        "work": inputs("work:{}/targets:65536/n:1048576", "work", [0, 256, 2048, 16384]),
    }
    series = {axis: evidence.series("claim", "optimistic", "lock", sweeps[axis]) for axis in sweeps}
    wins = {axis: won for axis in series if (won := with_lead(series[axis], 1))}
    if wins:
        held = {"targets": "work = 256", "work": "65,536 targets"}
        where = (f"at {axis} = {joined(won)} ({held[axis]})" for axis, won in wins.items())
        speeds = span(pair.speed for won in wins.values() for pair in won.values())
        line = f"It is {speeds} as fast {listing(where, ' and ')}."
    else:
        every = {axis + key: pair for axis in series for key, pair in series[axis].items()}
        line = f"In no case that ran: it takes {time_span(every)} the lock's time."
    targets, work = (sides(series[axis], f"at {axis} = {{}}") for axis in series)
    return line, (
        f"For 2^20 attempts with work = 256, {evidence.strategy('optimistic')} {targets}. "
        f"With 65,536 targets it {work}. Ratios are its speed over the lock's."
    )
