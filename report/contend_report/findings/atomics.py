"""Questions about single atomics: their cost, and the order of their effects."""

from collections.abc import Mapping
from dataclasses import replace

from ..charts.kinds import Bar, Bars, Curves, Look
from ..charts.sweeps import l2_marks
from ..model import Case, Role, Status
from ..stats import Pair
from ..text import byte_size, joined, listing, span
from . import summaries
from .answers import Answer, Question, Way
from .contests import Contest
from .evidence import Evidence, inputs
from .phrases import Comparison, all_lead, as_title, sentence, stated

SMALL, LARGE = 2**22, 2**30
FOOTPRINTS = (2**12, 2**16, 2**20, SMALL, 2**24, 2**26, 2**28, LARGE)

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
    return Contest(evidence, inputs(template, "footprint", footprints))


def cost(evidence: Evidence) -> Answer | None:
    coalesced, random = (_adds(evidence, each, (SMALL, LARGE)) for each in ("coalesced", "random"))
    near, far = coalesced.cases("global"), random.cases("global")
    layouts = {size: Pair(case, far[size]) for size, case in near.items() if size in far}
    if not layouts:
        return None
    layout = Comparison("a coalesced add", "a random one", layouts, planned=2)
    small, large = byte_size(SMALL), byte_size(LARGE)
    sizes = [Pair(some[small], some[large]) for some in (near, far) if len(some) == 2]
    l2 = evidence.run.gpu and evidence.run.gpu.l2_bytes
    limit = "within the L2 cache" if not l2 or SMALL < l2 < LARGE else "small"
    actions = [
        "give neighbouring threads neighbouring addresses" * all_lead(layouts.values(), 1),
        f"keep the updated data {limit}" * all_lead(sizes, 1),
    ]
    advice = listing(actions, ", and ") or "lay out the data as you like"
    stores = [
        f"{span(1 / pair.speed for pair in pairs.values())} as long when {name}"
        for name, contest in (("coalesced", coalesced), ("random", random))
        if (pairs := contest.pairs("global", "store"))
    ]
    figures = [
        stated(layout),
        f"Adds within {small} are {span(pair.speed for pair in sizes)} as fast as within {large}."
        * bool(sizes),
        f"Compared with a plain store, an add takes {joined(stores)}." if stores else "",
    ]
    return Answer(sentence(advice), figures, _footprint_chart(evidence, layout), ["coalesced"])


def _footprint_chart(evidence: Evidence, claim: Comparison) -> Curves | None:
    looks: Mapping[tuple[str, str], Look] = {
        ("coalesced", "global"): "advised",
        ("coalesced", "store"): "bound",
        ("random", "global"): "plain",
        ("random", "store"): "other",
    }
    curves = [
        summaries.curve(
            f"{pattern} {name.replace('global', 'atomicAdd')}", look, cases, "footprint"
        )
        for (pattern, name), look in looks.items()
        if (cases := _adds(evidence, pattern, FOOTPRINTS).cases(name))
    ]
    title = f"{as_title(claim.sentence)}, at {joined(claim.pairs)}"
    axis = "footprint", "Size of the updated data"
    chart = summaries.along(evidence.family, title, curves, "32-bit integers.", axis)
    return chart and replace(chart, marks=l2_marks([evidence.run], list(chart.place_labels)))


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
    early = [
        f"{_rate(messages[name])} times per million {how}"
        for name, how in (("relaxed", "with no fence"), ("block_fence", "with a block-scope fence"))
        if name in messages
    ]
    figures = [
        f"The flag arrived before its data {joined(early)}, and never with the recommended order."
        if early
        else "With that order, the flag never arrived before its data."
    ]
    if "acq_rel" in stores and stores["acq_rel"].weak_per_million:
        passed = f"{_rate(stores['acq_rel'])} times per million"
        figures.append(f"Release and acquire still let a load pass a store {passed}.")
    snippets = [way.snippet for way in (flag, dekker) if way]
    return Answer(advice, figures, _weak_chart(evidence, tests), snippets)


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


def _rate(case: Case) -> str:
    return f"{case.weak_per_million or 0:,.0f}"


def _weak_chart(evidence: Evidence, tests: Mapping[str, Mapping[str, Case]]) -> Bars:
    def bar(case: Case) -> Bar:
        label = evidence.family.label(case.strategy, Role.COMPETITOR)
        if _forbids(case):
            return Bar(label, 0, "never (guaranteed)", "advised")
        rate = case.weak_per_million or 0
        return Bar(label, rate, _rate(case) if rate else "not seen, but possible", "plain")

    unfenced = tests["message_passing"].get("relaxed")
    rate = unfenced and unfenced.weak_per_million
    return Bars(
        title=f"With no fence, a flag arrives before its data up to once in {1e6 / rate:,.0f} times"
        if rate
        else "Only an order that forbids an outcome is safe from it",
        caption="The worst launch.",
        notes=[],
        groups={TESTS[test]: list(map(bar, some.values())) for test, some in tests.items() if some},
        figure_title="Times per million, lower is better",
    )


COST = Question(
    topic="Cost of an atomic",
    title="How do I make atomics cheap?",
    setting="An access is coalesced if a warp's threads use neighbouring addresses. "
    "The figures are for 32-bit `atomicAdd` with its result unused, over 4 MiB and over 1 GiB.",
    family="atomics",
    answer=cost,
    shader="kernels/atomics/throughput.comp",
    links={"Kernels": "kernels/atomics/throughput.cuh"},
    synonyms="throughput coalescing footprint L2",
)
FENCES = Question(
    topic="Fences",
    title="Which fences do I need?",
    setting="Two threads in different blocks write and read two words, over and over. "
    "An order is recommended only if the memory model forbids the wrong outcome.",
    family="ordering",
    answer=fences,
    shader="kernels/ordering/litmus.comp",
    links={"Kernel": "kernels/ordering/litmus.cuh", "Do I need this fence?": "docs/ordering.md"},
    synonyms="memory order barrier threadfence volatile litmus Dekker race",
)
