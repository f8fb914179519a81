"""Questions about letting one of many threads win: a claim, and a depth test."""

from . import charts
from .answer import Answer, Question, Way
from .contests import Contest
from .evidence import Evidence, inputs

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
