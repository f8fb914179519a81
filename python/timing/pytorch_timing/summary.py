"""The geometric means that close a run."""

import statistics
from collections.abc import Iterator, Sequence

from .families import ROWS
from .inputs import Input
from .measure import Outcome, Timing

ROW_CALLS = [each.name for each in ROWS.strategies if each.is_peer_call]
COUNTING_CALLS = ["torch_bincount", "torch_histc", "torch_histc_float"]
MEANS = (  # the title, the family, Contend's strategy, and the calls of which the fastest counts
    ("rows over PyTorch's best call", "rows", "tuned", ROW_CALLS),
    ("rows over index_add_", "rows", "tuned", ["torch_index_add"]),
    (
        "deterministic rows over non-deterministic index_add_",
        "rows",
        "tuned_deterministic",
        ["torch_index_add"],
    ),
    ("histogram over the better of bincount and histc", "histogram", "tuned", COUNTING_CALLS),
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
    for title, family, ours, theirs in MEANS:
        speeds = [
            min(times[call] for call in theirs if call in times) / times[ours]
            for input, times in medians.items()
            if input.family == family and ours in times and times.keys() & theirs
        ]
        if speeds:
            extent = f"{min(speeds):.2f}× to {max(speeds):.2f}×; inputs: {len(speeds)}"
            yield f"{title}: {statistics.geometric_mean(speeds):.2f}× ({extent})"
        else:
            yield f"{title}: not measured"
