import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

VECTORS = {"global_vector", "global_vector_long", "bulk_reduce"}
ATOMICS = {"global", *VECTORS}
LIBRARY = {"tuned", "tuned_deterministic"}


def advise(contend, keys, *arguments):
    np.save(contend.folder / "keys.npy", keys)
    done = contend("advise", "keys.npy", "--json", *arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def report(*arguments):
    command = [sys.executable, "-m", "contend_report", *map(str, arguments)]
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2] / "report")}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_the_profile_follows_the_contract(contend):
    answer = advise(contend, np.array([5, 5, 2, 9]), "--profile-only")
    fields = ["count", "distinct", "min", "max", "entropy_bits", "hottest_share", "measured"]
    assert [answer[field] for field in fields] == [4, 3, 2, 9, 1.5, 0.5, False]


def test_the_greatest_and_least_keys_are_exact_numbers(contend):
    assert advise(contend, np.array([2**64 - 1], "u8"), "--profile-only")["max"] == 2**64 - 1
    assert advise(contend, np.array([-(2**63)], "i8"), "--profile-only")["min"] == -(2**63)


@pytest.mark.parametrize("dtype", ["i1", ">i4", "i8", "f2", "f8"])
def test_ignored_keys_are_counted_and_left_out_of_the_profile(contend, dtype):
    plain = advise(contend, np.array([5, 5, 2, 9], dtype), "--profile-only")
    padded = np.array([-100, 5, 0, 5, 2, -100, 9], dtype)
    answer = advise(contend, padded, "--profile-only", "--ignore", "-100", "--ignore=0")
    assert (answer.pop("ignored"), answer.pop("ignored_keys")) == (3, [-100, 0])
    assert answer | {"format": plain["format"]} == plain


def test_ignore_may_come_before_the_file(contend):
    (contend.folder / "keys.txt").write_text("7\n-100\n-100\n3\n")
    done = contend("advise", "--ignore", "-100", "keys.txt", "--profile-only")
    assert done.returncode == 0, done.stderr
    assert "2, from 3 to 7\nIgnored      2 more, equal to -100\n" in done.stdout


def test_with_no_gpu_it_prints_the_profile_and_says_so(contend):
    (contend.folder / "keys.csv").write_text("From;To\r\n1;7.0\r\n2;1500\r\n")
    done = contend("advise", "keys.csv", "--column=to", "--out=run.json")
    assert done.returncode == 0
    assert "2, from 7 to 1500" in done.stdout
    assert "Nothing was measured or written" in done.stdout
    assert not (contend.folder / "run.json").exists()


def test_with_no_gpu_it_predicts_plain_atomics_on_the_published_cards(contend):
    keys = np.random.default_rng(1).integers(0, 2**20, 10**6)
    spread = advise(contend, keys)
    keys[::10] = 0
    padded, floats = advise(contend, keys), advise(contend, keys, "--job=scatter", "--type=f32")
    assert not padded["measured"]
    assert {"NVIDIA H200", "NVIDIA H100 80GB HBM3"} <= {c["gpu_name"] for c in padded["predicted"]}
    for even, hot, slower in zip(*(a["predicted"] for a in (spread, padded, floats)), strict=True):
        assert even["hot_seconds"] < even["spread_seconds"] < hot["hot_seconds"]
        assert hot["seconds"] < slower["seconds"]
    text = contend("advise", "keys.npy").stdout
    assert "Predicted, not measured" in text
    assert "drift" not in text


