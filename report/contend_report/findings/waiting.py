"""Answers about locks, claims and threads that wait."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product

from ..model import Case, Round
from ..text import axis_settings, listing
from .evidence import Evidence, Pair
from .phrases import NOT_RUN, fastest, inputs, joined, present, relation, sides, verdict


def lock_patterns(evidence: Evidence) -> str:
    template = "contenders:{}/scheduling:{}/n:256"
    settings = list(product(["blocks", "threads"], ["independent", "lockstep"]))
    by_strategy: dict[str, list[Case]] = {}
    for setting in settings:
        for case in evidence.outcomes("progress", template.format(*setting)):
            by_strategy.setdefault(case.strategy, []).append(case)

    def those_that(went_wrong: Callable[[Round], bool]) -> str:
        culprits = []
        for cases in by_strategy.values():
            if wrong := [case for case in cases if any(map(went_wrong, case.rounds))]:
                where = _where(wrong, len(settings))
                culprits.append(f"{evidence.name(wrong[0])} ({where})")
        return joined(culprits) if culprits else "none that ran" if by_strategy else NOT_RUN

    hang = those_that(lambda each: each.gave_up)
    # A lock that gave up leaves the count short too, but has not let two holders in.
    lose = those_that(lambda each: bool(each.lost_updates) and not each.gave_up)
    block = fastest(evidence, "progress", template.format("threads", "independent"))
    everyone = "contenders:threads/locks:1/work:0/memory:global/n:32768"
    return (
        f"Hang: {hang}. Lose updates: {lose}. Fastest correct pattern in one block: {block}. "
        "Fastest mutex with every thread on one lock: "
        f"{fastest(evidence, 'mutex', everyone, 'libcudacxx')}."
    )


def _where(cases: Sequence[Case], settings: int) -> str:
    """The settings in which a pattern went wrong, as briefly as is still exact."""
    if len(cases) == settings:
        return "in every setting"
    axes = [tuple(pair for pair in case.axes if pair[0] != "n") for case in cases]
    shared = tuple(pair for pair in axes[0] if all(pair in each for each in axes))
    # Each axis has two values, so two cases that share one are all the cases that have it.
    return axis_settings(shared) or "; ".join(map(axis_settings, axes))


def optimistic_claim(evidence: Evidence) -> str:
    def against_lock(axis: str, template: str, values: list[int]) -> str:
        series = evidence.series("claim", "optimistic", "lock", inputs(template, axis, values))
        return sides(series, f"at {axis} = {{}}")

    targets = against_lock("targets", "work:256/targets:{}/n:1048576", [16, 1024, 65536, 2**20])
    work = against_lock("work", "work:{}/targets:65536/n:1048576", [0, 256, 2048, 16384])
    name = evidence.strategy("optimistic")
    return (
        f"For 2^20 attempts with work = 256, {name} {targets}. With 65,536 targets it {work}. "
        "Ratios are its speed over the lock's."
    )


def token_hop(evidence: Evidence) -> str:
    template = "contenders:{}/scheduling:independent/rows:1/n:256"
    hops = (
        f"between {between}, {fastest(evidence, 'token', template.format(contenders))}"
        for contenders, between in (("threads", "lanes"), ("warps", "warps"), ("blocks", "blocks"))
    )
    return f"The fastest hop from one column to the next, with a word of data: {'; '.join(hops)}."


def spinners(evidence: Evidence) -> str:
    settings = product(["warp", "sm", "other_sms"], ["other", "same"], [3, 25, 100])
    names = ["place:{}/line:{}/spinning_percent:{}/n:1024".format(*each) for each in settings]
    series = evidence.series("spinners", "spin", "alone", dict(zip(names, names, strict=True)))
    pairs = present(series)
    if not pairs:
        return NOT_RUN

    def placement(pair: Pair) -> str:
        axes = pair.subject.axes
        return axis_settings(tuple(each for each in axes if each[0] in ("place", "line")))

    worst = min(pairs, key=lambda axes: pairs[axes].speed)
    place = placement(pairs[worst])
    rest = [pair for pair in pairs.values() if placement(pair) != place]
    sleeping = evidence.versus("spinners", "sleep", "alone", worst)
    share = dict(pairs[worst].subject.axes)["spinning_percent"]
    return listing(
        [
            verdict(series, -1),
            f"At worst ({place}, {evidence.strategy('spin')} on {share}% of the threads there) "
            f"the worker {relation(pairs[worst], 'when alone')}.",
            sleeping
            and f"With {evidence.name(sleeping.subject)} between polls, it {relation(sleeping)}.",
            rest
            and "At any other place and line, at worst it "
            f"{relation(min(rest, key=lambda pair: pair.speed))}.",
        ],
        " ",
    )


_SHAPES: Mapping[str, str] = {
    "chains": "shape:deep/n:262144",
    "a tree": "shape:wide/n:4194304",
    "a grid": "shape:grid/n:65536",
    "a power-law graph": "shape:power_law/n:65536",
}


def persistent_queue(evidence: Evidence) -> str:
    tuned = evidence.series("queue", "tuned", "relaunch", _SHAPES)
    plain = evidence.series("queue", "persistent", "relaunch", _SHAPES)
    return listing(
        [
            present(tuned) and verdict(tuned, 1),
            f"The library's queue, {evidence.strategy('tuned')}, {sides(tuned, 'on {}')}.",
            f"The simple one, {evidence.strategy('persistent')}, {sides(plain, 'on {}')}.",
            "Ratios are speeds over a launch a level, and depend on the host's cost of a launch.",
        ],
        " ",
    )
