"""The front page applies the cost model's rule with a run's own constants."""

from collections import Counter

import pytest

from answers import entry, result, row
from contend_report.site.answers.cost_model import CONSTANTS, LAYOUTS, predicted

COSTS = dict(zip(CONSTANTS.values(), (10, 700, 1500, 80), strict=True))


def counted(collide, addresses, stride):
    """The turns of one pass, and those of its busiest queue, from every thread's address."""
    threads = 2**18
    run = threads // addresses if collide == "warp" else 1
    queues = Counter()
    for first in range(0, threads, 32):
        lanes = Counter(i // run % addresses * stride for i in range(first, first + 32))
        for sector, turns in {address // 32: count for address, count in lanes.items()}.items():
            queues[sector * 32 // 1024, sector * 32 // 256 % 2] += turns
    return queues.total() / threads, max(queues.values()) / threads


@pytest.mark.parametrize("layout", LAYOUTS[::3])
def test_the_formula_counts_the_turns_of_a_layout(layout):
    turns, queued = counted(*layout)
    assert predicted(*layout, spread=10, queued=700) == pytest.approx(
        10 * (turns - queued) + 700 * queued
    )


def atomics(picoseconds):
    """A launch has 10^6 adds, so its microseconds are picoseconds per add."""
    inputs = {f"op:add/type:{axes}": {"global": time} for axes, time in picoseconds.items()}
    return entry("Cost model", result("atomics", inputs, unit="Gop/s"))


def test_the_answer_gives_the_runs_constants_and_the_rules_error():
    # All 32 counters share one queue, so the rule gives a queued turn for each add.
    layout = "u32/collide:warp/addresses:32/stride:4"
    assert row(atomics(COSTS | {layout: 560})) == {
        "GPU": "Test GPU",
        "Spread turn": "10.0 ps",
        "Queued turn": "700 ps",
        "Float turn": "1,500 ps",
        "Random turn over 1 GiB": "80.0 ps",
        "Median error": "25.0%",
        "Within 2×": "1 of 1",
    }
    assert row(atomics(COSTS | {layout: 300}))["Within 2×"] == "0 of 1"


def test_there_is_no_answer_without_the_constants_or_without_a_layout():
    assert not atomics(COSTS)
    assert not atomics({"u32/collide:warp/addresses:32/stride:4": 560})
