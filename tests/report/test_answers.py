"""Each question's answer follows its data."""

import pytest

from answers import FAILED, FASTEST, GAVE_UP, code, entry, result, row
from result_files import merged_run

COUNT = f"type:u32/bins:{{}}/keys:{{}}/n:{2**26}"
ROW = "type:f32/n:65536/width:768/bins:50257/keys:zipf"
ADD = f"op:add/type:u32/pattern:{{}}/footprint:{{}}/n:{2**28}"
COUNTER = "contenders:{}/scheduling:{}/n:256"
ALLOWED = {"demonstration": 1, "weak_per_million": 5000}


def histogram(uniform, ordered=None, **settings):
    keys = {"uniform": uniform, "sorted": ordered or {}}
    inputs = {COUNT.format(bins, kind): keys[kind] for bins in (256, 2048) for kind in keys}
    return result("histogram", inputs, **{"peer": "cub", **settings})


@pytest.mark.parametrize(
    ("tuned", "advice", "column", "words"),
    [
        (50, "Call `contend::histogram`.", "Over CUB's best call", "2.00×"),
        (150, "Call CUB's `DeviceHistogram::HistogramEven`.", FASTEST, "1.50×"),
    ],
)
def test_a_histogram_is_compared_with_cubs_best_call(tuned, advice, column, words):
    found = entry("Histograms", histogram({"cub": 400, "cub_float": 100, "tuned": tuned}))
    assert (found.advice, row(found)[column]) == (advice, words)


def test_an_older_histogram_says_that_it_lacks_a_call_of_cub():
    found = entry("Histograms", histogram({"cub": 400, "tuned": 50}))
    for text in found.table.notes[-1], found.plot.charts[0].notes[0]:
        assert "not as “CUB with float levels”, which may be faster" in text


@pytest.mark.parametrize(
    ("time", "advice", "words"),
    [
        (
            300,
            "Sorted keys slow a plain `atomicAdd`, so call `contend::h",
            "0.333×",
        ),
        (50, "Leave sorted keys as they are", "2.00×"),
        (101, "Leave sorted keys as they are", "0.990× (tie)"),
    ],
)
def test_sorted_keys_slow_speed_or_leave_a_histogram(time, advice, words):
    content = histogram({"global": 100, "tuned": 10}, {"global": time, "tuned": 10})
    found = entry("Sorted keys", content)
    assert found.advice.startswith(advice)
    assert row(found)["atomicAdd"] == words


@pytest.mark.parametrize(("narrow", "exception"), [(300, True), (100, False), (50, False)])
def test_narrow_rows_are_excepted_only_if_the_library_loses_on_them(narrow, exception):
    by_width = "type:f32/n:500000/width:{}/bins:50000/keys:uniform"
    inputs = {
        ROW: {"global": 400, "global_vector": 200, "tuned": 100},
        by_width.format(8): {"global": 100, "tuned": narrow},
        by_width.format(512): {"global": 100, "tuned": 50},
    }
    found = entry("Rows", result("rows", inputs, peer_calls=["global", "global_vector"]))
    assert row(found)["Over the best atomic kernel"] == "2.00×"
    assert ("use atomics for narrow `float` rows" in found.advice) == exception
    cells = [row(found).get(heading) for heading in ("500,000 narrow rows", "Widest that loses")]
    assert cells == (["0.333×", "8 floats"] if exception else [None, None])


@pytest.mark.parametrize(("large", "only_small"), [(80, True), (120, False)])
def test_narrow_rows_are_not_excepted_at_a_size_where_the_library_wins(large, only_small):
    inputs = {
        ROW: {"global": 400, "tuned": 100},
        "type:f32/n:500000/width:8/bins:50000/keys:uniform": {"global": 100, "tuned": 300},
        "type:f32/n:8000000/width:16/bins:500000/keys:uniform": {"global": 100, "tuned": large},
    }
    assert (
        "for small inputs of narrow" in entry("Rows", result("rows", inputs)).advice
    ) == only_small


