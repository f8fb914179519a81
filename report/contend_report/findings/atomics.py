"""Answers about atomics: beside stores, and under sorted input."""

from ..stats import Pair
from ..text import joined, listing, span
from .evidence import Evidence
from .phrases import NOT_RUN, Answer, Series, inputs, present, relation, time_span, verdict


def _adds(pattern: str) -> dict[str, str]:
    template = f"op:add/type:u32/pattern:{pattern}/footprint:{{}}/n:{2**28}"
    return inputs(template, "footprint", [2**22, 2**30])


def _by_footprint(series: Series) -> str:
    return joined(f"{relation(pair)} over {size}" for size, pair in series.items())


def beside_a_store(evidence: Evidence) -> Answer:
    patterns = {
        pattern: evidence.series("atomics", "global", "store", _adds(pattern))
        for pattern in ("coalesced", "random")
    }
    costs = (
        f"{time_span(series)} as long when {pattern}"
        for pattern, series in patterns.items()
        if present(series)
    )
    coalesced, random = map(_by_footprint, patterns.values())
    return (
        f"Beside a store, a u32 add takes {listing(costs, ', and ')}.",
        f"With its result unused, a coalesced add {coalesced}; a random one {random}.",
    )


def coalescing(evidence: Evidence) -> Answer:
    random = _adds("random")
    series = {
        size: evidence.pair(f"atomics/global/{axes}", f"atomics/global/{random[size]}")
        for size, axes in _adds("coalesced").items()
    }
    speeds = [pair.speed for pair in present(series).values()]
    if not speeds:
        return "", ""
    return (
        f"{verdict(series, 1)}: a coalesced u32 add is {span(speeds)} as fast as a random one.",
        f"It {_by_footprint(series)}.",
    )


def sorted_keys(evidence: Evidence) -> Answer:
    def sorting(strategy: str, bins: int, count: int = 2**26) -> Pair | None:
        name = f"histogram/{strategy}/type:u32/bins:{bins}/keys:{{}}/n:{count}"
        return evidence.pair(name.format("sorted"), name.format("uniform"))

    def effect(strategy: str, series: Series) -> str:
        pairs = present(series).values()
        if not pairs:
            return f"{strategy} was {NOT_RUN}"
        direction = _DIRECTIONS.get(frozenset(pair.lead for pair in pairs), "slower or faster")
        figures = f"{time_span(series)} the time"
        if len(pairs) < len(series):
            figures += f"; only {len(pairs)} of {len(series)} bin counts ran"
        return f"{evidence.strategy(strategy)} is {direction} ({figures})"

    strategies = {
        strategy: {str(bins): sorting(strategy, bins) for bins in (256, 2048, 16384, 65536, 2**20)}
        for strategy in ("global", "cub", "tuned")
    }
    ran = [strategy for strategy, series in strategies.items() if present(series)]
    spans = listing(
        time_span(strategies[strategy])
        + " as long as shuffled ones" * (strategy == ran[0])
        + f" with {evidence.strategy(strategy)}"
        for strategy in ran
    )
    sparse = sorting("global", 2**20, 20 * 2**20)
    merging = " A Vulkan driver may merge a subgroup's adds to one bin, which favours sorted keys."
    return (
        spans and f"Sorted keys take {spans}." + merging * (evidence.backend == "vulkan"),
        "With 2^26 u32 keys in 256 to 2^20 bins, sorted instead of shuffled, "
        f"{joined(effect(*each) for each in strategies.items())}. "
        f"With twenty keys a bin in 2^20 bins, global on sorted keys {relation(sparse)}.",
    )


_DIRECTIONS = {
    frozenset({-1}): "slower",
    frozenset({-1, 0}): "level or slower",
    frozenset({0}): "level",
    frozenset({0, 1}): "level or faster",
    frozenset({1}): "faster",
}
