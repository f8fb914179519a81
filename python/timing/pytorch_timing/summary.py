"""The geometric means that close a run."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from .family import Family
from .inputs import Input
from .measure import Outcome, Timing
from .model_families import GATHER, REDUCE, SELECT, SMALL_ROWS, TRAINING
from .suite_families import HISTOGRAM, ROWS

LARGE_GRAPH_EDGES = 2_000_000


class Mean(NamedTuple):
    title: str
    family: Family
    theirs: Sequence[str] = ()  # the fastest counts; by default, of all of the peer's calls
    covers: Callable[[Input], bool] = lambda _: True
    ours: str = "tuned"


def is_large(input: Input) -> bool:
    return input.n >= LARGE_GRAPH_EDGES


MEANS = (
    Mean("rows over PyTorch's best call", ROWS),
    Mean("rows over index_add_", ROWS, ["torch_index_add"]),
    Mean(
        "deterministic rows over non-deterministic index_add_",
        ROWS,
        ["torch_index_add"],
        ours="tuned_deterministic",
    ),
    Mean(
        "histogram over the better of bincount and histc",
        HISTOGRAM,
        ["torch_bincount", "torch_histc", "torch_histc_float"],
    ),
    Mean("small rows over PyTorch's best call", SMALL_ROWS),
    Mean("small rows of float32 over that", SMALL_ROWS, covers=lambda input: input.type == "f32"),
    Mean("gather and add over eager PyTorch", GATHER, ["torch_eager"]),
    Mean(
        "gather and add, 2M edges or more, over torch.compile", GATHER, ["torch_compile"], is_large
    ),
    Mean(
        "the same with unsorted edges only",
        GATHER,
        ["torch_compile"],
        lambda input: is_large(input) and not input.is_sorted,
    ),
    Mean(
        "the same with sorted edges, over a prepared CSR matrix",
        GATHER,
        ["torch_csr"],
        lambda input: is_large(input) and input.is_sorted,
    ),
    Mean("minimum, maximum and mean over PyTorch's best call", REDUCE),
    Mean("backward pass of index_select over PyTorch's best call", SELECT),
    Mean("both passes of index_add by wall time, over PyTorch's best call", TRAINING),
    Mean(
        "the same at 13,000 x 64",
        TRAINING,
        covers=lambda input: (input.n, input.width) == (13_000, 64),
    ),
)


def median_times(outcomes: Sequence[Outcome]) -> dict[Input, dict[str, float]]:
    """By input and strategy. As in the report, a case that failed in any round has no time."""
    rounds: dict[tuple[Input, str], list[Outcome]] = {}
    for outcome in outcomes:
        rounds.setdefault((outcome.input, outcome.strategy), []).append(outcome)
    medians: dict[Input, dict[str, float]] = {}
    for (input, strategy), case in rounds.items():
        times = [each.result.microseconds for each in case if isinstance(each.result, Timing)]
        if len(times) == len(case):
            medians.setdefault(input, {})[strategy] = statistics.median(times)
    return medians


def geometric_means(outcomes: Sequence[Outcome]) -> Iterator[str]:
    medians = median_times(outcomes)
    for title, family, calls, covers, ours in MEANS:
        theirs = calls or [each.name for each in family.strategies if each.is_peer_call]
        speeds = [
            min(times[call] for call in theirs if call in times) / times[ours]
            for input, times in medians.items()
            if input.family == family.name
            and covers(input)
            and ours in times
            and times.keys() & theirs
        ]
        if speeds:
            extent = f"{min(speeds):.2f}× to {max(speeds):.2f}×; inputs: {len(speeds)}"
            yield f"{title}: {statistics.geometric_mean(speeds):.2f}× ({extent})"
        else:
            yield f"{title}: not measured"
