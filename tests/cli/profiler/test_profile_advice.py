"""The cause, the fix and the gain that `contend profile` gives for each kind of collision."""

import re

import numpy as np
import pytest
from subjects import BANK, FLOAT, LANES, SPREAD, SUBJECTS, WARPS, keys, line_of, on_one_word
from traces import Atomic


def test_lanes_on_one_address_are_merged_by_warp_add(process, only):
    process.kernel("same_in_warp", on_one_word(keys(1 << 20, 32768, 1)), microseconds=12)
    found = only()
    assert (found["name"], found["launches"]) == ("same_in_warp(unsigned int*)", 6)
    assert found["title"] == "same_in_warp"
    assert (found["file"], found["line"]) == (str(SUBJECTS), line_of("same_in_warp"))
    assert re.match(r"REDG?\.E\.ADD\.F32", found["instruction"])
    assert (found["memory"], found["atomics"], found["retry_loop"]) == ("global", 1 << 20, False)
    assert found["lanes_per_address"] == 32
    assert found["predicted_seconds"] == pytest.approx((1 << 20) * SPREAD * 1e-12, rel=0.1)
    assert found["measured_seconds"] == pytest.approx(16e-6)
    assert found["cause_kind"] == "same_address"
    assert "contend::warp_add(address, value)" in found["fix"]
    assert 1 < found["gain"][0] < found["gain"][1] < 4  # the launch itself takes a quarter
    assert f"subjects.cu:{found['line']}" in found["screen"]
    assert "contend::warp_add" in found["screen"]


def test_one_hot_address_among_many(process, only):
    words = np.where(keys(10) == 0, 3 << 18, np.random.default_rng(2).permuted(keys(1 << 20)))
    process.kernel("one_hot", Atomic(4 * words), microseconds=45)
    found = only()
    assert found["cause_kind"] == "hot_address"
    assert found["hottest_share"] == pytest.approx(0.1, abs=0.005)
    assert found["predicted_seconds"] == pytest.approx(words.size / 10 * FLOAT * 1e-12, rel=0.05)
    assert "index == hot" in found["fix"]
    assert np.argmax(found["shares"]) in (23, 24)
    assert sum(found["shares"]) == pytest.approx(1, abs=0.001)


def test_neighbouring_counters_share_a_queue(process, only):
    process.kernel("neighbours", Atomic(32 * keys(16)), microseconds=180)
    found = only()
    assert found["cause_kind"] == "hot_neighbours"
    assert "block_accumulator" in found["fix"]


def test_scalars_on_neighbouring_cells_become_a_record(process, only):
    records = 16 * keys(1 << 18)
    atomics = [Atomic(records + 4 * i, i, after=(i - 1, 4) if i else None) for i in range(4)]
    process.kernel("four_scalars", *atomics, microseconds=11)
    found = only()
    assert (len(found["sites"]), found["copies"], found["atomics"]) == (1, 4, 4 * records.size)
    assert found["cause_kind"] == "scalars"
    assert "float values[4]" in found["fix"]
    assert 3 < found["predicted_seconds"] / found["predicted_seconds_after_fix"] <= 4


@pytest.mark.parametrize(("words", "picoseconds"), [(1 << 28, 70), (1 << 20, SPREAD)])
def test_only_addresses_beyond_the_cache_miss(process, only, words, picoseconds):
    process.kernel("misses", Atomic(4 * keys(words, 50_000)), microseconds=1.6 * picoseconds)
    found = only()
    assert found["predicted_seconds"] == pytest.approx(1.6e-6 * picoseconds, rel=0.1)
    if picoseconds == SPREAD:
        assert (found["cause_kind"], found["fix"], found["gain"]) == ("many", None, None)
        assert "no call of the library would" in found["screen"]
    else:
        assert found["cause_kind"] == "misses"
        assert "contend::scatter_add" in found["fix"]


