"""Questions about jobs that an atomic counter can do: selecting and reducing."""

from dataclasses import replace

from ...analysis.stats import overtakings
from . import charts
from .answer import Answer, Question, Way, sentence
from .contests import PEER, Comparison, Contest, range_of
from .evidence import Evidence, inputs

ANY_ORDER = {
    "global": Way("append each item with `atomicAdd`", "atomic_append"),
    "cub": Way("call CUB's `DeviceSelect::If`"),
    "tuned": Way("call `contend::select_if`", "select_if"),
    "tuned_ordered": Way("call `contend::select_if<order::stable>`", "select_if_stable"),
    "warp_merged": Way("append with one `atomicAdd` per warp"),
    "block_merged": Way("append with one `atomicAdd` per block", "block_append"),
    "scan": Way("flag the items, scan the flags and scatter"),
}
IN_ORDER = ("cub", "tuned_ordered", "scan")
SUMS = {
    "global": Way("add to each sum with `atomicAdd`", "atomic_sum"),
    "cub": Way("call CUB's `DeviceReduce::TransformReduce`"),
    "cub_vector": Way("call CUB's `DeviceReduce::TransformReduce` on `float4` values"),
    "warp_sum": Way("sum within each warp, then use one `atomicAdd` per sum"),
    "block_sum": Way("sum within each block, then use one `atomicAdd` per sum", "block_sum"),
    "libcudacxx": Way("update the sums under a `cuda::binary_semaphore`"),
    "cas_loop": Way("add to each sum in a compare-and-swap loop"),
}


def _by_share(count: int, label: str = "{}") -> dict[str, str]:
    template = f"type:u32/keep_ppm:{{}}/layout:scattered/cache:cold/n:{count}"
    return inputs(template, [100, 1000, 3000, 10_000, 100_000, 500_000], label)


@Question(
    topic="Filtering",
    title="Should I filter an array with an atomic counter or a scan?",
    setting="The 12 inputs keep 0.01% to 50% of 2^20 or 2^28 items. A scan, as in CUB, keeps the "
    "items in order, and an atomic append does not.",
    family="select",
    synonyms="stream compaction copy_if selection prefix sum",
    links=["kernels/contend/select.cuh", "kernels/select/select.comp", "docs/library.md#select_if"],
)
def selecting(evidence: Evidence) -> Answer | None:
    every = _by_share(2**20, "{} of 2^20 items") | _by_share(2**28, "{} of 2^28 items")
    contest, megapixel = Contest(evidence, every), Contest(evidence, _by_share(2**20))
    if not (best := contest.choose(ANY_ORDER)):
        return None
    way, ordered = ANY_ORDER[best], contest.choose(IN_ORDER)
    action, snippets, cells = way.action, [way.snippet], contest.standing(best)
    if ordered and best not in IN_ORDER:
        action += f"; if the order matters, {ANY_ORDER[ordered].action}"
        snippets.append(ANY_ORDER[ordered].snippet)
        cells["In order, over {}"] = range_of(contest.compare(ordered, PEER))
    caption = "2^20 32-bit items, as in a megapixel image."
    axis = "keep_ppm", "Share of the items kept"
    chart = charts.curves(megapixel, [best, PEER, "global", "scan"], caption, axis)
    if chart and (race := megapixel.compare("global", PEER)):
        chart = replace(chart, title=_crossings(race) or race.headline)
    return Answer(sentence(action), cells, chart, snippets)


def _crossings(race: Comparison) -> str:
    """Where the plain append and the scan change places. A tie widens the interval."""
    return ", then ".join(
        f"{' overtakes '.join([race.subject, race.base][::lead])} between {before} and {after} kept"
        for before, after, lead in overtakings(race.pairs)
    )


@Question(
    topic="Sums",
    title="Should a lock guard a few sums that every thread adds to?",
    setting="Every item adds to the same three sums. The 4 inputs have 8,192 to 2^23 items.",
    family="reduce",
    synonyms="reduction reduce mutex",
    links=["kernels/reduce/baselines.cuh", "kernels/reduce/sums.comp"],
)
def summing(evidence: Evidence) -> Answer | None:
    sizes = inputs("n:{}", [8192, 65536, 2**20, 2**23], "{} items")
    contest, smallest = Contest(evidence, sizes), Contest(evidence, {"": "n:8192"})
    if not (best := contest.choose(SUMS)):
        return None
    lock = smallest.compare(best, "libcudacxx")
    cells = contest.standing(best) | {"Over a lock, with 8,192 items": range_of(lock)}
    base = "libcudacxx" if lock else "global"
    strategies = [best, "warp_sum", "block_sum", PEER, "global", "cas_loop"]
    chart = charts.bars(smallest, strategies, "Three sums over 8,192 items.", base)
    return Answer(sentence(SUMS[best].action), cells, chart, [SUMS[best].snippet])
