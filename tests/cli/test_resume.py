import json
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

RUN = ["run", "--filter=^faulty/.*(held|none)$", "--rounds=2"]
ROWS = 12


def rows_by_round(rows):
    return {(row["name"], row["repetition_index"]): row for row in rows}


def cut_short(program, how, *arguments):
    with program.held(*RUN, *arguments) as run:
        run.send_signal(how)
        return run.wait(timeout=20)


def journal_rows(path):
    entries = map(json.loads, path.read_text().splitlines())
    return [entry["row"] for entry in entries if "row" in entry]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_a_partial_file_that_resume_finishes(faulty, how):
    assert cut_short(faulty, how, "--out=run.json") == 1
    partial = faulty.result()
    assert partial["context"]["partial"] is True
    assert [row["verified"] for row in partial["benchmarks"]] == [1] * 4

    assert faulty(*RUN, "--out=run.json", "--resume").returncode == 0
    whole = faulty.result()
    assert "partial" not in whole["context"]
    assert (whole["context"]["resumed"], len(whole["benchmarks"])) == (1, ROWS)
    assert (
        rows_by_round(partial["benchmarks"]).items() <= rows_by_round(whole["benchmarks"]).items()
    )
    assert [path.name for path in faulty.folder.iterdir()] == ["run.json"]


@pytest.mark.parametrize("out", ["run.json", "runs"])
def test_rows_outlive_a_sigkill_even_with_a_torn_last_line(faulty, out):
    cut_short(faulty, signal.SIGKILL, f"--out={out}")
    (journal,) = faulty.folder.rglob("*.journal")
    before = journal_rows(journal)
    assert len(before) == 4
    with journal.open("a") as file:
        file.write('{"row":{"name":"fau')

    done = faulty(*RUN, f"--out={out}", "--resume")
    after = faulty.result(done.stdout.strip())["benchmarks"]
    assert (done.returncode, len(after)) == (0, ROWS)
    assert rows_by_round(before).items() <= rows_by_round(after).items()
    assert not journal.exists()


def test_a_run_survives_being_cut_short_again_and_again(faulty):
    for how in [signal.SIGTERM, signal.SIGKILL, signal.SIGTERM, signal.SIGKILL]:
        cut_short(faulty, how, "--out=run.json", "--resume")
    assert faulty(*RUN, "--out=run.json", "--resume").returncode == 0
    assert len(rows_by_round(faulty.result()["benchmarks"])) == ROWS
    assert [path.name for path in faulty.folder.iterdir()] == ["run.json"]


@pytest.mark.parametrize("out", ["run.json", "runs"])
def test_resuming_a_whole_run_measures_nothing(faulty, out):
    path = faulty(*RUN, f"--out={out}").stdout.strip()
    before = faulty.result(path)
    done = faulty(*RUN, f"--out={out}", "--resume")
    assert (done.returncode, done.stdout.strip(), faulty.result(path)) == (0, path, before)


@pytest.mark.parametrize(
    ("change", "gpus", "cause"),
    [
        ([], "B:1", 'its gpu_name is "A", and this run\'s is "B"'),
        ([], "A:2", "another card of the same model"),
        (["--label=other"], "A:1", "its label"),
        (["--quick"], "A:1", "its preset"),
    ],
)
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_resume_refuses_another_card_or_run(fleet, how, change, gpus, cause):
    fleet.environment["MOCK_GPUS"] = "A:1"
    cut_short(fleet, how, "--out=run.json")
    before = {path: path.read_bytes() for path in fleet.folder.iterdir()}
    done = fleet(*RUN, *change, "--out=run.json", "--resume", MOCK_GPUS=gpus)
    assert done.returncode == 2
    assert cause in done.stderr
    assert {path: path.read_bytes() for path in fleet.folder.iterdir()} == before


def test_another_cards_whole_run_is_not_taken_for_this_ones(fleet):
    for out in ["--out=run.json", "--out=runs"]:
        fleet(*RUN, out, MOCK_GPUS="A:1")
    assert fleet(*RUN, "--out=run.json", "--resume", MOCK_GPUS="A:2").returncode == 2
    assert fleet(*RUN, "--out=runs", "--resume", MOCK_GPUS="A:2").stdout.endswith(".2.json\n")


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_resume_finds_its_own_run_behind_a_newer_one(faulty, how):
    cut_short(faulty, how, "--out=runs")
    cut_short(faulty, how, "--out=runs", "--quick")
    done = faulty(*RUN, "--out=runs", "--resume")
    assert faulty.result(done.stdout.strip())["context"]["resumed"] == 1


@pytest.mark.parametrize(
    ("damage", "cause"),
    [('"was_partial": true', "do not match"), ('"partial": 1, "resumed": "x"', "not a number")],
)
def test_resume_refuses_a_damaged_file(faulty, damage, cause):
    cut_short(faulty, signal.SIGTERM, "--out=run.json")
    path = faulty.folder / "run.json"
    path.write_text(path.read_text().replace('"partial": true', damage))
    done = faulty(*RUN, "--out=run.json", "--resume")
    assert done.returncode == 2
    assert cause in done.stderr


