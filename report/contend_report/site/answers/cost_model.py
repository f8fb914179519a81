"""The cost model's rule for data in the L2 cache, applied as a reader would apply it by hand."""

from itertools import product
from math import ceil, floor, log10
from statistics import median

from ...model import Case
from ...plots.chart import Axis, Chart, Point, Series, Style
from ...plots.styles import style_of
from ...text import percent, three_digits
from .answer import Answer, Question
from .evidence import Evidence

CONSTANTS = {
    "Spread turn": f"u32/pattern:random/footprint:{2**20}/n:{2**28}",
    "Queued turn": f"u32/pattern:one_address/footprint:4/n:{2**22}",
    "Float turn": f"f32/pattern:one_address/footprint:4/n:{2**22}",
    "Random turn over 1 GiB": f"u32/pattern:random/footprint:{2**30}/n:{2**28}",
}
# Several addresses, so that no constant's own case is among those that are predicted.
LAYOUTS = list(product(("warp", "grid"), (32, 1024, 32768, 2**18), (4, 32, 128, 512, 4096)))


@Question(
    topic="Cost model",
    title="How expensive is an atomic in my own code?",
    setting="A turn is the work of one warp's atomic on one sector, which is 32 aligned bytes. "
    "Threads that add to the same word take a turn each. Each aligned KiB has two queues, which "
    "take 256 bytes in turn. Floats need at least a float turn for each turn on the busiest "
    "sector, and data beyond the L2 cache costs more. `contend profile` applies the whole model to "
    "your program.",
    legend="The measured time of each kind of turn, and the rule's error on other layouts of "
    "32-bit counters.",
    family="atomics",
    synonyms="predict estimate profile profiler sector queue contention",
    links=["kernels/atomics/throughput.cuh", "docs/cost-model.md", "docs/profile.md"],
)
def rule(evidence: Evidence) -> Answer | None:
    """Only for CUDA, since a Vulkan driver may merge a subgroup's adds."""

    def case(axes: str) -> Case | None:
        return evidence.outcomes(f"op:add/type:{axes}").get("global")

    costs = {name: _picoseconds(found) for name, axes in CONSTANTS.items() if (found := case(axes))}
    if evidence.run.backend != "cuda" or len(costs) < len(CONSTANTS):
        return None
    spread, queued, *_ = costs.values()
    times = [
        (_picoseconds(found), predicted(*layout, spread=spread, queued=queued))
        for layout in LAYOUTS
        if (found := case("u32/collide:{}/addresses:{}/stride:{}".format(*layout)))
    ]
    if not times:
        return None
    error = percent(median(abs(guess / time - 1) for time, guess in times))
    close = sum(time / 2 <= guess <= 2 * time for time, guess in times)
    cells = {name: f"{three_digits(cost)} ps" for name, cost in costs.items()}
    cells |= {"Median error": error, "Within 2×": f"{close} of {len(times)}"}
    advice = (
        "Count the turns: each in the busiest queue costs a queued turn, and each other one a "
        "spread turn."
    )
    return Answer(advice, cells, _chart(times), ["turns"])


def predicted(collide: str, addresses: int, stride: int, spread: float, queued: float) -> float:
    """Per add. With `warp`, 2^18 consecutive threads share the addresses out in runs."""
    on_word = min(32, 2**18 // addresses) if collide == "warp" else 1
    turns = ceil(32 / on_word * min(stride, 32) / 32) * on_word / 32
    uses_both_queues = stride < 512 and addresses * stride > 256
    queues = ceil(addresses * min(stride, 1024) / 1024) * (2 if uses_both_queues else 1)
    return turns * (spread + (queued - spread) / queues)


def _picoseconds(case: Case) -> float:
    return 1000 / median(case.figures)  # they are billions per second


def _chart(times: list[tuple[float, float]]) -> Chart:
    exact = Series("exact", Style(style_of("bound").colour))
    layouts = Series("a layout", Style(style_of("library").colour, "o", line=""))
    least, most = log10(min(times)[0]), log10(max(times)[0])
    decades = (10**power for power in range(floor(least), ceil(most) + 1))
    points = [Point(exact, f"{time:,}", (time,), place=time) for time in decades]
    points += [Point(layouts, "", (guess,), place=time) for time, guess in times]
    axes = (Axis(f"{which} picoseconds per add", "log") for which in ("Predicted", "Measured"))
    return Chart("", "32 to 2^18 counters, 4 to 4,096 bytes apart.", [], "curves", points, *axes)