@pytest.mark.parametrize(
    ("tuned", "advice"),
    [(50, "Call `contend.index_add`."), (200, "Stay with PyTorch's own calls.")],
)
def test_a_pytorch_run_is_answered_in_python(tuned, advice):
    calls = {"torch_index_add": 400, "torch_embedding_backward": 100}
    content = result(
        "rows",
        {ROW: calls | {"tuned": tuned}},
        peer="torch_index_add",
        peer_calls=list(calls),
        context={"backend": "pytorch"},
    )
    found = entry("Rows", content)
    assert found.advice == advice
    assert row(found)[FASTEST] == "2.00×"
    assert [each.language for each in found.snippets] == (["python"] if tuned == 50 else [])


def test_filtering_names_the_fastest_call_that_keeps_the_order_too():
    axes = f"type:u32/keep_ppm:1000/layout:scattered/cache:cold/n:{2**28}"
    inputs = {axes: {"tuned": 10, "tuned_ordered": 40, "cub": 20}}
    found = entry("Filtering", result("select", inputs, peer="cub"))
    assert found.advice == (
        "Call `contend::select_if`; if the order matters, call CUB's `DeviceSelect::If`."
    )


def test_a_lock_around_sums_is_set_beside_the_fastest_reduction():
    inputs = {"n:8192": {"libcudacxx": 5000, "cub": 10, "block_sum": 20}}
    found = entry("Sums", result("reduce", inputs, peer="cub"))
    assert found.advice == "Call CUB's `DeviceReduce::TransformReduce`."
    assert row(found)["Over a lock, with 8,192 items"] == "500×"


@pytest.mark.parametrize(
    ("random", "far", "advice"),
    [
        (10, 3, "Give neighbouring threads neighbouring addresses and keep the updated data with"),
        (10, 1, "Give neighbouring threads neighbouring addresses."),
        (1, 3, "Keep the updated data within the L2 cache."),
        (1, 1, "Lay out the data as you like."),
    ],
)
def test_only_what_makes_atomics_faster_is_advised(random, far, advice):
    inputs = {
        ADD.format(pattern, size): {"global": 100 * by_pattern * by_size, "store": 100}
        for pattern, by_pattern in {"coalesced": 1, "random": random}.items()
        for size, by_size in {2**22: 1, 2**30: far}.items()
    }
    content = result("atomics", inputs, peer="store", context={"l2_bytes": 50 << 20})
    found = entry("Cost of an atomic", content)
    assert found.advice.startswith(advice)
    assert found.plot.charts[0].places.marks == {50 << 20: "L2 cache, 50 MiB"}


@pytest.mark.parametrize(("hot", "avoided"), [(500, True), (1, False)])
def test_the_cost_of_an_atomic_is_given_in_adds_per_second(hot, avoided):
    inputs = {
        ADD.format("coalesced", 2**22): {"global": 1},
        ADD.format("random", 2**22): {"global": 10},
        f"op:add/type:u32/pattern:one_address/footprint:4/n:{2**22}": {"global": hot},
    }
    found = entry("Cost of an atomic", result("atomics", inputs, unit="Gop/s"))
    assert row(found) == {
        "GPU": "Test GPU",
        "Coalesced": "1,000",
        "Random": "100",
        "One address": "2.00" if avoided else "1,000",
    }
    assert found.advice.endswith("and avoid one hot address.") == avoided


def progress(naive, in_loop=100, scheduling="lockstep", **settings):
    cases = {"spin_then_work": naive, "try_in_loop": in_loop, "lanes_in_turn": 100}
    inputs = {COUNTER.format("threads", scheduling): cases}
    return result("progress", inputs, peer="try_in_loop", **settings)


def test_a_hanging_lock_is_given_its_cause_and_its_fix():
    found = entry("Hanging locks", progress((9, GAVE_UP)))
    assert found.advice == (
        "The lock's holder cannot leave the spin loop before the rest of its warp does, "
        "so do the work inside the retry loop."
    )
    assert row(found)["Naive lock, in lock step"] == "1, then hangs"
    assert "atomicExch" in code(found)
    assert "docs/why-does-my-lock-hang.md" in found.question.links


