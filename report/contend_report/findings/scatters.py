"""Questions about adding values, or rows of them, at irregular places."""

from itertools import takewhile

from . import summaries
from .answers import Answer, Question, Way
from .contests import PEER, REST, Contest
from .evidence import Evidence, inputs
from .phrases import sentence, stated

STORED = {
    label: f"type:f32/bins:{2**20}/keys:{keys}/work:0/n:{2**24}"
    for label, keys in {
        "evenly spread keys": "uniform",
        "a ray tracer's keys": "rays",
        "sorted keys": "sorted",
        "skewed keys": "zipf",
        "all keys equal": "one_bin",
    }.items()
}
ROW_JOBS = {  # n, width, bins, keys
    "embedding, width 768": (65_536, 768, 50_257, "zipf"),
    "embedding, width 4,096": (65_536, 4096, 128_256, "zipf"),
    "embedding with padding": (65_536, 768, 50_257, "padded"),
    "mixture of experts": (131_072, 2048, 16_384, "uniform"),
    "graph, width 16": (8_000_000, 16, 500_000, "uniform"),
    "graph, width 128": (4_000_000, 128, 170_000, "uniform"),
    "graph, skewed": (4_000_000, 128, 170_000, "zipf"),
    "graph, sorted": (4_000_000, 128, 170_000, "sorted"),
    "pooling, sorted": (2_000_000, 64, 64, "sorted"),
    "clustering": (2_000_000, 64, 256, "uniform"),
}
WIDTHS = (2, 6, 8, 32, 50, 128, 150, 512)

STORED_WAYS = {
    "global": Way("add each update with `atomicAdd`", "atomic_add"),
    "warp_merged": Way("add each update with `contend::warp_add`", "warp_add"),
    "tuned": Way("call `contend::scatter_add`", "scatter_add"),
    "sort_reduce": Way("sort the updates with CUB, then reduce them by key"),
    "cas_loop": Way("add each update in a compare-and-swap loop"),
}
COMPUTED_WAYS = {
    "global": Way("add them in that kernel, with `atomicAdd`", "atomic_add"),
    "warp_merged": Way("add them in that kernel, with `contend::warp_add`", "warp_add"),
    "tuned": Way("write them to memory, then call `contend::scatter_add`", "scatter_add"),
}
ROW_WAYS = {
    PEER: Way("add the rows with atomics"),
    "tuned": Way("call `contend::scatter_add_rows`", "scatter_add_rows"),
}
PYTORCH_WAYS = {
    PEER: Way("stay with PyTorch's own calls"),
    "tuned": Way("call `contend.index_add`", "index_add"),
}


def stored_updates(evidence: Evidence) -> Answer | None:
    contest = Contest(evidence, STORED)
    ways = PYTORCH_WAYS if evidence.run.backend == "pytorch" else STORED_WAYS
    if not (best := contest.choose(ways)):
        return None
    title = contest.headline(best, REST)
    chart = summaries.bars(contest, title, [best, REST, PEER], "2^24 float adds to 2^20 cells.")
    figures = [contest.report(best, PEER)]
    return Answer(sentence(ways[best].action), figures, chart, [ways[best].snippet])


def computed_updates(evidence: Evidence) -> Answer | None:
    def contest_of(keys: str) -> Contest:
        template = f"type:f32/bins:{2**20}/keys:{keys}/work:{{}}/n:{2**22}"
        works = inputs(template, "work", [1, 64, 512, 4096])
        return Contest(evidence, {f"extra work of {n}": axes for n, axes in works.items()})

    rays, hot = contest_of("rays"), contest_of("one_bin")
    if not (best := rays.choose(COMPUTED_WAYS)):
        return None
    claim = rays.compare(best, "tuned", "global", "warp_merged")
    other = rays.compare(best, "global") if best != "tuned" else rays.compare(best, "warp_merged")
    hottest = hot.choose(COMPUTED_WAYS)
    exception = hot.compare(hottest, best) if hottest else None
    figures = [stated(claim), f"It {other.predicate}." if other and other != claim else ""]
    figures.append(stated(exception, "if all updates hit one cell,"))
    caption = (
        "2^22 rays, each followed by extra multiply-adds. "
        "The time of contend::scatter_add includes writing the updates to memory."
    )
    chart = summaries.bars(rays, claim.headline if claim else "", [best, *COMPUTED_WAYS], caption)
    way = COMPUTED_WAYS[best]
    return Answer(sentence(way.action), figures, chart, [way.snippet])


