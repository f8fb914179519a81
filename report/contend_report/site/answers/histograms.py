"""Questions about counting keys."""

from dataclasses import replace

from ...analysis.stats import Pair
from . import charts
from .answer import Answer, Question, Way, sentence
from .atomics import DRIVER_MERGES
from .contests import PEER, REST, Comparison, Contest, range_of
from .evidence import Evidence, inputs

BINS = (256, 2048, 16384, 65536, 2**20)
KEYS = {"uniform": "evenly spread", "zipf": "skewed", "sorted": "sorted", "one_bin": "equal"}
UNMARKED_KERNELS = "In this run, the library's own kernels count as alternatives."

_TEXTBOOK = {
    "global": Way("add to the bins with `atomicAdd`"),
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


def _by_bins(keys: str, label: str = "{}") -> dict[str, str]:
    return inputs(f"type:u32/bins:{{}}/keys:{keys}/n:{2**26}", BINS, label)


@Question(
    topic="Histograms",
    title="How should I count keys into a histogram?",
    setting="The 20 inputs have 2^26 keys in 256 to 2^20 bins. The keys are evenly spread, "
    "skewed, sorted or all equal. Where a library can be called in several ways, its best call is "
    "the fastest on each input.",
    family="histogram",
    synonyms="bincount counting privatization shared memory",
    links=[
        "kernels/contend/histogram.cuh",
        "kernels/histogram/histogram.comp",
        "docs/library.md#histogram",
    ],
)
def counting(evidence: Evidence) -> Answer | None:
    every: dict[str, str] = {}
    for keys, word in KEYS.items():
        every |= _by_bins(keys, f"{word} keys in {{}} bins")
    contest, ways = Contest(evidence, every), WAYS[evidence.run.backend]
    if not (best := contest.choose(ways)):
        return None
    uniform = Contest(evidence, _by_bins("uniform"))
    caption = "2^26 evenly spread 32-bit keys. “Streaming only”, where shown, just reads the keys."
    strategies = [best, PEER, "global", REST, "ceiling"]
    chart = charts.curves(uniform, strategies, caption, ("bins", "Bins"))
    notes = [UNMARKED_KERNELS] if best == "tuned" and not evidence.family.marks_library else []
    return replace(contest.answer(best, ways, chart), notes=notes)


@Question(
    topic="Sorted keys",
    title="Do sorted keys slow a histogram?",
    setting="Sorted keys send neighbouring threads to the same bin, where their atomics queue. "
    "The 5 inputs have 256 to 2^20 bins. The time to sort is not included.",
    legend="The speed on sorted keys over that on shuffled ones, from the worst input to the best.",
    family="histogram",
    synonyms="collisions contention",
    links=["kernels/histogram/baselines.cuh", "kernels/histogram/histogram.comp"],
)
def sorted_keys(evidence: Evidence) -> Answer | None:
    ordered, shuffled = (Contest(evidence, _by_bins(keys)) for keys in ("sorted", "uniform"))

    def effect(strategy: str) -> Comparison | None:
        cases, bases = ordered.cases(strategy), shuffled.cases(strategy)
        pairs = {label: Pair(case, bases[label]) for label, case in cases.items() if label in bases}
        name = ordered.name(strategy, cases.values())
        return Comparison(name, "shuffled keys", pairs) if pairs else None

    if not (plain := effect("global")):
        return None
    ways, leads = WAYS[evidence.run.backend], {pair.lead for pair in plain.pairs.values()}
    fix = ordered.choose(ways) if -1 in leads else ""
    advice = "leave sorted keys as they are: they do not slow `atomicAdd`"
    if -1 in leads:
        advice = f"sorted keys {'' if leads == {-1} else 'can '}slow a plain `atomicAdd`"
        advice += f", so {ways[fix].action}" if fix not in ("", "global") else ""
    cells = {each.subject: range_of(each) for each in map(effect, ("global", PEER, fix)) if each}
    chart = charts.ratio_bars(evidence.family, plain, "2^26 sorted keys, by the number of bins.")
    notes = [DRIVER_MERGES] if evidence.run.backend == "vulkan" and not fix else []
    return Answer(sentence(advice), cells, chart, ["histogram"] if fix == "tuned" else [], notes)
