"""The answers about kernels that compute their own updates follow their data."""

import pytest

from answers import FAILED, code, entry, result, row
from contend_report.site.answers.in_kernels import DEPOSITS, KERNELS, MODELS, TABLES, UNMERGEABLE
from result_files import markdown, merged_run, sweep

BOUNDED = [{"name": "tuned", "about": "", "caveat": "The caller must know a bound."}]


def family(name, inputs, times, **settings):
    return result(name, dict.fromkeys(inputs.values(), times), **settings)


def kernels(**tuned):
    """Plain atomics take 100 µs, and the best by hand 20. The library takes 25, unless given."""
    made = []
    for name, kernel in KERNELS.items():
        peer = "shared" if name == "boosting" else "global"
        times = {"global": 900, peer: 100, "by_hand": 20, "tuned": tuned.get(name, 25)}
        strategies = BOUNDED if name == "boosting" else []
        made.append(family(name, kernel.inputs, times, peer=peer, strategies=strategies))
    return made


def test_computed_updates_are_judged_on_all_four_kernels():
    found = entry("Computed updates", merged_run(*kernels()))
    assert found.advice == (
        "Merge them in that kernel, with Contend's `warp_add` for several values at one address, "
        "`warp_grouping` for a stencil, `block_accumulator<fixed_sum>` for a small table and "
        "`block_reserve` for slots in lists."
    )
    assert row(found) == {
        "GPU": "Test GPU",
        "Over plain atomics": "4.00×",
        "At worst": "4.00×",
        "At best": "4.00×",
        "Inputs lost": "0 of 10",
        "Over the best by hand": "0.800×",
        "Range over the best by hand": "0.800×",
    }
    assert len(found.plot.charts[0].points) == 10
    assert any("must know a bound" in note for note in found.table.notes)


@pytest.mark.parametrize(("time", "lost"), [(200, "3 of 10"), (100, "0 of 10")])
def test_a_call_that_does_not_gain_is_not_recommended(time, lost):
    found = entry("Computed updates", merged_run(*kernels(deposit=time)))
    assert "warp_grouping" not in found.advice + code(found)
    assert found.advice.endswith("; keep `atomicAdd` for a stencil.")
    assert row(found)["Inputs lost"] == lost


def test_a_run_with_some_of_the_kernels_speaks_only_of_those():
    found = entry("Computed updates", kernels()[0])
    assert found.advice.endswith("with Contend's `warp_add` for several values at one address.")
    assert row(found)["Inputs lost"] == "0 of 2"


@pytest.mark.parametrize(("merged", "warned"), [(200, True), (100, False)])
def test_merging_is_recommended_with_the_inputs_on_which_it_loses(merged, warned):
    atomics = family("atomics", UNMERGEABLE, {"global": 100, "warp_merged": merged})
    found = entry("Computed updates", merged_run(*kernels(), atomics))
    assert ("keep `atomicAdd` for single values" in found.advice) == warned
    assert row(found)["warp_add with nothing to merge"] == ("0.500×" if warned else "1.00×")


@pytest.mark.parametrize(("vector", "words"), [(25, "four neighbouring"), (100, "its own")])
def test_vector_atomics_are_recommended_only_if_they_are_faster(vector, words):
    found = entry("Vector atomics", family("deposit", DEPOSITS, {"global": 100, "vector": vector}))
    assert words in found.advice
    assert ("float4" in code(found)) == (vector == 25)


def test_a_gpu_without_vector_atomics_has_no_answer_about_them():
    assert not entry("Vector atomics", family("deposit", DEPOSITS, {"global": 100, "tuned": 20}))


@pytest.mark.parametrize(("tuned", "fixed"), [(50, True), (100, False)])
def test_fixed_point_is_recommended_only_if_it_beats_floats_in_shared_memory(tuned, fixed):
    times = {"global": 900, "shared": 100, "tuned": tuned}
    found = entry("Shared floats", family("boosting", TABLES, times, peer="shared"))
    assert ("in fixed point" in found.advice) == fixed
    assert ("fixed_sum" in code(found)) == fixed


