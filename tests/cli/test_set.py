"""--set: the user's own values for the axes."""

import pytest

from contend_report.cli import main

HOST = ["--filter=^host/", "--set=cpu_threads=1"]


def names(done):
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_it_replaces_the_axes_in_every_sweep_that_has_them_and_leaves_the_others(contend):
    chosen = ["list", "--filter=^(histogram|barrier)/tuned/", "--quick"]
    listed = names(contend(*chosen, "--set", "bins=1000, 50257,1000", "--set=keys=zipf"))
    assert [name for name in listed if name.startswith("histogram")] == [
        f"histogram/tuned/type:u32/bins:{bins}/keys:zipf/n:{n}"
        for n in (67108864, 20971520)
        for bins in (1000, 50257)
    ]
    barriers = [name for name in names(contend(*chosen)) if name.startswith("barrier")]
    assert barriers == listed[: len(barriers)] != []


def test_the_run_is_filtered_and_the_report_draws_it_under_true_titles(contend):
    done = contend("run", *HOST, "--set=bins=3,1000", "--set=n=5001", "--out=run.json")
    assert done.returncode == 0, done.stderr
    result = contend.result()
    assert result["context"]["filtered"]
    (sweep,) = result["context"]["families"][0]["sweeps"]
    assert sweep["title"] == "By bins, at cpu_threads 1, n 5001"
    outcomes = {
        row["name"].split("/")[1]: row.get("skip_message") or row["verified"]
        for row in result["benchmarks"]
    }
    assert outcomes == dict.fromkeys(["atomic", "mutex", "private"], 1) | dict.fromkeys(
        ["false_sharing", "padded"], "it applies only to a single counter"
    )
    out = contend.folder / "page"
    assert main(["render", str(contend.folder / "run.json"), "--out", str(out)]) == 0
    assert "Other cases" not in (out / "README.md").read_text()
    assert list(out.glob("plots/*/host.png"))


def test_a_value_out_of_range_is_skipped_beside_one_that_is_measured(contend):
    contend("run", "--filter=^host/atomic/", HOST[1], "--set=bins=7,70000", "--out=run.json")
    rows = contend.result()["benchmarks"]
    assert [row.get("skip_message") for row in rows] == [None] * 3 + [
        "host takes bins from 1 to 65536"
    ] * 3


def test_small_is_the_quick_presets_strategies_on_smaller_inputs(contend):
    small, quick = (names(contend("list", flag)) for flag in ("--small", "--quick"))
    assert {tuple(name.split("/")[:2]) for name in small} == {
        tuple(name.split("/")[:2]) for name in quick
    }
    sizes = [int(name.rpartition("/n:")[2]) for name in small if name.startswith("histogram/")]
    assert set(sizes) == {2**18}
    assert contend("list", "--small", "--quick").returncode == 2


def test_a_file_may_name_a_part_of_the_run_that_lacks_the_axis(own):
    (own.folder / "suspects").write_text("sums/plain/n:10\n")
    assert names(own("list", "--cases=suspects", "--set=bins=1000")) == ["sums/plain/n:10"]
    assert own("list", "--cases=suspects", "--set=bin=1000").returncode == 2


def test_a_users_family_takes_any_number(own):
    assert own("run", "--filter=^sums/", "--set=n=12345", "--out=run.json").returncode == 0
    assert {row["verified"] for row in own.result()["benchmarks"]} == {1}


@pytest.mark.parametrize(
    ("cases", "settings", "cause"),
    [
        ("^host/", "size=3", "has the axis 'size'. They have: bins, cpu_threads, n"),
        ("^host/", "locks=3", "has the axis 'locks'"),
        ("^host/", "bins", "must have the form AXIS=VALUE"),
        ("^host/", "bins=1,,2", "has an empty value"),
        ("^host/", "bins=1 bins=2", "sets an axis again"),
        ("^host/", "n=5,000,000", "write 5000, not 5,000"),
        ("^host/", "n=5e6", "'5e6' is not a whole number"),
        ("^host/", "n=-1", "'-1' is not a whole number"),
        ("^host/", f"n={10**19}", "is not a whole number of up to 18 digits"),
        ("^host/", "n=0", "host takes n from 1 to"),
        ("^host/.*bins:256/", "bins=3", "against the names with the values of --set"),
        ("^histogram/", "keys=normal", "'normal' is not one of uniform, zipf, sorted, one_bin"),
        ("^histogram/.*u8", "bins=257", "8-bit keys allow at most 256 bins"),
        ("^scatter/.*rays", "bins=1000", "rays need 2^20 bins"),
        ("^scatter/.*bf16", "bins=1000", "its 16-bit sum could not be checked"),
        ("^scatter/lock/.*one_bin", "n=5000000", "it would take too long"),
        ("^scatter/lock/", "keys=late_hot n=500000", "it would take too long"),
        ("^scatter/cas_loop/", "keys=two_keys,padded n=100000", "it would take too long"),
        ("^scatter/tuned/type:bf16/", "keys=strided n=33554432", "could not be checked"),
        ("^scatter/tuned/type:f16/", "keys=late_hot,two_keys,padded", "could not be checked"),
        ("^scatter/.*work:64/", "keys=padded", "needs f32 values, and rays or one_bin keys"),
        ("^rows/global/type:bf16/", "width=3", "is a multiple of 4 bytes"),
        ("^rows/(global_vector|bulk_reduce)/", "width=6", "is a multiple of 16 bytes"),
        ("^rows/tuned/", "n=1048576 width=2048", "would have over 2^30 elements"),
        ("^select/scan/", "n=1001", "four at a time"),
        ("^mutex/tuned_block/", "n=1000", "n a multiple of 256"),
        ("^mutex/warp_cohort/", "locks=2", "with one lock"),
        ("^mutex/cas/contenders:threads/", "n=500000", "spinning on one lock"),
        ("^mutex/ticket/.*shared", "contenders=blocks", "only one block"),
        ("^scatter/global/type:f16/.*sorted", "bins=1024 n=67108864", "would take too long"),
        ("^mutex/mcs/", "memory=shared", "no version for shared memory"),
        ("^claim/optimistic/", "targets=1000", "must be powers of two"),
        ("^atomics/.*random", "footprint=1000000", "must be powers of two"),
        ("^queue/", "n=1000", "queue takes only the values of n that its own sweeps have"),
    ],
)
def test_what_no_case_can_take_is_status_2_with_the_cause(contend, cases, settings, cause):
    done = contend("list", f"--filter={cases}", *(f"--set={each}" for each in settings.split()))
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
