"""`contend profile` on real programs. None of this depends on how long a kernel takes."""

import importlib.util
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

FRAMEWORKS = Path(__file__).parents[2] / "profile/frameworks.py"
ITEMS = 1 << 20


@pytest.fixture
def profile(contend, on_gpu, build_folder):
    """The kernels by their names, once it has seen that profiling changed no output or status."""
    on_gpu(contend)

    def run(name, *options, status=0):
        command = [build_folder / "tests/profile_subjects", name]
        if f"def {name}(" in FRAMEWORKS.read_text():
            command = [sys.executable, FRAMEWORKS, name]
        own = [contend.path, "profile", "--out", "profile.json", *options, "--"]
        plain, profiled = (
            subprocess.run(
                each,
                cwd=contend.folder,
                capture_output=True,
                text=True,
                check=False,
                start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            for each in (command, own + command)
        )
        assert (plain.returncode, profiled.returncode) == (status, status), profiled.stderr
        runs = 2 if "--time" in options else 1
        assert sorted(profiled.stdout.split()) == sorted(runs * plain.stdout.split()) != []
        found = json.loads((contend.folder / "profile.json").read_text())
        assert not any("incomplete" in note for note in found["notes"]), found["notes"]
        return {
            kernel["name"].removesuffix("(unsigned int*)"): kernel for kernel in found["kernels"]
        }

    return run


def atomics_of(kernel):
    return sum(site["atomics"] for site in kernel["sites"])


def test_every_kind_of_atomic_is_counted(profile):
    (kernel,) = profile("kinds").values()
    assert atomics_of(kernel) in (7 * 1024, 8 * 1024)  # one kind needs sm_90
    assert all(site["file"].endswith("subjects.cu") for site in kernel["sites"])
    assert (kernel["launches"], kernel["traced_launches"]) == (6, 1)
    assert kernel["measured_seconds"] > 0


def test_atomics_through_generic_addresses_are_counted_in_each_memory(profile):
    (kernel,) = profile("generic").values()
    assert {site["memory"]: site["atomics"] for site in kernel["sites"]} == {
        "global": 3 * ITEMS // 4,
        "shared": ITEMS // 4,
    }


def test_only_the_chosen_kernels_are_traced(profile):
    kernels = profile("costly", "--kernel", r"^(one_hot|spin_lock)\(")
    assert kernels.keys() == {"one_hot", "spin_lock"}
    assert kernels["one_hot"]["sites"][0]["hottest_share"] == pytest.approx(1 / 16, rel=0.05)
    assert kernels["spin_lock"]["sites"][0]["cause_kind"] == "spin_lock"


def test_a_fix_is_suggested_for_no_harmless_kernel(profile):
    kernels = profile("harmless").values()
    assert len(kernels) == 10
    assert [kernel["name"] for kernel in kernels if kernel["bottleneck"] is not False] == []


@pytest.mark.parametrize(("program", "launches"), [("once", 1), ("graph", 6), ("updated", 6)])
def test_a_second_run_times_what_the_first_cannot(profile, program, launches):
    for options in [], ["--time"]:
        kernel = profile(program, *options)["same_in_warp"]
        assert (kernel["launches"], atomics_of(kernel)) == (launches, ITEMS)
        assert (kernel["measured_seconds"] is not None) == bool(options)


def test_each_kernel_of_a_graph_gets_its_own_atomics(profile):
    kernels = profile("graph")
    assert {name: (each["launches"], atomics_of(each)) for name, each in kernels.items()} == {
        "same_in_warp": (6, ITEMS),
        "neighbours": (18, ITEMS // 32),
    }


def test_a_kernel_may_run_both_in_graphs_and_outside_them(profile):
    kernel = profile("mixed")["same_in_warp"]
    assert (kernel["launches"], atomics_of(kernel)) == (850, ITEMS)


def test_launches_of_other_threads_stay_out_of_a_trace(profile):
    (kernel,) = profile("threads").values()
    assert (kernel["launches"], atomics_of(kernel)) == (200, ITEMS)


def test_a_kernel_that_waits_for_the_program_is_traced_in_the_end(profile):
    assert [atomics_of(kernel) for kernel in profile("waiting").values()] == [32]


def test_a_kernel_that_waits_for_a_newer_graph_is_traced(profile):
    assert [atomics_of(kernel) for kernel in profile("waiting_for_new_graph").values()] == [32]


def test_a_kernel_that_waits_for_an_older_graph_is_listed_as_not_traced(profile, contend):
    assert profile("waiting_for_old_graph") == {}
    (entry,) = contend.result("profile.json")["not_traced"]
    assert entry["name"].startswith("waits_for_host")
    assert "it may wait for a graph" in entry["reason"]


def test_a_cooperative_launch_that_fills_the_gpu_is_traced(profile):
    (kernel,) = profile("cooperative").values()
    assert atomics_of(kernel) > kernel["blocks"] * kernel["threads"]


def test_a_child_process_is_traced_too(profile):
    assert profile("child").keys() == {"one_hot", "same_in_warp"}


@pytest.mark.parametrize(
    ("program", "sent"), [("crash", signal.SIGABRT), ("interrupted", signal.SIGINT)]
)
def test_a_program_that_is_cut_short_has_a_profile(profile, program, sent):
    assert profile(program, status=-sent)["same_in_warp"]["launches"] == 6


@pytest.mark.parametrize(
    ("program", "package", "least"),
    [
        ("geometric", "torch_geometric", 500_000 * 64),
        ("triton_kernel", "triton", ITEMS),
        ("cupy_scatter", "cupy", ITEMS),
        ("torch_graph", "torch", ITEMS),
    ],
)
def test_the_kernels_of_a_framework_are_traced(profile, program, package, least):
    if importlib.util.find_spec(package) is None:
        pytest.skip(f"{package} is not installed")
    assert max(map(atomics_of, profile(program).values())) >= least
