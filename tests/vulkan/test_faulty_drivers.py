"""Slow, small and broken devices, played by mock_driver.cpp in front of a CPU driver."""

from pathlib import Path

import pytest

RUN = ["run", "--device=vulkan:0", "--out=run.json"]
SMALL = [*RUN, "--small", "--rounds=1"]


@pytest.fixture
def mocked(driver, tools, build_folder):
    def named(name="swiftshader", **faults):
        contend = driver(name)
        contend.environment |= {
            "MOCK_LOADER": str(next(tools.glob("libvulkan1/usr/lib/*/libvulkan.so.1"))),
            "MOCK_LOG": str(contend.folder / "log"),
            "LD_LIBRARY_PATH": f"{build_folder}/tests/mock_vulkan:"
            + contend.environment["LD_LIBRARY_PATH"],
            **{f"MOCK_{fault.upper()}": str(value) for fault, value in faults.items()},
        }
        return contend

    return named


def log_of(contend):
    return Path(contend.folder, "log").read_text().split()


def rows_of(contend):
    return contend.result()["benchmarks"]


@pytest.mark.parametrize("call", ["wait", "results", "abort"])
def test_a_case_that_lost_the_device_is_not_run_again_and_costs_no_other(mocked, call):
    contend = mocked(
        lose_in=call, lose_threads=2
    )  # the size of only one of these cases' workgroups
    done = contend(*RUN, "--filter=^latency/chain/op:(load|add/memory:shared)", "--rounds=3")
    assert (done.returncode, log_of(contend).count("lost")) == (1, 1)
    assert "partial" not in contend.result()["context"]
    outcomes = [(row.get("verified"), row.get("device_reset")) for row in rows_of(contend)]
    assert outcomes == [(1, None)] * 3 + [(None, 1)] * 3 + [(1, None)] * 3


@pytest.mark.parametrize("call", ["wait", "abort"])
def test_the_run_stops_at_the_second_loss_and_keeps_its_results(mocked, call):
    contend = mocked(lose_in=call, lose_threads=2)
    done = contend(*RUN, "--filter=^latency/chain/")
    assert (done.returncode, log_of(contend).count("lost")) == (1, 2)
    assert "The GPU was lost twice, so the run stopped" in done.stderr
    assert contend.result()["context"]["partial"]
    assert [row.get("verified") for row in rows_of(contend)] == [1, None, 1, None]


@pytest.mark.parametrize(("cases", "losses", "status"), [("op:load", 1, 0), ("", 2, 1)])
def test_neither_of_two_programs_repeats_a_case_that_lost_the_device(mocked, cases, losses, status):
    contend = mocked(lose_in="wait", lose_threads=2)
    flags = ["--against", contend.build / "contend", "--rounds=2"]
    done = contend(*RUN, f"--filter=^latency/chain/{cases}", *flags)
    assert (done.returncode, log_of(contend).count("lost")) == (status, losses)


def test_a_device_that_is_lost_while_its_speed_is_measured_gets_no_case(mocked):
    contend = mocked(lose_in="wait", lose_threads=128)
    done = contend(*RUN)
    assert (done.returncode, log_of(contend).count("lost")) == (1, 1)
    assert "was lost while its speed was measured" in done.stderr


def test_a_device_whose_speed_cannot_be_measured_counts_as_slow(mocked):
    contend = mocked(end="zero", lose_in="wait", lose_threads=256)  # so that the run soon stops
    assert "could not be measured" in contend(*RUN).stderr
    assert contend.result()["context"]["preset"] == "small"


@pytest.mark.parametrize("dropped", ["dispatches", "everything"])
def test_no_case_passes_on_a_device_that_executes_nothing(mocked, dropped):
    contend = mocked(drop=dropped)
    assert contend(*SMALL, "--filter=^(?!host)").returncode == 1
    ran = [row for row in rows_of(contend) if not row.get("skipped")]
    assert len(ran) > 200
    # Each is caught by its check, and not only by a time that is too short.
    assert [r["name"] for r in ran if "time" in r.get("error_message", "no time")] == []


@pytest.mark.parametrize("end", ["zero", "start", "before", "soon", "absent"])
def test_a_time_that_cannot_be_true_fails_the_case(mocked, end):
    contend = mocked(end=end)
    assert contend(*SMALL, "--filter=^(latency/fence|progress/no_lock)").returncode == 1
    assert {row.get("error_message", "")[:16] for row in rows_of(contend)} == {"impossible time:"}


@pytest.mark.parametrize(
    ("name", "limit"), [("swiftshader", {"heap_mib": 160}), ("lavapipe", {"budget_mib": 80})]
)
def test_a_case_that_the_heap_cannot_hold_is_skipped(mocked, name, limit):
    contend = mocked(name, **limit)
    sizes = ["--set=footprint=1048576,134217728", "--set=n=33554432"]
    assert (
        contend(*RUN, "--filter=^atomics/store/.*u32/pattern:co", "--rounds=1", *sizes).returncode
        == 0
    )
    small, large = rows_of(contend)
    assert small["verified"]
    assert large["skip_message"].endswith("MiB of GPU memory, more than is free")


@pytest.mark.parametrize(
    ("case", "size", "microseconds"),
    [
        ("atomics/global_returning/.*u32/pattern:random", "n=1048576", 250),
        ("claim/two_kernels/.*/targets:16/", "n=65536", 250),
        ("select/scan/.*:1000/layout:scattered/cache:cold", "n=1000003", 250),
        ("ordering/acq_rel/test:message", "n=4096", 1000),
    ],
)
def test_a_slow_device_gets_the_same_work_in_pieces(mocked, case, size, microseconds):
    contend = mocked(slowdown=microseconds)
    footprint = ["--set=footprint=16384"] if case.startswith("atomics") else []
    done = contend(*RUN, f"--filter=^{case}", f"--set={size}", *footprint, "--rounds=1")
    assert done.returncode == 0, done.stderr
    (row,) = rows_of(contend)
    assert (row["verified"], row["pieces"] > 1) == (1, True)
    assert row["items_per_second"] * row["real_time"] / 1e6 == pytest.approx(int(size[2:]))


def test_a_slow_device_gets_small_inputs_unless_cases_were_chosen(mocked):
    contend = mocked(lose_in="results", lose_threads=256)  # so that each run soon stops
    done = contend(*RUN)
    assert ("Using --small" in done.stderr, contend.result()["context"]["preset"]) == (
        True,
        "small",
    )
    (contend.folder / "run.json").unlink()  # or the next unfinished run would be put beside it
    contend = mocked(lose_in="wait", lose_threads=256)
    done = contend(*RUN, "--default")
    assert ("--small" in done.stderr, contend.result()["context"]["preset"]) == (False, "default")
