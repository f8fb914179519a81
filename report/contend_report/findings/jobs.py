"""Questions about jobs that an atomic counter can do: selecting and reducing."""

from ..stats import overtakings
from . import summaries
from .answers import Answer, Question, Way
from .contests import PEER, REST, Contest
from .evidence import Evidence, Inputs, inputs
from .phrases import capitalised, sentence, stated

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


def _by_share(count: int) -> Inputs:
    template = f"type:u32/keep_ppm:{{}}/layout:scattered/cache:cold/n:{count}"
    return inputs(template, "keep_ppm", [100, 1000, 3000, 10_000, 100_000, 500_000])


def selecting(evidence: Evidence) -> Answer | None:
    every = {
        f"{share} of 2^{power} items": axes
        for power in (20, 28)
        for share, axes in _by_share(2**power).items()
    }
    contest, megapixel = Contest(evidence, every), Contest(evidence, _by_share(2**20))
    if not (best := contest.choose(ANY_ORDER)):
        return None
    way, ordered = ANY_ORDER[best], contest.choose(IN_ORDER)
    action, snippets = way.action, [way.snippet]
    figures = [contest.report(best, PEER)]
    if ordered and best not in IN_ORDER:
        action += f"; if the order matters, {ANY_ORDER[ordered].action}"
        snippets.append(ANY_ORDER[ordered].snippet)
        figures.append(stated(contest.compare(ordered, PEER)))
    crossing = _crossing(megapixel)
    chart = summaries.curves(
        megapixel,
        capitalised(crossing),
        [best, PEER, "global", "scan"],
        "2^20 32-bit items, as in a megapixel image.",
        ("keep_ppm", "Share of the items kept"),
    )
    figures.append(crossing and f"With 2^20 items, {crossing}")
    return Answer(sentence(action), figures, chart, snippets)


def _crossing(contest: Contest) -> str:
    """Where the plain append and the scan change places. A tie widens the interval."""
    if not (race := contest.compare("global", PEER)):
        return ""
    order = {1: (race.subject, race.base), -1: (race.base, race.subject)}
    changes = [
        f"{' overtakes '.join(order[lead])} between {before} and {after} kept"
        for before, after, lead in overtakings(race.pairs)
    ]
    return f"{', then '.join(changes)}." if changes else f"{race.subject} {race.predicate}."


def summing(evidence: Evidence) -> Answer | None:
    counts = inputs("n:{}", "n", [8192, 65536, 2**20, 2**23])
    sizes = {f"{count} items": axes for count, axes in counts.items()}
    contest, smallest = Contest(evidence, sizes), Contest(evidence, {"": "n:8192"})
    if not (best := contest.choose(SUMS)):
        return None
    lock = smallest.compare("libcudacxx", best)
    figures = [contest.report(best, PEER), stated(lock, "with 8,192 items,")]
    base = "libcudacxx" if lock else "global"
    title = smallest.headline(best, base, REST)
    strategies = [best, "warp_sum", "block_sum", PEER, "global", "cas_loop"]
    chart = summaries.ladder(smallest, title, strategies, base, "Three sums over 8,192 items.")
    return Answer(sentence(SUMS[best].action), figures, chart, [SUMS[best].snippet])


QUESTIONS = (
    Question(
        topic="Filtering",
        title="Should I filter an array with an atomic counter or a scan?",
        setting="The 12 inputs keep 0.01% to 50% of 2^20 or 2^28 items. A scan, as in CUB, keeps "
        "the items in order, and an atomic append does not.",
        family="select",
        answer=selecting,
        shader="kernels/select/select.comp",
        links={"Kernel": "kernels/contend/select.cuh", "Manual": "docs/library.md#select_if"},
        synonyms="stream compaction copy_if selection prefix sum",
    ),
    Question(
        topic="Sums",
        title="Should a lock guard a few sums that every thread adds to?",
        setting="Every item adds to the same three sums. The 4 inputs have 8,192 to 2^23 items.",
        family="reduce",
        answer=summing,
        shader="kernels/reduce/sums.comp",
        links={"Kernels": "kernels/reduce/baselines.cuh"},
        synonyms="reduction reduce mutex",
    ),
)
