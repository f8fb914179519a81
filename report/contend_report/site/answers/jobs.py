"""Questions about jobs that one atomic per item can do: selecting, summing and claiming."""

from . import charts
from .answer import Answer, Question, Way, sentence
from .contests import PEER, Contest, range_of
from .evidence import Evidence, inputs

ANY_ORDER = {
    "global": Way("append each item with `atomicAdd`"),
    "cub": Way("call CUB's `DeviceSelect::If`"),
    "tuned": Way("call `contend::select_if`", "select_if"),
    "tuned_ordered": Way("call `contend::select_if<order::stable>`", "select_if_stable"),
    "warp_merged": Way("append with one `atomicAdd` per warp"),
    "block_merged": Way("append with one `atomicAdd` per block", "block_append"),
    "scan": Way("flag the items, scan the flags and scatter"),
}
IN_ORDER = ("cub", "tuned_ordered", "scan")
SUMS = {
    "global": Way("add to each sum with `atomicAdd`"),
    "cub": Way("call CUB's `DeviceReduce::TransformReduce`"),
    "cub_vector": Way("call CUB's `DeviceReduce::TransformReduce` on `float4` values"),
    "warp_sum": Way("sum within each warp, then use one `atomicAdd` per sum"),
    "block_sum": Way("sum within each block, then use one `atomicAdd` per sum", "block_sum"),
    "libcudacxx": Way("update the sums under a `cuda::binary_semaphore`"),
    "cas_loop": Way("add to each sum in a compare-and-swap loop"),
}
CLAIMS = {
    "claim_first": Way("claim the job by compare-and-swap, then compute", "claim_first"),
    "optimistic": Way("compute first, then commit by compare-and-swap"),
    "optimistic_counter": Way("compute first, then commit with `atomicAdd`"),
    "lock": Way("take a lock per job"),
    "in_block": Way(
        "let each block pick one thread per job, which claims it by compare-and-swap",
        "claim_in_block",
    ),
    "two_kernels": Way("elect a thread in one kernel, and compute in the next"),
}
DEPTH_TESTS = {
    "packed_min": Way("pack depth and colour into 64 bits, and use `atomicMin`", "packed_min"),
    "look_then_min": Way(
        "pack depth and colour into 64 bits, and use `atomicMin` "
        "unless a load shows that the fragment is hidden",
        "look_then_min",
    ),
    "cas_loop": Way("pack depth and colour into 64 bits, and use a compare-and-swap loop"),
    "two_kernels": Way("find the least depth in one kernel, and write the colour in the next"),
    "lock": Way("take a lock per pixel"),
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
    return Answer(sentence(action), cells, chart, snippets)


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


@Question(
    topic="Claims",
    title="How should threads agree on which of them does a job?",
    setting="2^20 threads each want one job done, and each job must be done once. The 7 inputs "
    "differ in the number of jobs and in the work per job.",
    family="claim",
    synonyms="optimistic election call once",
    links=["kernels/claim/claims.cuh", "kernels/claim/claims.comp"],
)
def claiming(evidence: Evidence) -> Answer | None:
    jobs = inputs(f"work:256/targets:{{}}/n:{2**20}", [16, 1024, 65536, 2**20], "{} jobs")
    works = inputs(f"work:{{}}/targets:65536/n:{2**20}", [0, 2048, 16384], "work of {}")
    contest, by_jobs = Contest(evidence, jobs | works), Contest(evidence, jobs)
    if not (best := contest.choose(CLAIMS)):
        return None
    caption = "2^20 threads. Only the inputs with 256 multiply-adds per job are shown."
    chart = charts.bars(by_jobs, [best, "claim_first", "optimistic", "lock"], caption, "lock")
    return contest.answer(best, CLAIMS, chart, "lock")


@Question(
    topic="Depth test",
    title="How should I keep the nearest fragment per pixel?",
    setting="In a depth test, a pixel's depth and colour must change together. The 3 inputs put "
    "2^22 fragments on 1,024 to 2^20 pixels.",
    family="claim",
    synonyms="z-buffer zbuffer rasterizer argmin point cloud",
    links=["kernels/claim/depth_test.cuh", "kernels/claim/depth_test.comp"],
)
def depth_test(evidence: Evidence) -> Answer | None:
    sizes = inputs(f"pixels:{{}}/n:{2**22}", [1024, 32768, 2**20], "{} pixels")
    contest = Contest(evidence, sizes)
    if not (best := contest.choose(DEPTH_TESTS)):
        return None
    chart = charts.bars(contest, [best, *DEPTH_TESTS], "2^22 fragments.", "lock")
    return contest.answer(best, DEPTH_TESTS, chart, "lock")
