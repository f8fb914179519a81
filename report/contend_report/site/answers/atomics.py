"""Questions about single atomics: their cost, and the order of their effects."""

from collections.abc import Mapping

from ...analysis import captions, stats
from ...analysis.stats import Pair
from ...model import Case, Role, Status
from ...plots.chart import Axis, Chart, Point
from ...text import joined, times
from . import charts
from .answer import Answer, Question, Way, sentence
from .contests import Contest
from .evidence import Evidence, inputs

SMALL, LARGE = 2**22, 2**30
FOOTPRINTS = (2**12, 2**16, 2**20, SMALL, 2**24, 2**26, 2**28, LARGE)
ADD = "op:add/type:u32/pattern:{}/footprint:{}/n:{}"
ADDS = {
    "Coalesced": ADD.format("coalesced", SMALL, 2**28),
    "Random": ADD.format("random", SMALL, 2**28),
    "Coalesced, 1 GiB": ADD.format("coalesced", LARGE, 2**28),
    "Random, 1 GiB": ADD.format("random", LARGE, 2**28),
    "One address": ADD.format("one_address", 4, 2**22),
}
DISTANCES = tuple(2**bits for bits in range(5, 13))
NEARLY = 0.95  # of the time that the best distance saves
FEW_DISTANCES = "This run measured only some distances, so a smaller one may be enough."
DRIVER_MERGES = "A Vulkan driver may merge a subgroup's adds to one address."

ORDERS = {  # the weakest first
    "acq_rel": Way("a release store and an acquire load", "release_acquire"),
    "acq_rel_fence": Way("an acquire-release fence at device scope"),
    "seq_cst_fence": Way("`__threadfence()`", "store_then_load"),
    "read_modify_write": Way("acquire-release read-modify-writes"),
}
TESTS = {
    "message_passing": "A flag arrives before its data",
    "store_buffering": "A load passes an earlier store",
}


@Question(
    topic="Cost of an atomic",
    title="What does an atomic cost?",
    setting="The cost depends on the addresses. An access is coalesced if a warp's threads use "
    "neighbouring ones. The figures are for 32-bit `atomicAdd` with its result unused, over 4 MiB "
    "unless stated. The compiler cannot see that threads share an address.",
    legend="Billions of adds per second.",
    family="atomics",
    synonyms="cheap throughput coalescing footprint L2",
    links=["kernels/atomics/throughput.cuh", "kernels/atomics/throughput.comp"],
)
def cost(evidence: Evidence) -> Answer | None:
    cases = Contest(evidence, ADDS).cases("global")
    if not cases.keys() >= {"Coalesced", "Random"}:
        return None
    l2 = evidence.run.gpu and evidence.run.gpu.l2_bytes
    limit = "within the L2 cache" if not l2 or SMALL < l2 < LARGE else "small"
    remedies = {  # by the input that each avoids
        "Random": "give neighbouring threads neighbouring addresses",
        "Coalesced, 1 GiB": f"keep the updated data {limit}",
        "One address": "avoid one hot address",
    }
    slower = [name for name, case in cases.items() if Pair(case, cases["Coalesced"]).lead < 0]
    actions = [action for name, action in remedies.items() if name in slower]
    advice = sentence(joined(actions) if actions else "lay out the data as you like")
    cells = {heading: captions.figure(case) for heading, case in cases.items()}
    notes = [DRIVER_MERGES] if "One address" in cases and evidence.run.backend == "vulkan" else []
    return Answer(advice, cells, _footprint_chart(evidence), ["coalesced"], notes)


def _footprint_chart(evidence: Evidence) -> Chart | None:
    templates = (ADD.format(pattern, "{}", 2**28) for pattern in ("coalesced", "random"))
    near, far = (Contest(evidence, inputs(each, FOOTPRINTS)) for each in templates)
    curves: charts.Curves = {
        "coalesced atomicAdd": ("library", near.cases("global").values()),
        "coalesced store": ("bound", near.cases("store").values()),
        "random atomicAdd": ("plain", far.cases("global").values()),
        "random store": ("other", far.cases("store").values()),
    }
    return charts.along(evidence, curves, "32-bit integers.", ("footprint", "Size of the data"))