def test_a_fix_that_failed_on_this_gpu_is_not_recommended():
    found = entry("Hanging locks", progress((9, GAVE_UP), in_loop=(0, FAILED)))
    assert found.advice.endswith("so let one thread of a warp contend at a time.")


def test_a_lock_that_did_not_hang_is_not_said_to():
    found = entry("Hanging locks", progress(100, scheduling="independent"))
    assert found.advice.startswith("No lock hung here")
    assert "hangs" not in str(row(found))


def test_one_hot_lock_and_many_locks_are_judged_apart():
    axes = "contenders:threads/locks:{}/work:0/memory:global/n:32768"
    inputs = {
        axes.format(1): {"libcudacxx": 300, "ticket": 100, "tuned": 10},
        axes.format(32): {"try_in_loop": 700, "ticket": 100, "tuned": 200},
        axes.format(1024): {"try_in_loop": 50, "ticket": 100, "tuned": 200},
    }
    found = entry("Fast locks", result("mutex", inputs, peer="libcudacxx"))
    assert found.advice == (
        "For one hot lock, use `contend::mutex::with_lock`; for 32 locks, use a ticket lock; "
        "for 1,024 locks, do the work inside a spinlock's retry loop."
    )
    assert [bar.text for bar in found.plot.charts[0].points] == ["30.0×", "3.00×", "1.00×"]


def test_a_lock_that_wins_on_both_numbers_of_locks_is_named_once():
    axes = "contenders:threads/locks:{}/work:0/memory:global/n:32768"
    inputs = {axes.format(locks): {"libcudacxx": 300, "ticket": 100} for locks in (32, 1024)}
    inputs[axes.format(1)] = {"libcudacxx": 300, "tuned": 10}
    found = entry("Fast locks", result("mutex", inputs, peer="libcudacxx"))
    assert found.advice == (
        "For one hot lock, use `contend::mutex::with_lock`; "
        "for 32 or 1,024 locks, use a ticket lock."
    )


def litmus(messages, stores, unstressed_messages=()):
    axes = f"test:{{}}/stress:{{}}/n:{2**18}"
    inputs = {
        axes.format("message_passing", 4): messages,
        axes.format("store_buffering", 4): stores,
        axes.format("message_passing", 0): dict(unstressed_messages),
    }
    return entry("Fences", result("ordering", inputs, peer="read_modify_write"))


def test_an_order_that_allows_an_outcome_is_not_recommended_even_if_none_was_seen():
    unseen = 9, ALLOWED | {"weak_per_million": 0}
    found = litmus(
        {"relaxed": (9, ALLOWED), "acq_rel": 9, "seq_cst_fence": 9},
        {"acq_rel": unseen, "acq_rel_fence": unseen, "seq_cst_fence": 9},
    )
    assert found.advice == (
        "Publish data with a release store and an acquire load; "
        "to keep a store before a later load, use `__threadfence()`."
    )
    assert row(found)["Flag before data, no fence"] == "5,000"
    assert row(found)["With the recommended order"] == "never"


def test_an_order_that_this_gpu_broke_is_not_recommended():
    found = litmus({"acq_rel": (0, FAILED), "seq_cst_fence": 9}, {})
    assert found.advice == "Publish data with `__threadfence()`."
    assert litmus({"relaxed": (9, ALLOWED), "acq_rel": (9, ALLOWED)}, {}) is None


@pytest.mark.parametrize(("unstressed", "rate"), [(10_000, "10,000"), (1000, "5,000")])
def test_the_worst_launch_counts_with_or_without_stress(unstressed, rate):
    found = litmus(
        {"relaxed": (9, ALLOWED), "acq_rel": 9, "seq_cst_fence": 9},
        {},
        {"relaxed": (9, ALLOWED | {"weak_per_million": unstressed}), "acq_rel": (0, FAILED)},
    )
    assert found.advice == "Publish data with `__threadfence()`."
    assert row(found)["Flag before data, no fence"] == rate


