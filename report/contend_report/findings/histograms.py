"""Questions about counting keys."""

from collections.abc import Mapping, Sequence

from ..charts.kinds import Look
from ..stats import Pair
from ..text import joined, listing, times
from . import summaries
from .answers import Answer, Question, Way
from .contests import PEER, REST, Contest
from .evidence import Evidence, Inputs, inputs
from .phrases import all_lead, as_title, sentence

BINS = (256, 2048, 16384, 65536, 2**20)
KEYS = {"uniform": "evenly spread", "zipf": "skewed", "sorted": "sorted", "one_bin": "equal"}
UNMARKED_KERNELS = "In this run, the library's own kernels count as alternatives."
DRIVER_MERGES = "A Vulkan driver may merge a subgroup's adds to one bin."

_TEXTBOOK = {
    "global": Way("add to the bins with `atomicAdd`", "atomic_count"),
    "shared": Way("count into a copy per block in shared memory"),
    "warp_merged": Way("merge equal keys within each warp before the `atomicAdd`"),
    "run_merged": Way("merge runs of equal keys before the `atomicAdd`"),
}
WAYS = {  # by back end
    "cuda": {
        "global": _TEXTBOOK["global"],
        PEER: Way("call CUB's `DeviceHistogram::HistogramEven`"),
        "tuned": Way("call `contend::histogram`", "histogram"),
        "sort_runs": Way("sort the keys with CUB, then count the runs"),
    }
    | _TEXTBOOK,
    "vulkan": _TEXTBOOK | {"tuned": Way("count in shared memory, as Contend's shader does")},
    "pytorch": {
        PEER: Way("stay with PyTorch's own calls"),
        "tuned": Way("call `contend.bincount`", "histogram"),
    },
}


def _by_bins(keys: str) -> Inputs:
    return inputs(f"type:u32/bins:{{}}/keys:{keys}/n:{2**26}", "bins", BINS)


def counting(evidence: Evidence) -> Answer | None:
    every = {
        f"{word} keys in {bins} bins": axes
        for keys, word in KEYS.items()
        for bins, axes in _by_bins(keys).items()
    }
    contest, ways = Contest(evidence, every), WAYS.get(evidence.run.backend, {})
    if not (best := contest.choose(ways)):
        return None
    uniform = Contest(evidence, _by_bins("uniform"))
    title = uniform.headline(best, REST)
    caption = [
        "2^26 evenly spread 32-bit keys.",
        "The alternative is the fastest other way at each size." * ("alternative" in title),
        "“Streaming only” just reads the keys." * bool(uniform.cases("ceiling")),
    ]
    strategies = [best, PEER, "global", REST, "ceiling"]
    chart = summaries.curves(uniform, title, strategies, listing(caption, " "), ("bins", "Bins"))
    unmarked = best == "tuned" and not evidence.family.marks_library
    figures = [contest.report(best, PEER), UNMARKED_KERNELS * unmarked]
    return Answer(sentence(ways[best].action), figures, chart, [ways[best].snippet])


def sorted_keys(evidence: Evidence) -> Answer | None:
    ordered, shuffled = (Contest(evidence, _by_bins(keys)) for keys in ("sorted", "uniform"))

    def pairs(strategy: str) -> list[Pair]:
        bases = shuffled.cases(strategy)
        return [Pair(case, bases[n]) for n, case in ordered.cases(strategy).items() if n in bases]

    def name(strategy: str) -> str:
        return ordered.name(strategy, ordered.cases(strategy))

    if not (plain := pairs("global")):
        return None
    ways = WAYS.get(evidence.run.backend, {})
    slows = any(pair.lead < 0 for pair in plain)
    fix = ordered.choose(ways) if slows else ""
    fix = "" if fix == "global" else fix
    advice = "leave sorted keys as they are: they do not slow `atomicAdd`"
    if slows:
        advice = f"sorted keys {'' if all_lead(plain, -1) else 'can '}slow a plain `atomicAdd`"
        advice += f", so {ways[fix].action}" if fix else ""
    peer = PEER if evidence.family.peer != "global" else ""
    strategies = [each for each in dict.fromkeys(["global", peer, fix]) if pairs(each)]
    effects = [f"{name(each)} {_effect(pairs(each))}" for each in strategies]
    looks: Mapping[tuple[str, str], Look] = {
        (fix, "sorted"): "advised",
        (fix, "shuffled"): "bound",
        ("global", "sorted"): "plain",
        ("global", "shuffled"): "other",
    }
    drawn = [
        summaries.curve(f"{as_title(name(strategy))}, {keys}", look, cases, "bins")
        for (strategy, keys), look in looks.items()
        if (cases := (ordered if keys == "sorted" else shuffled).cases(strategy))
    ]
    title = f"Sorted keys make {effects[0]}"
    chart = summaries.along(evidence.family, title, drawn, "2^26 32-bit keys.", ("bins", "Bins"))
    snippets = ["histogram_call"] * (fix == "tuned")
    merges = evidence.run.backend == "vulkan" and not slows
    figures = [f"Sorted keys make {joined(effects)}.", DRIVER_MERGES * merges]
    return Answer(sentence(advice), figures, chart, snippets)


def _effect(pairs: Sequence[Pair]) -> str:
    slowest = min((pair.speed for pair in pairs if pair.lead < 0), default=None)
    fastest = max((pair.speed for pair in pairs if pair.lead > 0), default=None)
    if slowest and fastest:
        return f"from {times(1 / slowest)} slower to {times(fastest)} faster"
    if slowest:
        return f"up to {times(1 / slowest)} slower"
    return f"up to {times(fastest)} faster" if fastest else "neither slower nor faster"


QUESTIONS = (
    Question(
        topic="Histograms",
        title="How should I count keys into a histogram?",
        setting="The 20 inputs have 2^26 keys in 256 to 2^20 bins. The keys are evenly spread, "
        "skewed, sorted or all equal. Where a library can be called in several ways, its best call "
        "is the fastest on each input.",
        family="histogram",
        answer=counting,
        shader="kernels/histogram/histogram.comp",
        links={"Kernel": "kernels/contend/histogram.cuh", "Manual": "docs/library.md#histogram"},
        synonyms="bincount counting privatization shared memory",
    ),
    Question(
        topic="Sorted keys",
        title="Do sorted keys slow a histogram?",
        setting="Sorted keys send neighbouring threads to the same bin, where their atomics queue. "
        "The 5 inputs have 256 to 2^20 bins. The time to sort is not included.",
        family="histogram",
        answer=sorted_keys,
        shader="kernels/histogram/histogram.comp",
        links={"Kernels": "kernels/histogram/baselines.cuh"},
        synonyms="collisions contention",
    ),
)
