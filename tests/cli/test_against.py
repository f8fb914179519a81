"""contend run --against: two programs in alternating rounds."""

import json
import signal
import subprocess

import pytest

from contend_report.cli import main

CASES = ["--filter=^host/.*bins:256/cpu_threads:1/", "--device=cpu"]


def script(folder, text):
    path = folder / "older"
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def test_each_goes_first_in_turn_and_the_files_are_a_pair(own, capsys):
    older = script(own.folder, f'OWN=wrong exec "{own.path}" "$@"')
    done = own("run", *CASES, "--against", older, "--rounds=4", "--out=runs")
    assert done.returncode == 0, done.stderr
    order = [line.split()[-1] for line in done.stderr.splitlines() if line.startswith("Round ")]
    assert order == ["before.", "after.", "after.", "before."] * 2

    path = own.folder / done.stdout.strip()
    before, after = own.result(f"{path}.before"), own.result(path)
    assert before["context"]["pair"] == after["context"]["pair"]
    assert [row["repetition_index"] for row in after["benchmarks"]] == [0, 1, 2, 3] * 3
    assert ["error_occurred" in json.dumps(side) for side in (before, after)] == [True, False]
    assert len(list(path.parent.iterdir())) == 2

    main(["compare-pairs", str(path), "--format=json", "--threshold=1000"])
    cases = json.loads(capsys.readouterr().out)["cases"]
    verdicts = {case["name"].split("/")[1]: case["verdict"] for case in cases}
    assert verdicts == {"atomic": "same", "my_runs": "same", "mine": "added"}


def test_both_sides_of_a_pair_get_that_rounds_placements_on_each_gpu(fleet):
    flags = ["--filter=step:1", "--device=all", "--rounds=3", "--out=runs"]
    done = fleet("run", *flags, "--against", fleet.path, MOCK_GPUS="A:1,B:2")
    paths = done.stdout.split()
    assert (done.returncode, len(paths)) == (0, 2), done.stderr
    for device, path in enumerate(paths):
        for side in (path, f"{path}.before"):
            rows = fleet.result(side)["benchmarks"]
            assert [(row["mock_device"], row["mock_round"]) for row in rows] == [
                (device, index) for index in range(3)
            ]


def test_a_hang_is_met_once_and_the_other_cases_get_every_round(own):
    older = script(own.folder, f'OWN= exec "{own.path}" "$@"')
    flags = ["--against", older, "--rounds=3", "--timeout=1", "--out=run.json"]
    assert own("run", *CASES, *flags, OWN="hang").returncode == 1
    assert (own.folder / "hangs").read_text() == "once\n"
    assert sum(row.get("verified", 0) for row in own.result()["benchmarks"]) == 6


def test_an_earlier_program_without_the_users_strategies_is_refused_at_once(own, contend):
    done = own("run", "--device=cpu", "--against", contend.path, "--out=run.json")
    assert (done.returncode, "nothing to compare" in done.stderr) == (2, True)
    assert "Round 1" not in done.stderr


def test_a_list_of_cases_may_come_through_a_pipe(contend):
    name = "host/atomic/bins:1/cpu_threads:1/n:262144"
    command = [contend.path, "run", "--cases=/dev/stdin", "--against", contend.path, "--rounds=2"]
    command += ["--device=cpu", "--out", contend.folder / "run.json"]
    subprocess.run(command, input=name, text=True, check=True, capture_output=True)
    assert [row["name"] for row in contend.result("run.json.before")["benchmarks"]] == [name] * 2


def test_an_interrupted_run_keeps_its_whole_pairs(contend):
    third_round = f'case "$*" in *--first-round=2*) kill -{signal.SIGINT.value} $PPID ;; esac'
    older = script(contend.folder, f'{third_round}\nexec "{contend.path}" "$@"')
    done = contend("run", *CASES, "--against", older, "--out=run.json")
    assert (done.returncode, "marked partial" in done.stderr) == (1, True)
    for name in ["run.json", "run.json.before"]:
        result = contend.result(name)
        assert result["context"]["partial"]
        assert {row["repetition_index"] for row in result["benchmarks"]} == {0, 1}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--against=absent"], "--against absent: that is not a program"),
        (["--against=."], "that is not a program"),
        (["--against=older"], "the program from before exited with status 2, and wrote no result"),
        (["--against=older", "--resume"], "excludes"),
    ],
)
def test_a_wrong_program_is_status_2_and_leaves_no_file(contend, flags, cause):
    script(contend.folder, "exit 2")
    done = contend("run", *CASES, *flags, "--out=run.json")
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert [path.name for path in contend.folder.iterdir()] == ["older"]
