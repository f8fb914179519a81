"""Questions about single atomics: their cost, and the order of their effects."""

from collections.abc import Mapping

from ...analysis import captions, stats
from ...analysis.stats import Pair
from ...model import Case, Role, Status
from ...plots.chart import Axis, Chart, Point
from ...text import byte_size, joined, times
from . import charts
from .answer import Answer, Question, Way, sentence
from .contests import Comparison, Contest
from .evidence import Evidence, inputs

SMALL, LARGE = 2**22, 2**30
FOOTPRINTS = (2**12, 2**16, 2**20, SMALL, 2**24, 2**26, 2**28, LARGE)
DISTANCES = tuple(2**bits for bits in range(5, 13))
NEARLY = 0.95  # of the time that the best distance saves
FEW_DISTANCES = "This run measured only some distances, so a smaller one may be enough."
ONE_ADDRESS = f"op:add/type:u32/pattern:one_address/footprint:4/n:{2**22}"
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


def _adds(evidence: Evidence, pattern: str, footprints: tuple[int, ...]) -> Contest:
    template = f"op:add/type:u32/pattern:{pattern}/footprint:{{}}/n:{2**28}"
    return Contest(evidence, inputs(template, footprints))


@Question(
    topic="Cost of an atomic",
    title="What does an atomic cost?",
    setting="An access is coalesced if a warp's threads use neighbouring addresses. The figures "
    "are for 32-bit `atomicAdd` with its result unused, over 4 MiB unless a heading says "
    "otherwise. For one address, the compiler cannot see that all threads share it.",
    legend="Billions of adds per second.",
    family="atomics",
    synonyms="cheap throughput coalescing footprint L2",
    links=["kernels/atomics/throughput.cuh", "kernels/atomics/throughput.comp"],
)
def cost(evidence: Evidence) -> Answer | None:
    coalesced, random = (_adds(evidence, each, (SMALL, LARGE)) for each in ("coalesced", "random"))
    near, far = coalesced.cases("global"), random.cases("global")
    layouts = {size: Pair(case, far[size]) for size, case in near.items() if size in far}
    if not layouts:
        return None
    sizes = [Pair(*some.values()) for some in (near, far) if len(some) == 2]
    hot = Contest(evidence, {"One address": ONE_ADDRESS}).cases("global")
    l2 = evidence.run.gpu and evidence.run.gpu.l2_bytes
    limit = "within the L2 cache" if not l2 or SMALL < l2 < LARGE else "small"
    remedies = {
        "give neighbouring threads neighbouring addresses": list(layouts.values()),
        f"keep the updated data {limit}": sizes,
        "avoid one hot address": [Pair(a, b) for a in near.values() for b in hot.values()],
    }
    actions = [action for action, pairs in remedies.items() if {p.lead for p in pairs} == {1}]
    advice = f"it depends on the addresses, so {joined(actions)}" if actions else ""
    cases = {
        name + ("" if size == byte_size(SMALL) else f", {size}"): case
        for size, pair in layouts.items()
        for name, case in (("Coalesced", pair.subject), ("Random", pair.base))
    }
    cells = {heading: captions.figure(case) for heading, case in (cases | hot).items()}
    title = Comparison("A coalesced add", "a random one", layouts).headline
    chart = _footprint_chart(evidence, f"{title}, at {joined(layouts)}")
    notes = [DRIVER_MERGES] if hot and evidence.run.backend == "vulkan" else []
    advice = sentence(advice or "lay out the data as you like")
    return Answer(advice, cells, chart, ["coalesced"], notes)


def _footprint_chart(evidence: Evidence, title: str) -> Chart | None:
    near, far = (_adds(evidence, each, FOOTPRINTS) for each in ("coalesced", "random"))
    curves: charts.Curves = {
        "coalesced atomicAdd": ("library", near.cases("global").values()),
        "coalesced store": ("bound", near.cases("store").values()),
        "random atomicAdd": ("plain", far.cases("global").values()),
        "random store": ("other", far.cases("store").values()),
    }
    axis = "footprint", "Size of the updated data"
    return charts.along(evidence, title, curves, "32-bit integers.", axis)


@Question(
    topic="Hot counters",
    title="How far apart should hot counters be?",
    setting="All threads add to the same 32 counters. Atomics on nearby addresses wait in one "
    "queue, even if they are in different cache lines, which have 128 bytes.",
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
    title = Comparison(f"{enough} apart", f"{nearest} apart", {"": over[nearest]}).headline
    curves: charts.Curves = {"atomicAdd": ("plain", cases.values())}
    axis = "stride", "Distance between counters"
    chart = charts.along(evidence, title, curves, "32 counters of 32 bits.", axis)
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


def _weak_chart(evidence: Evidence, tests: Mapping[str, Mapping[str, Case]]) -> Chart | None:
    def bar(test: str, case: Case) -> Point:
        label = evidence.family.label(case.strategy, Role.COMPETITOR)
        rate = 0 if _forbids(case) else case.weak_per_million or 0
        unseen = "never (guaranteed)" if _forbids(case) else "not seen, but possible"
        return charts.bar(label, rate, _rate(case) if rate else unseen, "plain", TESTS[test])

    title = "Only an order that forbids an outcome is safe from it"
    unfenced = tests["message_passing"].get("relaxed")
    if unfenced and (rate := unfenced.weak_per_million):
        title = f"With no fence, a flag precedes its data up to once in {1e6 / rate:,.0f} times"
    bars = (bar(test, case) for test, cases in tests.items() for case in cases.values())
    figures = Axis("Times per million, lower is better")
    return charts.bar_chart(title, "The worst launch.", bars, figures)
