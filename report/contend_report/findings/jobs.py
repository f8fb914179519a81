"""Answers about jobs that atomics can do: selecting, scattering and reducing."""

from ..stats import Pair
from ..text import joined, listing, span
from .evidence import Evidence
from .phrases import Answer, Series, crossover, fastest, inputs, present, relation


def append_or_scan(evidence: Evidence) -> Answer:
    template = f"type:u32/keep_ppm:{{}}/layout:scattered/cache:cold/n:{2**20}"
    shares = inputs(template, "keep_ppm", [100, 1000, 3000, 10_000, 100_000, 500_000])
    sparse = template.format(1000)

    def against(scan: str, title: str) -> str:
        contest = relation(evidence.versus("select", "global", scan, sparse), title)
        series = evidence.series("select", "global", scan, shares)
        return f"{contest}; {crossover(evidence, series, scan, 'kept')}"

    single_pass, three_passes = against("cub", "cub"), against("scan", "scan (three passes)")
    has_cub = evidence.backend != "vulkan"
    return (
        f"The atomic append, {evidence.strategy('global')}, "
        f"{single_pass if has_cub else three_passes}.",
        "The cache is cold. "
        + f"The append {three_passes}. " * has_cub
        + f"Fastest at 0.1%: {fastest(evidence, 'select', sparse)}.",
    )


def float_updates(evidence: Evidence) -> Answer:
    template = f"type:f32/bins:{2**20}/keys:{{}}/work:0/n:{2**24}"
    keys = inputs(template, "keys", ["uniform", "rays", "sorted", "zipf", "one_bin"])
    wins: dict[str, dict[str, Pair | None]] = {}
    for name, axes in keys.items():
        if leaders := [case.strategy for case in evidence.leaders("scatter", axes)]:
            # The plain atomic is the simplest to write, so a tie goes to it.
            winner = "global" if "global" in leaders else leaders[0]
            wins.setdefault(winner, {})[name] = evidence.versus("scatter", winner, "global", axes)

    def advice(winner: str, series: Series) -> str:
        speeds = [pair.speed for pair in present(series).values() if winner != "global"]
        gain = f" ({span(speeds)} as fast as global)" if speeds else ""
        return f"{evidence.strategy(winner)} for {joined(series)} keys{gain}"

    each = (f"{key}, {fastest(evidence, 'scatter', axes, 'global')}" for key, axes in keys.items())
    return (
        f"With {listing((advice(*win) for win in wins.items()), '; ')}.",
        f"The fastest for 2^24 adds to 2^20 cells, by keys: {'; '.join(each)}.",
    )


def lock_or_reduction(evidence: Evidence) -> Answer:
    axes = "n:8192"
    best = f"Fastest: {fastest(evidence, 'reduce', axes)}."
    pair = evidence.versus("reduce", "libcudacxx", "cub", axes)
    if not pair:
        return "", best
    lock, tree = (f"{evidence.name(c)} ({evidence.figure(c)})" for c in (pair.subject, pair.base))
    return (
        f"For 8,192 items, a lock around three sums {relation(pair, 'a reduction')}.",
        f"The lock is {lock}; the reduction is {tree}. {best}",
    )
