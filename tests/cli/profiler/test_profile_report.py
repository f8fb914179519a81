"""From the traces of a whole program to its report."""

import re
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest
from subjects import (
    BANK,
    COPY,
    LANES,
    QUEUED,
    ROOT,
    WARPS,
    compiled,
    keys,
    line_of,
    on_one_word,
    run_of_costs,
)
from traces import Atomic, Process


def test_a_long_launch_is_sampled_from_start_to_end(process, only):
    words = keys(1 << 20, 40 * WARPS, 1)
    words[30 * WARPS :] = 0
    process.kernel("neighbours", Atomic(4 * words), microseconds=60)
    found = only()
    assert found["hottest_share"] == pytest.approx(1 / 4, abs=0.05)
    assert found["predicted_seconds"] == pytest.approx(10 * WARPS * QUEUED * 1e-12, rel=0.2)


def test_a_rare_site_that_the_bursts_miss_is_still_priced(process, only):
    common = Atomic(np.tile(4 * LANES, (9 * WARPS, 1)), 6, shared=True)
    process.kernel("kinds", common, on_one_word(np.zeros((1000, 1), int)), in_turn=True)
    found = only()
    assert [site["memory"] for site in found["sites"]] == ["global", "shared"]
    assert found["sites"][0]["predicted_seconds"] == pytest.approx(32_000 * QUEUED * 1e-12)
    assert found["sites"][1]["predicted_seconds"] == pytest.approx(9 * WARPS * BANK * 1e-12)


