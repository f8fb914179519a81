"""Questions about atomics in a kernel that computes its own updates."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...analysis.headlines import Lead
from ...text import joined, span
from . import charts
from .answer import Answer, Cells, Question, Way, sentence
from .contests import PEER, REST, Comparison, Contest, range_of
from .evidence import Evidence, Inputs

SPLATS = {f"{size} Gaussians": f"size:{size}/n:400000" for size in ("large", "small")}
DEPOSITS = {
    f"{order} particles": f"order:{order}/n:4096000"
    for order in ("sorted", "interleaved", "shuffled")
}
TABLES = {f"{kind} features": f"features:{kind}/n:{2**21}" for kind in ("skewed", "uniform")}
MODELS = {
    f"{chosen} of {experts} experts": f"experts:{experts}/chosen:{chosen}/n:{tokens}"
    for experts, chosen, tokens in ((256, 8, 16384), (128, 8, 16384), (8, 2, 65536))
}
UNMERGEABLE = {
    f"{kind}, {place}": f"op:add/type:{kind}/{axes}"
    for kind in ("u32", "f32")
    for place, axes in {
        "coalesced": f"pattern:coalesced/footprint:{2**22}/n:{2**28}",
        "random": f"pattern:random/footprint:{2**22}/n:{2**28}",
        "shared": f"memory:shared/footprint:{2**24}/passes:256",
    }.items()
}


@dataclass(frozen=True)
class Kernel:
    inputs: Inputs
    job: str
    fix: Way  # that its `tuned` strategy uses


KERNELS = {  # by family
    "splat": Kernel(SPLATS, "several values at one address", Way("`warp_add`", "warp_add_array")),
    "deposit": Kernel(DEPOSITS, "a stencil", Way("`warp_grouping`", "warp_grouping")),
    "boosting": Kernel(TABLES, "a small table", Way("`block_accumulator<fixed_sum>`")),
    "routing": Kernel(MODELS, "slots in lists", Way("`block_reserve`")),
}
VECTOR_WAYS = {
    "global": Way("add each float with its own `atomicAdd`", "atomic_add"),
    "vector": Way("from sm_90, add four neighbouring floats with one `atomicAdd`", "vector_add"),
}
SHARED_WAYS = {
    "global": Way("add to global memory instead, with `atomicAdd`", "atomic_add"),
    "shared": Way("add to a copy in shared memory with `atomicAdd`"),
    "accumulator": Way("add them with a `contend::block_accumulator`", "accumulator"),
    "tuned": Way(
        "add them in fixed point, with a `contend::block_accumulator<fixed_sum>`", "fixed_point"
    ),
    "two_words": Way(
        "add them in fixed point, as `contend::block_accumulator<fixed_sum>` does",
        "fixed_point",
    ),
}
SLOT_WAYS = {
    "global": Way("take each slot with `atomicAdd`"),
    "warp_merged": Way("take each slot with `contend::warp_reserve`", "warp_reserve"),
    "tuned": Way("take a block's slots together, with `contend::block_reserve`", "block_reserve"),
    "by_warp": Way("take a warp's slots together, as `contend::warp_reserve` does", "warp_reserve"),
    "by_block": Way(
        "take a block's slots together, as `contend::block_reserve` does", "block_reserve"
    ),
}
MAXIMUM_WAYS = {
    "libcudacxx": Way("call `fetch_max` of `cuda::atomic_ref`", "fetch_max"),
    "tuned": Way("call `contend::atomic_max` or `contend::atomic_min`", "atomic_max"),
    "integers": Way("use integer atomics on the float's bits", "max_of_bits"),
    "cas_loop": Way("read the cell, and use a compare-and-swap loop only to raise it"),
}
LIBRARY = "docs/library.md#inside-a-kernel"


@Question(
    topic="Computed updates",
    title="What if my kernel computes the updates?",
    setting="The 10 inputs are for four kernels: Gaussian splatting, particle-to-grid, gradient "
    "boosting, and routing tokens to experts. For boosting, the plain atomics are in shared "
    "memory. With nothing to merge, each lane adds one value at an address of its own.",
    legend="The speed of Contend's calls, as a geometric mean; above 1× is faster. The worst and "
    "best inputs and the losses are against plain atomics.",
    family="splat",
    synonyms="ray tracing tracer raytracing splatting photon mapping warp aggregation stencil MPM",
    links=["kernels/splat/adders.cuh", "kernels/deposit/adders.cuh", LIBRARY, "docs/any-kernel.md"],
)
def computed_updates(evidence: Evidence) -> Answer | None:
    contests = {
        name: Contest(other, kernel.inputs)
        for name, kernel in KERNELS.items()
        if (other := evidence.of(name))
    }
    if not (plain := _over_all(contests, PEER, "plain atomics")):
        return None
    leads = {name: Lead(tuple(c.pairs("tuned", PEER).values())) for name, c in contests.items()}
    gains = {
        name: lead.mean > 1 and any(pair.lead > 0 for pair in lead.pairs)
        for name, lead in leads.items()
        if lead.pairs
    }
    fixed = [KERNELS[name] for name, gain in gains.items() if gain]
    kept = [KERNELS[name].job for name, gain in gains.items() if not gain]

    atomics = evidence.of("atomics")
    wasted = Contest(atomics, UNMERGEABLE).pairs("warp_merged", "global") if atomics else {}
    if any(pair.lead < 0 for pair in wasted.values()):
        kept.append("single values whose addresses seldom repeat")
    uses = [f"{kernel.fix.action} for {kernel.job}" for kernel in fixed]
    advice = sentence(
        f"merge them in that kernel, with Contend's {joined(uses)}" if uses else "",
        f"keep `atomicAdd` for {joined(kept)}" if kept else "",
    )
    by_hand = _over_all(contests, REST, "the best by hand")
    cells: Cells = {
        "Over {}": plain.mean,
        **plain.extremes,
        "Over the best by hand": by_hand.mean if by_hand else "",
        "Range over the best by hand": range_of(by_hand),
        "warp_add with nothing to merge": span(pair.speed for pair in wasted.values()),
    }
    caption = "The sums for the features are in fixed point, which needs a bound on the values."
    chart = charts.ratio_bars(evidence.family, plain, caption)
    return Answer(advice, cells, chart, [kernel.fix.snippet for kernel in fixed] or ["atomic_add"])


def _over_all(contests: Mapping[str, Contest], base: str, name: str) -> Comparison | None:
    """The library's call for each kernel, beside the base."""
    claims = filter(None, (contest.compare("tuned", base) for contest in contests.values()))
    pairs = {label: pair for claim in claims for label, pair in claim.pairs.items()}
    return Comparison("Contend's calls", name, pairs) if pairs else None