def _row_jobs(kind: str) -> dict[str, str]:
    template = f"type:{kind}/n:{{}}/width:{{}}/bins:{{}}/keys:{{}}"
    return {label: template.format(*job) for label, job in ROW_JOBS.items()}


def adding_rows(evidence: Evidence) -> Answer | None:
    halves = {f"{label}, bf16": axes for label, axes in _row_jobs("bf16").items()}
    contest = Contest(evidence, _row_jobs("f32") | halves)
    ways = PYTORCH_WAYS if evidence.run.backend == "pytorch" else ROW_WAYS
    if not (best := contest.choose(ways)):
        return None
    action, figures = ways[best].action, [stated(contest.compare("tuned", PEER))]
    if best == "tuned" and (narrow := _narrow_rows(evidence)):
        action += ", but use atomics for narrow `float` rows with evenly spread keys"
        figures.append(narrow)
    if repeatable := contest.compare("tuned_deterministic", "torch_index_add_deterministic"):
        figures.append(repeatable.sentence)
    floats = Contest(evidence, _row_jobs("f32"))
    chart = summaries.ratio_bars(floats, floats.compare("tuned", PEER), "Rows of 32-bit floats.")
    return Answer(sentence(action), figures, chart, [ways[best].snippet])


def _narrow_rows(evidence: Evidence) -> str:
    """Up to which width the library loses, and by how much. Empty if it does not."""
    widths = inputs("type:f32/n:500000/width:{}/bins:50000/keys:uniform", "width", WIDTHS)
    pairs = Contest(evidence, widths).pairs("tuned", PEER)
    lost = list(takewhile(lambda width: pairs[width].lead < 0, pairs))
    loss = Contest(evidence, {width: widths[width] for width in lost}).compare("tuned", PEER)
    return f"On 500,000 rows of up to {lost[-1]} floats, it {loss.predicate}." if loss else ""


QUESTIONS = (
    Question(
        topic="Scatter-add",
        title="How should I add updates that are already in memory?",
        setting="The job is `output[keys[i]] += values[i]`, for 2^24 floats and 2^20 cells. "
        "The 5 inputs differ in how often keys collide.",
        family="scatter",
        answer=stored_updates,
        shader="kernels/scatter/scatter.comp",
        links={"Kernel": "kernels/contend/scatter.cuh", "Manual": "docs/library.md#scatter_add"},
        synonyms="float matrix irregular index_add",
    ),
    Question(
        topic="Ray tracing",
        title="What if my kernel computes the updates, as in ray tracing?",
        setting="A kernel traces photons, does some more work, and adds each to the pixel where it "
        "lands. To use `contend::scatter_add`, it must first write its updates to memory.",
        family="scatter",
        answer=computed_updates,
        links={
            "Kernel": "kernels/scatter/baselines.cuh",
            "Manual": "docs/library.md#inside-a-kernel",
        },
        synonyms="ray tracer raytracing splatting photon mapping",
    ),
    Question(
        topic="Rows",
        title="How should I add whole rows, as for an embedding's gradient?",
        setting="The job is `output[keys[i], :] += values[i, :]`. The 20 inputs are ten shapes "
        "from machine learning, each in `float` and `bfloat16`. Atomics on `bfloat16` round after "
        "every add, while Contend sums in `float` and rounds once.",
        family="rows",
        answer=adding_rows,
        links={
            "Kernel": "kernels/contend/scatter_rows.cuh",
            "Manual": "docs/library.md#scatter_add_rows",
        },
        synonyms="index_add backward graph network segment sum",
    ),
)
