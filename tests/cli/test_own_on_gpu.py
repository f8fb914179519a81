"""Users' right and wrong kernels, on a GPU."""

import json
import re

import numpy as np

ODD_SIZES = ["--set=n=100003", "--set=bins=1000", "--rounds=1", "--out=run.json"]
STREAM = "it must queue all its work on the input's `stream`"
OUTSIDE = "it wrote out of bounds, at index {} of an array of {} elements"
MISTAKES = {
    "bad_bin": r"1 of 1000 bins are wrong; the first, at index 17, is (\d+), not (?!\1)\d+$",
    "bad_past": OUTSIDE.format(1000, 1000),
    "bad_before": OUTSIDE.format(-1, 1000),
    "bad_temp": OUTSIDE.format(12, 12),
    "bad_uncleared": r"at index 0, is 15158\d+, not \d+, so it was not cleared",
    "bad_stream": STREAM,
    "bad_wait": STREAM,
    "bad_side_stream": "it launched no kernel on the input's `stream`",
    "bad_launch": "cudaErrorInvalid",
    "bad_hang": "timed out after 8 s",
    "bad_cell": r"cells are wrong; the first, at index \d+, is -?\d+, not -?\d+$",
    "bad_sum": r"the sum of absolute errors is 1, not \d+",
    "bad_order": r"outputs are wrong; the first, at index \d+, is \d+, not \d+$",
    "bad_lock": r"at index 0, has a count of sections that is \d+, not 100003$",
    "bad_barrier": r"has a count of right reads that is \d+, not 1000$",
}


def test_a_gpu_strategy_joins_the_headline_sweeps_and_with_full_every_sweep_that_it_fits(own_gpu):
    def names(*flags):
        done = own_gpu("list", *flags)
        assert done.returncode == 0, done.stderr
        return set(done.stdout.split())

    others = names("--filter=^histogram/(?!bad|my|mine)")
    assert {name.split("/")[1] for name in others} == {"cub", "cub_float", "tuned", "ceiling"}
    mine = "--filter=^histogram/my_histogram/"
    assert len(names(mine)) == 22
    assert names(mine) < names(mine, "--full")
    assert not any("type:u8" in name for name in names(mine, "--full"))
    assert names("--filter=^histogram/my_bytes/type:u8/", "--full")
    assert names("--filter=^reduce/my_sums/"), "reduce has no quick sweep"


def test_each_view_gives_a_right_strategy_a_figure_at_an_odd_size(own_gpu, on_gpu):
    chosen = "--filter=^(?!mutex|barrier).*/(my_|mine)|^mutex/my_.*/contenders:threads/locks:1024/"
    done = on_gpu(own_gpu)("run", chosen, "--full", "--set=work=0", *ODD_SIZES)
    assert done.returncode == 0, done.stderr
    verified = {row["name"] for row in own_gpu.result()["benchmarks"] if row.get("verified")}
    names = "mine my_histogram my_bytes my_scatter my_types my_append my_scan my_sums my_lock"
    assert {name.split("/")[1] for name in verified} >= set(names.split())
    for kind in ["my_scatter/type:f64", "my_types/type:f16", "my_types/type:u32"]:
        assert any(kind in name for name in verified), kind


def test_a_mistake_is_named_and_costs_its_own_case_alone(own_gpu, on_gpu):
    inputs = "keys:uniform/|keep_ppm:500000/|^reduce/"
    runs = [
        [f"--filter=^(?=.*({inputs}))", "--timeout=8", *ODD_SIZES],
        ["--filter=^mutex/bad.*threads/locks:1/work:0/", "--set=n=100003", *ODD_SIZES[2:]],
        ["--filter=^barrier/.*per_sm:1/", *ODD_SIZES[2:]],
    ]
    found = {}
    for flags in runs:
        assert on_gpu(own_gpu)("run", *flags).returncode == 1
        for row in own_gpu.result()["benchmarks"]:
            strategy = row["name"].split("/")[1]
            if strategy in MISTAKES:
                found[strategy] = row.get("error_message", "no error")
            else:
                assert "error_message" not in row, row
    missed = {name: found[name] for name in MISTAKES if not re.search(MISTAKES[name], found[name])}
    assert not missed


def test_any_kernel_is_checked_against_its_reference(own_gpu, on_gpu):
    chosen = "--filter=^(springs|depths|racy)/"
    done = on_gpu(own_gpu)("run", chosen, "--set=springs=100003", *ODD_SIZES[2:])
    assert done.returncode == 1, done.stderr
    rows = {"/".join(row["name"].split("/")[:2]): row for row in own_gpu.result()["benchmarks"]}
    right = {"springs/plain", "springs/merged", "depths/plain", "depths/backwards"}
    assert {name for name, row in rows.items() if row.get("verified")} == right
    assert all(rows[name]["difference"] <= rows[name]["tolerance"] < 0.05 for name in right)
    errors = {
        "depths/one_depth": r"'depth' differs .* 1 of 1000 .* index 17, which is 50, not 18\.",
        "depths/one_hit": r"'hits' differs from the reference's: .* index 5, which is 101, not 100",
        "depths/past": OUTSIDE.format(1000, 1000),
        "depths/other_stream": STREAM,
        "racy/plain": "'order' differs between two runs of the reference",
    }
    for name, error in errors.items():
        assert re.search(error, rows[name]["error_message"]), name


def test_any_kernel_is_a_family_with_the_users_axes(own_gpu):
    done = own_gpu("list", "--filter=^(springs|depths)/plain", "--set=springs=7")
    assert done.stdout.split() == ["depths/plain", "springs/plain/springs:7"]


def test_advise_ranks_the_users_strategy(own_gpu, on_gpu):
    np.save(own_gpu.folder / "keys.npy", np.arange(50_000, dtype=np.uint32) % 777)
    done = on_gpu(own_gpu)("advise", "keys.npy", "--job=scatter", "--type=f64", "--json")
    answer = json.loads(done.stdout)
    assert "my_scatter" in [each["name"] for each in answer["strategies"]]
    assert answer["skipped"]["my_types"] == "was not added for the type f64"


def test_every_family_is_right_at_sizes_of_the_users_choice(contend, on_gpu):
    settings = ["n=70001,65536", "bins=1,50257", "locks=3001", "pixels=1000"]
    chosen = "--filter=^(histogram|scatter|select|reduce|claim)/|^mutex/.*threads.*work:0/"
    flags = [f"--set={each}" for each in settings]
    done = on_gpu(contend)("run", chosen, *flags, "--rounds=1", "--out=run.json")
    assert done.returncode == 0, done.stderr
    rows = contend.result()["benchmarks"]
    verified = {row["name"].split("/")[0] for row in rows if row.get("verified")}
    assert verified == {"histogram", "scatter", "select", "reduce", "claim", "mutex"}