@pytest.mark.parametrize(("looking", "words"), [(50, "unless a load shows"), (99, "`atomicMin`.")])
def test_the_depth_test_loads_first_only_if_that_is_faster(looking, words):
    inputs = {f"pixels:1024/n:{2**22}": {"lock": 400, "packed_min": 100, "look_then_min": looking}}
    found = entry("Depth test", result("claim", inputs, peer="lock"))
    assert words in found.advice
    assert ("nearest.load" in code(found)) == (looking == 50)


@pytest.mark.parametrize(("optimistic", "advice"), [(50, "Compute first"), (200, "Take a lock")])
def test_an_optimistic_claim_is_recommended_only_where_it_wins(optimistic, advice):
    inputs = {f"work:256/targets:16/n:{2**20}": {"lock": 100, "optimistic": optimistic}}
    assert entry("Claims", result("claim", inputs, peer="lock")).advice.startswith(advice)


@pytest.mark.parametrize(
    ("scan", "advice"),
    [
        (
            10,
            "Use a scan (a prefix sum) if the dependence is associative; otherwise, hand on",
        ),
        (200, "Hand on small chunks"),
    ],
)
def test_a_scan_replaces_a_token_only_where_it_is_faster(scan, advice):
    axes = "contenders:blocks/scheduling:independent/rows:4096/n:256"
    inputs = {axes: {"acquire": 300, "pipeline": 100, "scan": scan}}
    assert entry("Tokens and scans", result("token", inputs, peer="")).advice.startswith(advice)


@pytest.mark.parametrize(
    ("same", "other", "asleep", "advice"),
    [
        (300, 100, 300, "Keep the polled flag out of the cache lines that other threads work on."),
        (300, 300, 100, "Sleep between polls."),
        (300, 300, 300, "Let as few threads spin as you can."),
        (101, 100, 100, "Spin as you like."),
    ],
)
def test_only_a_remedy_for_spinning_that_helps_is_advised(same, other, asleep, advice):
    axes = "place:other_sms/line:{}/spinning_percent:100/n:1024"
    inputs = {
        axes.format(line): {"alone": 100, "spin": spin, "sleep": asleep}
        for line, spin in {"same": same, "other": other}.items()
    }
    assert entry("Busy waiting", result("spinners", inputs, peer="alone")).advice == advice


@pytest.mark.parametrize(("tuned", "advice"), [(10, "Run the tasks from"), (400, "Launch one")])
def test_a_queue_is_recommended_only_where_it_beats_launching_again(tuned, advice):
    inputs = {"shape:deep/n:262144": {"tuned": tuned, "relaunch": 100}}
    assert entry("Work queues", result("queue", inputs, peer="relaunch")).advice.startswith(advice)


def both_families(time, naive, **context):
    content = result("atomics", {ADD.format("random", 2**22): {"global": time}}, context=context)
    locks = progress(naive, scheduling="independent")
    locks["benchmarks"] = locks["benchmarks"][:1]
    return merged_run(content, locks)


@pytest.mark.parametrize(
    ("time", "naive", "advice"),
    [
        (100, 100, "Expect about CUDA's speed."),
        (200, 200, "Expect 0.500× CUDA's speed."),
        (
            100,
            (9, GAVE_UP),
            "Expect about CUDA's speed, but put a lock's work inside its retry loop.",
        ),
    ],
)
def test_vulkan_is_compared_with_cuda_on_the_same_model(time, naive, advice):
    vulkan = both_families(time, naive, backend="vulkan")
    found = entry("Vulkan", both_families(100, 100), vulkan)
    assert found.advice == advice
    assert ("subgroupAll" in code(found)) == ("lock" in advice)
    assert entry("Vulkan", both_families(100, 100, gpu_name="Z"), vulkan) is None


@pytest.mark.parametrize(("time", "named"), [(25, True), (75, False)])
def test_one_thread_per_task_is_named_where_it_beats_the_advice(time, named):
    inputs = {"shape:deep/n:262144": {"tuned": 50, "relaunch": 100, "own_flag": time}}
    found = entry("Work queues", result("queue", inputs, peer="relaunch"))
    cell = row(found).get("If all tasks are known, over thread per task")
    assert cell == ("0.500×" if named else None)