@Question(
    topic="Hot counters",
    title="How far apart should hot counters be?",
    setting="All threads add to the same 32 counters. Atomics on nearby addresses wait in one "
    "queue, even if they are in different cache lines, which have 128 bytes. Distant addresses "
    "can share a queue too, so the speed does not rise steadily.",
    legend=f"The speed with the least distance that saves {NEARLY:.0%} of the time that the best "
    "one saves. Above 1× is faster.",
    family="atomics",
    synonyms="padding false sharing stride alignment",
    links=["kernels/atomics/throughput.cuh"],
)
def hot_counters(evidence: Evidence) -> Answer | None:
    template = "op:add/type:u32/collide:grid/addresses:32/stride:{}"
    cases = Contest(evidence, inputs(template, DISTANCES)).cases("global")
    if len(cases) < 2:
        return None
    nearest, best = next(iter(cases)), min(cases, key=lambda label: stats.slowness(cases[label]))
    if not Pair(cases[best], cases[nearest]).lead:
        return Answer(f"Counters that are {nearest} apart need no more padding.", {}, None)
    saved = {label: 1 - Pair(cases[nearest], case).speed for label, case in cases.items()}
    enough = next(label for label in cases if saved[label] >= NEARLY * saved[best])
    over = {label: Pair(cases[enough], case) for label, case in cases.items()}
    cells = {"Distance": enough}
    cells |= {f"Over {n} apart": times(over[n].speed) for n in (nearest, "128 B") if n in over}
    cells |= {"Over the best distance": times(over[best].speed), "Best distance": best}
    curves: charts.Curves = {"atomicAdd": ("plain", cases.values())}
    axis = "stride", "Distance between counters"
    chart = charts.along(evidence, curves, "32 counters of 32 bits.", axis)
    notes = [] if len(cases) == len(DISTANCES) else [FEW_DISTANCES]
    return Answer(f"Put hot counters {enough} apart.", cells, chart, ["padded_counters"], notes)


@Question(
    topic="Fences",
    title="Which fences do I need?",
    setting="Two threads in different blocks write and read two words, over and over. An order is "
    "recommended only if the memory model forbids the wrong outcome.",
    legend="Wrong outcomes per million tries, in the worst launch.",
    family="ordering",
    synonyms="memory order barrier threadfence volatile litmus Dekker race",
    links=["kernels/ordering/litmus.cuh", "kernels/ordering/litmus.comp", "docs/ordering.md"],
)
def fences(evidence: Evidence) -> Answer | None:
    """An order is recommended only if the memory model forbids the outcome, and none was seen."""
    tests = {test: _worst_cases(evidence, test) for test in TESTS}
    flag, dekker = (
        next((ORDERS[name] for name in ORDERS if name in cases and _forbids(cases[name])), None)
        for cases in tests.values()
    )
    if not flag:
        return None
    advice = sentence(
        f"publish data with {flag.action}",
        f"to keep a store before a later load, use {dekker.action}" if dekker else "",
    )
    messages, stores = tests.values()
    cells = {
        "Flag before data, no fence": _rate(messages.get("relaxed")),
        "With a block-scope fence": _rate(messages.get("block_fence")),
        "With the recommended order": "never",
        "Load before store, with release and acquire": _rate(stores.get("acq_rel")),
    }
    snippets = [way.snippet for way in (flag, dekker) if way]
    return Answer(advice, cells, _weak_chart(evidence, tests), snippets)


def _worst_cases(evidence: Evidence, test: str) -> dict[str, Case]:
    """By strategy, with or without stress. A strategy that failed either way is left out."""
    worst: dict[str, Case] = {}
    for stress in (4, 0):
        for name, case in evidence.outcomes(f"test:{test}/stress:{stress}/n:{2**18}").items():
            worst[name] = max(worst.get(name, case), case, key=lambda c: c.weak_per_million or 0)
    for case in evidence.cases.values():
        if case.status is Status.FAILED and ("test", test) in case.input:
            worst.pop(case.strategy, None)
    return worst


def _forbids(case: Case) -> bool:
    """Where the memory model allows the outcome, the case is a demonstration."""
    return case.role is Role.COMPETITOR


def _rate(case: Case | None) -> str:
    return f"{case.weak_per_million or 0:,.0f}" if case else ""


def _weak_chart(evidence: Evidence, tests: Mapping[str, Mapping[str, Case]]) -> Chart:
    def bar(test: str, case: Case) -> Point:
        label = evidence.family.label(case.strategy, Role.COMPETITOR)
        rate = 0 if _forbids(case) else case.weak_per_million or 0
        unseen = "never (guaranteed)" if _forbids(case) else "not seen, but possible"
        return charts.bar(label, rate, _rate(case) if rate else unseen, "plain", TESTS[test])

    bars = (bar(test, case) for test, cases in tests.items() for case in cases.values())
    return charts.bar_chart("The worst launch.", bars, Axis("Times per million, lower is better"))
