"""Questions about letting one of many threads win: a claim, and a depth test."""

from . import summaries
from .answers import Answer, Question, Way
from .contests import REST, Contest
from .evidence import Evidence, inputs
from .phrases import sentence, stated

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


def claiming(evidence: Evidence) -> Answer | None:
    jobs = inputs(f"work:256/targets:{{}}/n:{2**20}", "targets", [16, 1024, 65536, 2**20])
    works = inputs(f"work:{{}}/targets:65536/n:{2**20}", "work", [0, 2048, 16384])
    counts = {f"{count} jobs": axes for count, axes in jobs.items()}
    contest = Contest(evidence, counts | {f"work of {n}": axes for n, axes in works.items()})
    if not (best := contest.choose(CLAIMS)):
        return None
    optimistic = contest.compare("optimistic", "lock") if best != "optimistic" else None
    by_jobs = Contest(evidence, counts)
    strategies = [best, "claim_first", "optimistic", "lock"]
    title = by_jobs.headline(best, "lock", REST)
    caption = "2^20 threads. Only the inputs with 256 multiply-adds per job are shown."
    chart = summaries.bars(by_jobs, title, strategies, caption)
    figures = [contest.report(best, "lock"), stated(optimistic)]
    return Answer(sentence(CLAIMS[best].action), figures, chart, [CLAIMS[best].snippet])


def depth_test(evidence: Evidence) -> Answer | None:
    sizes = inputs(f"pixels:{{}}/n:{2**22}", "pixels", [1024, 32768, 2**20])
    contest = Contest(evidence, {f"{count} pixels": axes for count, axes in sizes.items()})
    if not (best := contest.choose(DEPTH_TESTS)):
        return None
    title, way = contest.headline(best, "lock", REST), DEPTH_TESTS[best]
    chart = summaries.bars(contest, title, [best, *DEPTH_TESTS], "2^22 fragments.")
    return Answer(sentence(way.action), [contest.report(best, "lock")], chart, [way.snippet])


QUESTIONS = (
    Question(
        topic="Depth test",
        title="How should I keep the nearest fragment per pixel?",
        setting="In a depth test, a pixel's depth and colour must change together. "
        "The 3 inputs put 2^22 fragments on 1,024 to 2^20 pixels.",
        family="claim",
        answer=depth_test,
        shader="kernels/claim/depth_test.comp",
        links={"Kernels": "kernels/claim/depth_test.cuh"},
        synonyms="z-buffer zbuffer rasterizer argmin point cloud",
    ),
    Question(
        topic="Claims",
        title="How should threads agree on which of them does a job?",
        setting="2^20 threads each want one job done, and each job must be done once. "
        "The 7 inputs differ in the number of jobs and in the work per job.",
        family="claim",
        answer=claiming,
        shader="kernels/claim/claims.comp",
        links={"Kernels": "kernels/claim/claims.cuh"},
        synonyms="optimistic election call once",
    ),
)
