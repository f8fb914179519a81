"""Which inputs the cases with the axis `op` take from --set."""

import subprocess

import pytest


def listed(build_folder, cases, *flags):
    command = [build_folder / "contend", "list", f"--filter={cases}", *flags]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("cases", "setting", "cause"),
    [
        ("^histogram/tuned/.*/keys:", "type=f32", "keys are integers, and samples are f32"),
        ("^histogram/tuned/.*/samples:", "type=u32", "keys are integers, and samples are f32"),
        ("^histogram/tuned/.*/samples:", "bins=262145", "in at most 2^18 bins"),
        ("^scatter/tuned/op:max/", "type=f64", "needs f32 or i32 values"),
        ("^scatter/libcudacxx/.*f32.*n:16777216", "keys=one_bin", "would take too long"),
        ("^rows/tuned/op:max/", "type=bf16", "need f32 values"),
        ("^rows/tuned/.*/source:", "type=bf16", "need f32 values"),
        ("^rows/libcudacxx/", "keys=zipf", "would take too long"),
        ("^rows/global_vector/", "op=max", "only the values of op that its own sweeps have"),
    ],
)
def test_an_input_that_cannot_be_checked_or_finished_is_refused(
    build_folder, cases, setting, cause
):
    done = listed(build_folder, cases, f"--set={setting}")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.parametrize(
    "cases",
    [
        "^histogram/tuned/op:sum/",
        "^scatter/tuned/op:max/",
        "^rows/tuned/op:max/",
        "^rows/tuned/.*/source:weighted/",
    ],
)
def test_each_operation_takes_another_size(build_folder, cases):
    done = listed(build_folder, cases, "--set=n=12345")
    assert done.returncode == 0, done.stderr
    assert "/n:12345" in done.stdout