def test_the_name_for_half_a_run_is_no_place_for_a_run(faulty):
    done = faulty(*RUN, "--out=run.partial.json", "--resume")
    assert done.returncode == 2
    assert "unfinished run of run.json" in done.stderr


def test_a_suspended_run_loses_no_case(faulty):
    with faulty.held(*RUN, "--out=run.json", "--timeout=2") as run:
        run.send_signal(signal.SIGSTOP)
        time.sleep(2.5)
        run.send_signal(signal.SIGCONT)
        time.sleep(0.15)
    assert run.returncode == 0
    rows = rows_by_round(faulty.result()["benchmarks"])
    assert [row.get("verified") for row in rows.values()] == [1] * ROWS


def test_a_run_outlasts_the_reader_of_its_progress(faulty):
    reader, writer = os.pipe()
    os.close(reader)
    command = [faulty.path, *RUN, "--device=cpu", "--out=run.json"]
    assert subprocess.run(command, cwd=faulty.folder, stderr=writer, check=False).returncode == 0
    os.close(writer)
    assert [row.get("verified") for row in faulty.result()["benchmarks"]] == [1] * ROWS


def test_resume_refuses_other_cases(faulty):
    cut_short(faulty, signal.SIGTERM, "--out=run.json")
    done = faulty("run", "--filter=none$", "--rounds=2", "--out=run.json", "--resume")
    assert done.returncode == 2
    assert "a different selection of cases" in done.stderr


def test_resume_refuses_another_build(faulty):
    cut_short(faulty, signal.SIGTERM, "--out=runs")
    faulty.path = shutil.copy(faulty.path, faulty.folder / "rebuilt")
    with faulty.path.open("ab") as program:
        program.write(b"\0")
    done = faulty(*RUN, "--out=runs", "--resume")
    assert done.returncode == 2
    assert "another build" in done.stderr


@pytest.mark.parametrize("text", ['{"context": {"contend_sch', "[1]", '{"context": 3}'])
def test_resume_leaves_alone_what_is_no_result_file(faulty, text):
    (faulty.folder / "run.json").write_text(text)
    done = faulty(*RUN, "--out=run.json", "--resume")
    assert (done.returncode, (faulty.folder / "run.json").read_text()) == (2, text)
    assert "run.json is " in done.stderr


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_half_a_run_never_replaces_an_earlier_one(faulty, how):
    faulty(*RUN, "--out=run.json", "--label=first")
    earlier = faulty.result()
    cut_short(faulty, how, "--out=run.json")
    assert faulty.result() == earlier
    assert (faulty.folder / "run.partial.json").exists() == (how == signal.SIGTERM)

    assert faulty(*RUN, "--out=run.json", "--resume").returncode == 0
    assert faulty.result()["context"]["resumed"] == 1
    assert [path.name for path in faulty.folder.iterdir()] == ["run.json"]


def test_a_second_run_cannot_take_the_same_file(faulty):
    with faulty.held(*RUN, "--out=run.json"):
        done = faulty("run", "--filter=none$", "--out=run.json")
    assert done.returncode == 2
    assert "another run is writing it" in done.stderr
    assert len(faulty.result()["benchmarks"]) == ROWS


def test_two_runs_at_once_into_a_folder_get_a_file_each(faulty):
    with faulty.held(*RUN, "--out=runs"):
        faulty("run", "--filter=none$", "--rounds=1", "--out=runs")
    files = (faulty.folder / "runs" / "cpu").iterdir()
    assert sorted(len(faulty.result(path)["benchmarks"]) for path in files) == [3, ROWS]


def test_a_full_disk_is_an_error_after_which_the_run_resumes(faulty):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    done = faulty(*RUN, "--out=run.json", preexec_fn=little_room)
    assert done.returncode == 2
    assert "cannot write run.json: File too large" in done.stderr
    done = faulty(*RUN, "--out=run.json", "--resume")
    assert "Resuming: " in done.stderr
    assert len(faulty.result()["benchmarks"]) == ROWS


def test_a_worker_dies_with_its_supervisor(faulty):
    def alive(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
        except OSError:
            return False

    with faulty.held(*RUN, "--out=run.json") as run:
        worker = int((faulty.folder / "waiting").read_text())
        assert alive(worker)
        run.kill()
        deadline = time.monotonic() + 20
        while alive(worker) and time.monotonic() < deadline:
            time.sleep(0.01)
        assert not alive(worker)


def test_a_signal_to_the_whole_job_fails_no_case(faulty):
    with faulty.held(*RUN, "--out=run.json") as run:
        os.kill(int((faulty.folder / "waiting").read_text()), signal.SIGTERM)
        run.terminate()
        run.wait(timeout=20)
    assert not any("error_occurred" in row for row in faulty.result()["benchmarks"])
