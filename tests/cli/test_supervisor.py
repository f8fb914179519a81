import pytest


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("wrong", "wrong answer: the value is 2, not 1"),
        ("killed", "the worker crashed with signal 9 (Killed)"),
        ("exit", "the worker exited with status 0"),
        ("hang", "the worker timed out after 1 s"),
    ],
)
def test_a_fault_costs_one_case_and_the_exit_status(faulty, fault, message):
    done = faulty(
        "run", "--device=cpu", f"--filter={fault}$", "--rounds=2", "--timeout=1", "--out=run.json"
    )
    assert done.returncode == 1
    assert "2 verified, 0 skipped, 1 failed" in done.stderr
    rows = faulty.result()["benchmarks"]
    assert [(row["name"].split("/")[1], row.get("error_message")) for row in rows] == [
        *[("before", None)] * 2,
        *[("faulty", message)] * 2,
        *[("after", None)] * 2,
    ]
    assert [row.get("verified") for row in rows] == [1, 1, None, None, 1, 1]


def test_a_skip_is_a_row_with_its_reason_and_no_failure(faulty):
    assert faulty("run", "--device=cpu", "--filter=skip$", "--out=run.json").returncode == 0
    rows = faulty.result()["benchmarks"]
    assert [row["skip_message"] for row in rows] == ["this machine lacks a thing"] * 9


def test_there_are_three_rounds_each_in_a_process_of_its_own(faulty):
    faulty("run", "--device=cpu", "--filter=none$", "--out=run.json")
    pairs = {(row["repetition_index"], row["pid"]) for row in faulty.result()["benchmarks"]}
    assert sorted(index for index, _ in pairs) == [0, 1, 2]
    assert len({pid for _, pid in pairs}) == 3


def test_google_benchmarks_variables_do_not_reach_the_workers(faulty):
    done = faulty(
        *("run", "--device=cpu", "--filter=none$", "--out=run.json"),
        BENCHMARK_FILTER="nothing",
        BENCHMARK_REPETITIONS="2",
    )
    assert done.returncode == 0
    assert len(faulty.result()["benchmarks"]) == 9


def test_a_kernels_fault_costs_one_case(faulty, on_gpu):
    done = on_gpu(faulty)("run", "--filter=^faulty_gpu/", "--rounds=1", "--out=run.json")
    assert done.returncode == 1
    rows = faulty.result()["benchmarks"]
    assert [row.get("verified") for row in rows] == [1, None, 1] * 5
    wrong, trap, address, deadline, memory = rows[1::3]
    assert wrong["error_message"] == "wrong answer: the word is 2, not 1"
    assert "cudaErrorLaunchFailure" in trap["error_message"]
    assert "cudaErrorIllegalAddress" in address["error_message"]
    assert "deadline" in deadline["error_message"]
    assert "more than is free" in memory["skip_message"]