def test_without_line_information_sites_are_told_apart_by_their_addresses(process, only, tmp_path):
    process.cubin = compiled(tmp_path)
    process.kernel("four_scalars", *(Atomic(keys(64) * 4 + (i // 3 << 20), i) for i in range(4)))
    found = only()
    assert sorted((site["copies"], site["file"], site["line"]) for site in found["sites"]) == [
        (1, None, None),
        (3, None, None),
    ]
    assert "-lineinfo" in found["screen"]


def test_a_kernel_that_ran_once_is_timed_by_a_second_run(process, profile, cubin, tmp_path):
    process.kernel("same_in_warp", on_one_word(keys(1 << 20, 32768, 1)), launches=1)
    once = profile(script=f"echo >>runs; {COPY}")
    assert (once["kernels"][0]["measured_seconds"], once["kernels"][0]["gain"]) == (None, None)
    assert "--time" in once["screen"]
    assert (tmp_path / "runs").read_text() == "\n"

    timed = Process(tmp_path / "timed/process", cubin)
    timed.log("time", timed.shape(cubin.kernel("same_in_warp")[0], 1), 1, 1024, 900_000, 4000)
    folder = '$([ -n "$CONTEND_PROFILE_TIME_ONLY" ] && echo timed || echo trace)'
    (kernel,) = profile("--time", script=COPY.replace("trace", folder))["kernels"]
    assert kernel["measured_seconds"] == pytest.approx(900e-6)
    assert kernel["sites"][0]["fix"] is None


def test_sizes_and_processes_add_up_and_the_costliest_comes_first(process, profile, cubin):
    def counter(warps):
        return Atomic(np.zeros((warps, 1), int))

    process.kernel("neighbours", counter(8000), launches=1)
    process.kernel("take_slots", counter(1000), launches=10, size_class=8)
    process.kernel("take_slots", counter(10), launches=100, size_class=2)
    child = Process(process.folder.with_name("child"), cubin, "Test GPU")
    child.kernel("take_slots", counter(1000), launches=10, size_class=8)
    first, second = profile()["kernels"]
    assert (first["name"][:10], first["launches"], second["launches"]) == ("take_slots", 120, 1)
    assert first["sites"][0]["atomics"] == 1000
    assert first["total_predicted_seconds"] == pytest.approx(21_000 * QUEUED * 1e-12, rel=0.01)


def test_the_trace_of_a_graph_is_divided_among_its_kernels_and_their_launches(process, profile):
    atomics = Atomic(np.zeros((3000, 1), int)), Atomic(4 * keys(1 << 20, 500), 1)
    process.graph(["neighbours", "one_hot"], *atomics, launches=[3, 1])
    found = profile()
    counter, other = found["kernels"]
    assert [site["atomics"] for site in counter["sites"] + other["sites"]] == [1000, 16_000]
    assert counter["predicted_seconds"] == pytest.approx(1000 * QUEUED * 1e-12)
    assert (other["sites"][0]["line"], found["not_traced"]) == (line_of("one_hot"), [])


def test_what_was_not_traced_is_listed(process, profile):
    process.log("skipped", process.shape("refused", 3), "a reason")
    process.shape("crashed", 1)
    process.kernel("neighbours", Atomic(4 * keys(16)))
    (process.folder / "2.trace").write_bytes(b"short")
    process.log("problem", "the disk is full")
    process.log("plain")
    found = profile()
    reasons = {each["name"][:7]: each["reason"] for each in found["not_traced"]}
    assert (reasons["refused"], reasons["neighbo"]) == ("a reason", "its trace is cut short")
    assert "the program ended" in reasons["crashed"]
    assert (found["kernels"], found["kernels_without_atomics"]) == ([], 1)
    assert "the disk is full" in found["screen"]
    assert "all 3 that were not fully traced" in found["screen"]


def test_many_kernels_with_awkward_names_fit_one_screen_and_one_page(process, profile, tmp_path):
    awkward = "<b>*x*\x1b[2J\udcff" + "é" * 200
    for i in range(30):
        atomic = Atomic(np.zeros((300, 32), int))
        process.kernel("neighbours", atomic, microseconds=7, shown_as=f"{i}{awkward}")
    found = profile()
    lines = found["screen"].splitlines()
    assert len(found["kernels"]) == 30
    assert len(lines) <= 36
    assert max(map(len, lines)) <= 100
    assert "\x1b" not in found["screen"]
    assert "--out has them all" in found["screen"]

    command = [sys.executable, "-m", "contend_report", "render", "profile.json", "--out", "page"]
    subprocess.run(command, cwd=tmp_path, env={"PYTHONPATH": ROOT / "report"}, check=True)
    page = (tmp_path / "page/index.html").read_text()
    assert "&lt;b&gt;*x*" in page
    assert "<b>*x*" not in page
    assert f"subjects.cu:{line_of('neighbours')}" in page
    assert "Plot of Where the addresses are hot" in page


def test_the_constants_come_from_the_newest_local_run_of_the_model(process, profile, tmp_path):
    process.kernel("neighbours", Atomic(np.zeros((1000, 1), int)))
    runs = tmp_path / "results/local"
    (runs / "newer.json").write_text(run_of_costs(date="2026-02-01", slower=2))
    (runs / "other.json").write_text(run_of_costs("Other GPU", "2026-03-01", slower=3))
    (runs / "notes.json").write_text("[")
    for options, slower in [((), 2), (("--costs", "results/local/other.json"), 3)]:
        (kernel,) = profile(*options)["kernels"]
        assert kernel["predicted_seconds"] == pytest.approx(slower * 1000 * QUEUED * 1e-12)


def test_a_model_with_no_run_and_no_gpu_is_an_error_that_says_what_to_do(process, contend):
    process.gpu_name = "Unknown GPU"
    process.kernel("neighbours", Atomic(4 * keys(16)))
    done = contend("profile", "--", "sh", "-c", COPY)
    assert done.returncode == 2
    assert "Unknown GPU" in done.stderr
    assert "--costs" in done.stderr


def test_a_recorded_trace_of_each_kind_of_atomic(profile, tmp_path):
    with tarfile.open(ROOT / "tests/profile/recorded/kinds.tar.xz") as archive:
        for member in (each for each in archive if each.isfile()):
            target = tmp_path / "trace/process" / Path(member.name).name
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(archive.extractfile(member).read())
    (kernel,) = profile()["kernels"]
    found = {
        (re.sub(r"\.(E|FTZ|RN|STRONG|GPU)\b", "", each["instruction"]), each["memory"]): each
        for each in kernel["sites"]
    }
    whole = ["REDG.ADD", "ATOMG.MAX", "REDG.ADD.64", "ATOM.CAS", "ATOM.ADD.F16x2", "REDG.ADD.F32x4"]
    assert {key: each["atomics"] for key, each in found.items()} == {
        **{(opcode, "global"): 1024 for opcode in whole},
        ("ATOMS.ADD", "shared"): 1024,
        ("ATOM.OR", "shared"): 512,
        ("ATOM.OR", "global"): 512,
    }
    assert [key for key, each in found.items() if each["retry_loop"]] == [("ATOM.CAS", "global")]
    assert found["ATOMS.ADD", "shared"]["hottest_share"] == pytest.approx(1 / 4)
    assert {Path(each["file"]).name for each in found.values()} == {"subjects.cu"}
