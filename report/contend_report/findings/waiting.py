"""Answers about threads that wait."""

from collections.abc import Mapping
from itertools import product

from ..stats import Pair
from ..text import axis_settings, joined, listing, span
from .evidence import Evidence
from .phrases import Answer, fastest, present, relation, sides, time_span, verdict, with_lead


def token_hop(evidence: Evidence) -> Answer:
    template = "contenders:{}/scheduling:independent/rows:1/n:256"
    hops = {
        between: template.format(contenders)
        for contenders, between in (("threads", "lanes"), ("warps", "warps"), ("blocks", "blocks"))
    }
    best = [
        f"{evidence.figure(leaders[0])} between {between}"
        for between, axes in hops.items()
        if (leaders := evidence.leaders("token", axes))
    ]
    each = (f"between {name}, {fastest(evidence, 'token', axes)}" for name, axes in hops.items())
    return (
        f"At best {joined(best)}." if best else "",
        f"A hop goes from one column to the next, with a word of data: {'; '.join(each)}.",
    )


def spinners(evidence: Evidence) -> Answer:
    settings = product(["warp", "sm", "other_sms"], ["other", "same"], [3, 25, 100])
    names = ["place:{}/line:{}/spinning_percent:{}/n:1024".format(*each) for each in settings]
    series = evidence.series("spinners", "spin", "alone", dict(zip(names, names, strict=True)))
    pairs = present(series)
    if not pairs:
        return "", ""

    def placement(pair: Pair) -> str:
        axes = pair.subject.axes
        return axis_settings(tuple(each for each in axes if each[0] in ("place", "line")))

    worst = min(pairs, key=lambda axes: pairs[axes].speed)
    place = placement(pairs[worst])
    rest = [pair for pair in pairs.values() if placement(pair) != place]
    sleeping = evidence.versus("spinners", "sleep", "alone", worst)
    share = dict(pairs[worst].subject.axes)["spinning_percent"]
    line = f"{verdict(series, -1)}: beside them a worker takes {time_span(series)} its time alone."
    return line, listing(
        [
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


def persistent_queue(evidence: Evidence) -> Answer:
    tuned = evidence.series("queue", "tuned", "relaunch", _SHAPES)
    plain = evidence.series("queue", "persistent", "relaunch", _SHAPES)
    line = ""
    if speeds := [pair.speed for pair in present(tuned).values()]:
        lost = with_lead(tuned, -1)
        losing = f", and loses on {joined(lost)}" if lost else ""
        line = f"{verdict(tuned, 1)}: the library's queue is {span(speeds)} as fast{losing}."
    return line, listing(
        [
            f"The library's queue, {evidence.strategy('tuned')}, {sides(tuned, 'on {}')}.",
            f"The simple one, {evidence.strategy('persistent')}, {sides(plain, 'on {}')}.",
            "Ratios are speeds over a launch a level, and depend on the host's cost of a launch.",
        ],
        " ",
    )