def test_a_maximum_by_compare_and_swap_is_a_retry_loop(process, only):
    first = 4 * keys(4096)
    retries = Atomic(np.tile(first[:, :8], (3, 1)), repeats=True)
    process.kernel("maximum_by_cas", Atomic(first), retries, microseconds=25)
    found = only()
    assert (found["retry_loop"], found["cause_kind"]) == (True, "retries")
    assert (found["atomics"], found["traced_retries"]) == (first.size, retries.offsets.size)
    assert "contend::atomic_max" in found["fix"]


def test_a_float_add_in_shared_memory_costs_each_attempt(process, only):
    first = Atomic(np.tile(4 * (LANES % 4), (WARPS, 1)), shared=True)
    retries = Atomic(np.tile(first.offsets[:, :16], (99, 1)), shared=True, repeats=True)
    process.kernel("shared_floats", first, retries, microseconds=10)
    found = only()
    assert (found["memory"], found["retry_loop"], found["cause_kind"]) == (
        "shared",
        True,
        "retries",
    )
    assert found["predicted_seconds"] == pytest.approx(100 * WARPS * 3 * BANK * 1e-12)
    assert "fixed_sum" in found["fix"]


def test_a_spin_lock_is_named_and_promises_no_gain(process, only):
    word = np.zeros((256, 1), int)
    spins = Atomic(np.zeros((9000, 1), int), 1, repeats=True)
    process.kernel("spin_lock", Atomic(word), Atomic(word[1:], 1), spins, microseconds=200)
    found = only()
    assert (found["cause_kind"], found["atomics"], found["retry_loop"]) == ("spin_lock", 256, False)
    assert (found["gain"], found["bottleneck"]) == (None, None)
    assert "cannot tell how long" in found["cause"]


def test_a_loop_that_claims_many_cells_is_no_lock(process, only, lookalikes):
    process.cubin = lookalikes
    claims = 4 * keys(1 << 20)
    process.kernel("claiming", Atomic(claims), Atomic(claims[:1], repeats=True), microseconds=8)
    found = only()
    assert (found["traced_retries"], found["cause_kind"]) == (32, "many")


def test_a_block_accumulates_from_its_own_first_cell(process, only):
    words = 1000 + np.arange(WARPS)[:, None] // 2048 * 64 + keys(64)
    process.kernel("neighbours", Atomic(4 * words), microseconds=30, blocks=128)
    fix = only()["fix"]
    assert "a block uses about 64" in fix
    assert "sums.add(index - first, value)" in fix
    assert "sums.flush(output + first)" in fix


@pytest.mark.parametrize(("warps", "has_fix"), [(WARPS, True), (500, False)])
def test_a_scatter_of_cupy_is_replaced_only_if_a_whole_call_pays(process, only, warps, has_fix):
    atomic = Atomic(np.zeros((warps, 32), int))
    process.kernel("one_hot", atomic, microseconds=warps / 18, shown_as="cupy_scatter_add")
    found = only()
    assert found["bottleneck"]
    assert ("contend.index_add" in (found["fix"] or "")) == has_fix
    if has_fix:
        assert found["predicted_seconds_after_fix"] > 32 * warps * SPREAD * 1e-12


def test_a_counter_whose_result_is_used_is_reserved_from(process, only):
    process.kernel("take_slots", Atomic(np.zeros((32768, 1), int)), microseconds=24)
    assert "contend::block_reserve(counter, count)" in only()["fix"]


@pytest.mark.parametrize(("warps", "microseconds"), [(32768, 900), (2, 0.01), (2, None)])
def test_nothing_is_suggested_where_atomics_do_not_matter(process, only, warps, microseconds):
    process.kernel("same_in_warp", on_one_word(keys(1 << 20, warps, 1)), microseconds=microseconds)
    found = only()
    assert (found["bottleneck"], found["fix"], found["gain"]) == (False, None, None)
    assert "nothing to fix" in found["screen"]
