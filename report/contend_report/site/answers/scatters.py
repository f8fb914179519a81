"""Questions about adding values, or rows of them, at irregular places."""

from itertools import takewhile

from ...text import span
from . import charts
from .answer import Answer, Question, Way, sentence
from .contests import PEER, REST, Contest
from .evidence import Evidence, inputs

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
ROW_WAYS = {
    PEER: Way("add the rows with atomics"),
    "tuned": Way("call `contend::scatter_add_rows`", "scatter_add_rows"),
}
PYTORCH_WAYS = {
    PEER: Way("stay with PyTorch's own calls"),
    "tuned": Way("call `contend.index_add`", "index_add"),
}


@Question(
    topic="Scatter-add",
    title="How should I add updates that are already in memory?",
    setting="The job is `output[keys[i]] += values[i]`, for 2^24 floats and 2^20 cells. The 5 "
    "inputs differ in how often keys collide.",
    family="scatter",
    synonyms="float matrix irregular index_add",
    links=[
        "kernels/contend/scatter.cuh",
        "kernels/scatter/scatter.comp",
        "docs/library.md#scatter_add",
    ],
)
def stored_updates(evidence: Evidence) -> Answer | None:
    contest = Contest(evidence, STORED)
    ways = PYTORCH_WAYS if evidence.run.backend == "pytorch" else STORED_WAYS
    if not (best := contest.choose(ways)):
        return None
    chart = charts.bars(contest, [best, REST, PEER], "2^24 float adds to 2^20 cells.")
    return contest.answer(best, ways, chart)


def _row_jobs(kind: str, suffix: str = "") -> dict[str, str]:
    template = f"type:{kind}/n:{{}}/width:{{}}/bins:{{}}/keys:{{}}"
    return {label + suffix: template.format(*job) for label, job in ROW_JOBS.items()}


@Question(
    topic="Rows",
    title="How should I add whole rows, as for an embedding's gradient?",
    setting="The job is `output[keys[i], :] += values[i, :]`. The 20 inputs are ten shapes from "
    "machine learning, each in `float` and `bfloat16`. Atomics on `bfloat16` round after every "
    "add, while Contend sums in `float` and rounds once.",
    family="rows",
    synonyms="index_add backward graph network segment sum",
    links=["kernels/contend/scatter_rows.cuh", "docs/library.md#scatter_add_rows"],
)
def adding_rows(evidence: Evidence) -> Answer | None:
    contest = Contest(evidence, _row_jobs("f32") | _row_jobs("bf16", ", bf16"))
    ways = PYTORCH_WAYS if evidence.run.backend == "pytorch" else ROW_WAYS
    if not (best := contest.choose(ways)):
        return None
    action, cells = ways[best].action, contest.standing(best)
    widths = inputs("type:f32/n:500000/width:{}/bins:50000/keys:uniform", WIDTHS)
    pairs = Contest(evidence, widths).pairs("tuned", PEER)
    if best == "tuned" and (lost := list(takewhile(lambda n: pairs[n].lead < 0, pairs))):
        large = contest.pairs("tuned", PEER).get("graph, width 16")  # such rows, but 16 times more
        size = "small inputs of " if large and large.lead > 0 else ""
        action += f", but use atomics for {size}narrow `float` rows with evenly spread keys"
        cells["500,000 narrow rows"] = span(pairs[width].speed for width in lost)
        cells["Widest that loses"] = f"{lost[-1]} floats"
    floats = Contest(evidence, _row_jobs("f32")).compare("tuned", PEER)
    chart = charts.ratio_bars(evidence.family, floats, "Rows of floats.") if floats else None
    return Answer(sentence(action), cells, chart, [ways[best].snippet])