def test_a_prediction_for_sorted_keys_says_that_a_loop_can_be_faster(contend):
    np.save(contend.folder / "keys.npy", np.arange(2**23, dtype=np.uint32) // 1024)
    assert "drift apart" in " ".join(contend("advise", "keys.npy").stdout.split())


@pytest.mark.parametrize("job", [["--job=scatter", "--type=f16"], ["--job=rows", "--width=8"]])
def test_what_the_model_does_not_cover_is_not_predicted(contend, job):
    answer = advise(contend, np.arange(100), *job)
    assert "predicted" not in answer
    assert "No time is predicted" in answer["notes"][-1]


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        ("1\n2.5\n", [], "keys.txt: line 2"),
        ("1\n-2\n", [], "--renumber"),
        ("1\n-100\n", [], "--ignore -100"),
        ("1\n", ["--ignore=pad"], "is not one whole number"),
        ("-1\n", ["--ignore=-1"], "no keys but ignored ones"),
        ("a,b\n1,2\n", [], "--column"),
        ("1\n", ["--type=f64"], "needs --job scatter"),
        ("1\n", ["--job=rows"], "--job rows needs --width"),
        ("1\n", ["--job=rows", "--width=0"], "--width must be at least 1, not 0"),
        ("1\n", ["--job=rows", "--width=-8"], "--width must be at least 1, not -8"),
        ("1\n", ["--job=rows", "--width=1.5"], "--width"),
        ("1\n", ["--job=rows", "--width=65537"], "--width must be at most 65536"),
        ("1\n", ["--job=rows", "--width=8", "--type=f16"], "--type bf16 or f32, not f16"),
        ("1\n", ["--width=8"], "needs --job rows"),
        ("1\n", ["--job=scatter", "--width=8"], "needs --job rows"),
        ("1\n", ["--job=sort"], "--job"),
        ("1\n", ["--profile-only", "--out=run.json"], "excludes"),
        ("1\n", ["--device=0"], "cannot use --device 0"),
    ],
)
def test_wrong_input_is_status_2_with_the_cause(contend, text, arguments, cause):
    (contend.folder / "keys.txt").write_text(text)
    done = contend("advise", "keys.txt", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("count", "bins", "dtype"),
    [(1, 1, "u4"), (1001, 7, "u1"), (70001, 60001, "u2"), (300007, 3000017, "i8")],
)
def test_every_histogram_is_right_on_awkward_sizes(contend, on_gpu, count, bins, dtype):
    keys = np.random.default_rng(1).integers(bins, size=count).astype(dtype)
    answer = advise(on_gpu(contend), keys, f"--bins={bins}")
    assert {"global", "cub", "tuned"} <= {one["name"] for one in answer["strategies"]}
    assert answer["winners"][0] == answer["strategies"][0]["name"]
    assert "launch cost dominates" in " ".join(answer["notes"])


@pytest.mark.parametrize("value", ["f32", "bf16", "i64"])
def test_a_hot_cell_puts_locks_on_a_prefix(contend, on_gpu, value):
    keys = np.random.default_rng(2).zipf(1.5, 200003) % 1009
    answer = advise(on_gpu(contend), keys, "--job=scatter", f"--type={value}")
    on_prefix = {one["name"] for one in answer["strategies"] if one["prefix"]}
    # Sums of bf16 cannot be checked for long, so there every strategy gets the same short input.
    assert on_prefix == (set() if value == "bf16" else {"lock", "cas_loop"})
    assert (answer["measured_keys"] < len(keys)) == (value == "bf16")
    assert answer["code"]


@pytest.mark.parametrize(
    ("value", "width", "skipped"),
    [("f32", 64, set()), ("f32", 3, VECTORS), ("bf16", 6, VECTORS), ("bf16", 1, ATOMICS)],
)
def test_rows_are_right_or_skipped_at_each_width(contend, on_gpu, value, width, skipped):
    keys = np.random.default_rng(3).integers(-1, 5003, size=20011)
    flags = ["--job=rows", f"--width={width}", f"--type={value}", "--ignore=-1"]
    answer = advise(on_gpu(contend), keys, *flags)
    assert (answer["width"], answer["measured_keys"]) == (width, np.sum(keys >= 0))
    for ranking in (answer, answer["shuffled"], answer["sorted"]):
        assert {name for name, why in ranking["skipped"].items() if "multiple" in why} == skipped
        found = {one["name"]: one for one in ranking["strategies"]}
        assert found["tuned_deterministic"]["same_bits"]
        assert not found["tuned"]["inaccurate"]
    assert "skips keys outside" in answer["code"]


def test_atomics_on_a_hot_bf16_row_are_inaccurate_and_not_advised(contend, on_gpu):
    keys = np.random.default_rng(4).zipf(1.5, 20011) % 1009
    flags = ["--job=rows", "--width=64", "--type=bf16", "--out=run.json"]
    answer = advise(on_gpu(contend), keys, *flags)
    assert {one["name"] for one in answer["strategies"] if not one["inaccurate"]} == LIBRARY
    assert answer["call"] in LIBRARY
    assert "scatter_add_rows<summation::deterministic>" in answer["accuracy"]
    page = contend.folder / "page"
    assert report("render", contend.folder / "run.json", "--out", page).returncode == 0
    assert "Relative error" in (page / "README.md").read_text()


def test_an_output_beyond_the_limit_of_rows_is_refused(contend, on_gpu):
    (contend.folder / "keys.txt").write_text("0\n999999\n")
    done = on_gpu(contend)("advise", "keys.txt", "--job=rows", "--width=4096")
    assert (done.returncode, done.stdout) == (2, "")
    assert "over 2^30 elements" in done.stderr


def test_the_report_reads_the_result_file(contend, on_gpu):
    path = contend.folder / "run.json"
    advise(on_gpu(contend), np.arange(5000) % 100, f"--out={path}")
    assert report("render", path, "--out", contend.folder / "page").returncode == 0
    assert "hot_cache" in (contend.folder / "page" / "README.md").read_text().replace("\\", "")
    assert report("compare", path, path).returncode == 0
