"""Answers about atomics, alone and in the jobs that use them."""

from .evidence import Evidence
from .phrases import (
    NOT_RUN,
    Series,
    crossover,
    fastest,
    inputs,
    joined,
    present,
    relation,
    span,
    verdict,
)


def _adds(pattern: str) -> dict[str, str]:
    template = f"op:add/type:u32/pattern:{pattern}/footprint:{{}}/n:{2**28}"
    return inputs(template, "footprint", [2**22, 2**30])


def _by_footprint(series: Series) -> str:
    return joined(f"{relation(pair)} over {size}" for size, pair in series.items())


def beside_a_store(evidence: Evidence) -> str:
    coalesced, random = (
        _by_footprint(evidence.series("atomics", "global", "store", _adds(pattern)))
        for pattern in ("coalesced", "random")
    )
    return (
        f"Beside a store to the same addresses, a coalesced u32 add with its result unused "
        f"{coalesced}; a random one {random}."
    )


def coalescing(evidence: Evidence) -> str:
    random = _adds("random")
    series = {
        size: evidence.pair(f"atomics/global/{axes}", f"atomics/global/{random[size]}")
        for size, axes in _adds("coalesced").items()
    }
    return f"{verdict(series, 1)} Beside a random u32 add, a coalesced one {_by_footprint(series)}."


def sorted_keys(evidence: Evidence) -> str:
    def sorting(strategy: str, bins: int, count: int = 2**26) -> str:
        return f"histogram/{strategy}/type:u32/bins:{bins}/keys:{{}}/n:{count}"

    def effect(strategy: str) -> str:
        names = {str(bins): sorting(strategy, bins) for bins in (256, 2048, 16384, 65536, 2**20)}
        pairs = present(
            {
                bins: evidence.pair(name.format("sorted"), name.format("uniform"))
                for bins, name in names.items()
            }
        ).values()
        if not pairs:
            return f"{strategy} was {NOT_RUN}"
        direction = _DIRECTIONS.get(frozenset(pair.lead for pair in pairs), "slower or faster")
        figures = f"{span(1 / pair.speed for pair in pairs)} the time"
        if len(pairs) < len(names):
            figures += f"; only {len(pairs)} of {len(names)} bin counts ran"
        return f"{evidence.name(next(iter(pairs)).subject)} is {direction} ({figures})"

    effects = joined(map(effect, ["global", "cub", "tuned"]))
    sparse = sorting("global", 2**20, 20 * 2**20)
    pair = evidence.pair(sparse.format("sorted"), sparse.format("uniform"))
    return (
        f"With 2^26 u32 keys in 256 to 2^20 bins, sorted instead of shuffled, {effects}. "
        f"With twenty keys a bin in 2^20 bins, global on sorted keys {relation(pair)}."
    )


_DIRECTIONS = {
    frozenset({-1}): "slower",
    frozenset({-1, 0}): "level or slower",
    frozenset({0}): "level",
    frozenset({0, 1}): "level or faster",
    frozenset({1}): "faster",
}


def append_or_scan(evidence: Evidence) -> str:
    template = f"type:u32/keep_ppm:{{}}/layout:scattered/cache:cold/n:{2**20}"
    shares = inputs(template, "keep_ppm", [100, 1000, 3000, 10_000, 100_000, 500_000])
    sparse = template.format(1000)
    contests, crossovers = [], []
    for scan in ("cub", "scan"):
        pair = evidence.versus("select", "global", scan, sparse)
        contests.append(relation(pair, evidence.strategy(scan)))
        series = evidence.series("select", "global", scan, shares)
        crossovers.append(crossover(evidence, series, scan))
    return (
        f"With 0.1% kept and a cold cache, the atomic append, {evidence.strategy('global')}, "
        f"{joined(contests)} (three passes). "
        f"As more is kept, {'; '.join(crossovers)}. "
        f"Fastest at 0.1%: {fastest(evidence, 'select', sparse)}."
    )


def float_updates(evidence: Evidence) -> str:
    template = f"type:f32/bins:{2**20}/keys:{{}}/work:0/n:{2**24}"
    winners = (
        f"{keys}, {fastest(evidence, 'scatter', template.format(keys), 'global')}"
        for keys in ("uniform", "rays", "sorted", "zipf", "one_bin")
    )
    return f"The fastest for 2^24 adds to 2^20 cells, by keys: {'; '.join(winners)}."


def lock_or_reduction(evidence: Evidence) -> str:
    axes = "n:8192"
    if pair := evidence.versus("reduce", "libcudacxx", "cub", axes):
        lock = (
            f"a lock around three sums ({evidence.name(pair.subject)}, "
            f"{evidence.figure(pair.subject)}) {relation(pair, 'a reduction')} "
            f"({evidence.name(pair.base)}, {evidence.figure(pair.base)})"
        )
    else:
        lock = f"the lock {relation(None, 'the reduction')}"
    return f"For 8,192 items, {lock}. Fastest: {fastest(evidence, 'reduce', axes)}."