@pytest.mark.parametrize(
    ("by_block", "words"), [(20, "with `contend::block_reserve`"), (10, "as `contend::block_res")]
)
def test_slots_by_hand_are_recommended_only_if_they_beat_the_library(by_block, words):
    times = {"global": 100, "by_block": by_block, "tuned": 20}
    assert words in entry("Slots", family("routing", MODELS, times)).advice


def test_the_float_maximum_names_the_input_that_its_advice_loses():
    inputs = {
        f"values:random/cells:1/n:{2**22}": {"cas_loop": 100, "integers": 900, "tuned": 20},
        f"values:rising/cells:{2**20}/n:{2**22}": {"cas_loop": 100, "integers": 40, "tuned": 80},
    }
    found = entry("Float min and max", result("maximum", inputs, peer="cas_loop"))
    assert "contend::atomic_max" in found.advice
    assert row(found)["Over cas_loop"] == "2.50×"
    assert (row(found)["Inputs lost"], row(found)["Worst loss"]) == ("1 of 2", "rising values")


def test_a_peer_that_failed_on_one_input_leaves_a_chart_of_the_figures():
    inputs = {axes: {"global": 100, "by_block": 50, "tuned": 20} for axes in MODELS.values()}
    next(iter(inputs.values()))["global"] = 0, FAILED
    (chart,) = entry("Slots", result("routing", inputs)).plot.charts
    assert {round(bar.figure) for bar in chart.points} == {20, 50, 100}


def counters(times):
    template = "op:add/type:u32/collide:grid/addresses:32/stride:{}"
    inputs = {template.format(stride): {"global": time} for stride, time in times.items()}
    return entry("Hot counters", result("atomics", inputs))


def test_hot_counters_get_the_least_distance_that_saves_nearly_all_of_the_time():
    # An H100's picoseconds per add, which do not fall steadily.
    found = counters({32: 345, 64: 170, 128: 95, 256: 64, 512: 64, 1024: 32, 2048: 44, 4096: 24})
    assert found.advice == "Put hot counters 1 KiB apart."
    assert row(found) == {
        "GPU": "Test GPU",
        "Distance": "1 KiB",
        "Over 32 B apart": "10.8×",
        "Over 128 B apart": "2.97×",
        "Over the best distance": "0.750×",
        "Best distance": "4 KiB",
    }
    assert found.table.notes == []


def test_hot_counters_say_that_a_distance_that_was_not_measured_may_be_enough():
    found = counters({32: 345, 128: 95, 512: 64, 4096: 24})
    assert found.advice == "Put hot counters 4 KiB apart."
    assert "a smaller one may be enough" in found.table.notes[0]


def test_hot_counters_get_no_padding_that_gains_nothing():
    assert "32 B apart need no more padding" in counters({32: 100, 4096: 100}).advice
    assert not counters({32: 100})


def test_a_ceiling_without_atomics_is_not_called_the_limit_of_memory():
    content = result(
        "splat",
        {"n:1": {"global": 100, "tuned": 20, "ceiling": 10}},
        strategies=[{"name": "ceiling", "about": "", "title": "no atomics", "role": "reference"}],
        sweeps=[sweep(n=[1])],
    )
    assert "How close to the limit" in markdown(content)
    assert "memory's limit" not in markdown(content)


@pytest.mark.parametrize("winner", ["tuned", "two_words"])
def test_a_gain_from_fixed_point_names_the_accumulator_that_uses_it(winner):
    times = {"shared": 100, "accumulator": 110, winner: 30}
    found = entry("Shared floats", family("boosting", TABLES, times, peer="shared"))
    assert "`contend::block_accumulator<fixed_sum>`" in found.advice