def _best_way(contest: Contest, ways: Mapping[str, Way], caption: str) -> Answer | None:
    """The recommended way beside the peer, with a chart of all the ways."""
    if not (best := contest.choose(ways)):
        return None
    return contest.answer(best, ways, charts.bars(contest, [best, *ways], caption, PEER))


@Question(
    topic="Vector atomics",
    title="Should I use vector atomics?",
    setting="Each particle adds four floats to each of 27 nodes. The 3 inputs differ in the order "
    "of the particles. A vector atomic needs global memory and an aligned address; "
    "`contend::warp_add` of an array uses one wherever it can.",
    legend="Ratios of speed, from the worst input to the best. Above 1× is faster.",
    family="deposit",
    synonyms="float4 float2 red.v4 16-byte particle grid",
    links=["kernels/deposit/adders.cuh", LIBRARY],
)
def vector_atomics(evidence: Evidence) -> Answer | None:
    contest = Contest(evidence, DEPOSITS)
    best, claim = contest.choose(VECTOR_WAYS), contest.compare("vector", PEER)
    if not (best and claim):
        return None
    cells = {
        "One vector over four atomics": range_of(claim),
        "Gain from also merging lanes": range_of(contest.compare("tuned", "vector")),
    }
    chart = charts.ratio_bars(evidence.family, claim, "4,096,000 particles.")
    return Answer(sentence(VECTOR_WAYS[best].action), cells, chart, [VECTOR_WAYS[best].snippet])


@Question(
    topic="Shared floats",
    title="How should I add floats in shared memory?",
    setting="Shared memory adds a float by a loop, which retries after each collision. The 2 "
    "inputs are histograms for gradient boosting. In the skewed one, half of the features have 80% "
    "of the rows in one bin.",
    family="boosting",
    synonyms="fixed point XGBoost privatised deterministic weighted",
    links=["kernels/boosting/histograms.cuh", "docs/library.md#block_accumulator"],
)
def shared_floats(evidence: Evidence) -> Answer | None:
    return _best_way(Contest(evidence, TABLES), SHARED_WAYS, "2^21 rows of 32 features.")


@Question(
    topic="Slots",
    title="How should threads take slots in lists?",
    setting="Each token takes a slot in the list of each expert that it chose, from a counter per "
    "list. The 3 inputs have the sizes of real mixtures of experts.",
    family="routing",
    synonyms="MoE append reserve allocate index bucket",
    links=["kernels/routing/slots.cuh", "docs/library.md#reserving-slots"],
)
def taking_slots(evidence: Evidence) -> Answer | None:
    return _best_way(Contest(evidence, MODELS), SLOT_WAYS, "131,072 slots.")


@Question(
    topic="Float min and max",
    title="How do I take the atomic maximum of floats?",
    setting="CUDA has no `atomicMax` for floats. Three inputs send random values to 1 to 2^20 "
    "cells, and in the fourth every value raises its cell. A minimum works the same way.",
    family="maximum",
    synonyms="atomicMin atomicMax minimum fetch_max bounding box",
    links=["kernels/maximum/maxima.cuh", "docs/library.md#atomic_min-and-atomic_max"],
)
def float_maximum(evidence: Evidence) -> Answer | None:
    template = f"values:{{}}/cells:{{}}/n:{2**22}"
    sizes = {"1 cell": 1, "1,024 cells": 1024, "2^20 cells": 2**20}
    jobs = {label: template.format("random", cells) for label, cells in sizes.items()}
    jobs["rising values"] = template.format("rising", 2**20)
    return _best_way(Contest(evidence, jobs), MAXIMUM_WAYS, "2^22 values.")
