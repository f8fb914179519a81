"""Standard streams that are closed or full, and names that hold control characters."""

import os
import resource
import signal
import subprocess

import numpy as np
import pytest

RUN = ["run", "--filter=^faulty/.*(held|none)$", "--rounds=2", "--out=run.json"]
ESCAPE = "\033[2J"


@pytest.mark.parametrize("closed", [(0,), (1,), (2,), (0, 1, 2)])
def test_a_run_with_a_closed_stream_is_resumed(faulty, closed):
    with faulty.held(*RUN, preexec_fn=lambda: [os.close(each) for each in closed]) as run:
        run.send_signal(signal.SIGKILL)
        run.wait()
    done = faulty(*RUN, "--resume")
    assert done.returncode == 0, done.stderr
    assert "4 of 12 rows are done" in done.stderr
    assert [row["verified"] for row in faulty.result()["benchmarks"]] == [1] * 12


@pytest.mark.parametrize(
    "arguments",
    [
        ["advise", "keys.txt", "--profile-only", "--json"],
        ["advise", "keys.txt", "--profile-only"],
        ["list"],
        ["devices"],
        ["--help"],
        ["run", "--filter=none$", "--out=run.json"],
    ],
)
def test_output_that_cannot_be_written_is_status_2_and_loses_no_run(faulty, arguments):
    (faulty.folder / "keys.txt").write_text("1\n2\n")
    done = faulty(*arguments, preexec_fn=lambda: os.dup2(os.open("/dev/full", os.O_WRONLY), 1))
    assert done.returncode == 2
    assert done.stderr.endswith("contend: cannot write standard output: No space left on device\n")
    if arguments[0] == "run":
        assert len(faulty.result()["benchmarks"]) == 9


def test_a_reader_that_has_gone_fails_no_run(faulty):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([faulty.path, *RUN], cwd=faulty.folder, stdout=writer, check=False)
    os.close(writer)
    assert (done.returncode, len(faulty.result()["benchmarks"])) == (0, 12)


@pytest.mark.parametrize(
    "arguments",
    [
        ["advise", f"absent{ESCAPE}"],
        ["list", f"--cases=absent{ESCAPE}"],
        ["list", "--cases=names"],
        ["list", ESCAPE],
        ["run", f"--device={ESCAPE}", "--out=run.json"],
        ["run", "--device=cpu", f"--out=/dev/null/{ESCAPE}.json"],
    ],
)
def test_an_escape_character_is_shown_as_text(contend, arguments):
    (contend.folder / "names").write_text(f"host/{ESCAPE}\n")
    done = contend(*arguments)
    assert done.returncode == 2
    assert "\\x1b[2J" in done.stderr
    assert "\033" not in done.stderr + done.stdout


def test_a_script_gets_the_very_name_of_the_result_file(faulty):
    done = faulty("run", "--filter=none$", f"--out={ESCAPE}.json")
    assert done.stdout == f"{ESCAPE}.json\n"


def test_a_label_must_be_utf_8(faulty):
    done = faulty(*RUN, "--label=" + os.fsdecode(b"caf\xe9"))
    assert (done.returncode, "--label is not UTF-8" in done.stderr) == (2, True)
    assert list(faulty.folder.iterdir()) == []
    assert faulty(*RUN, "--label=café").returncode == 0
    assert faulty.result()["context"]["label"] == "café"


def test_too_little_memory_is_status_2_with_the_file(contend):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (32 << 20, 32 << 20))

    np.save(contend.folder / "keys.npy", np.arange(1 << 23, dtype=np.uint32) * 500)
    done = contend("advise", "keys.npy", "--profile-only", preexec_fn=limit)
    assert done.returncode == 2
    assert done.stderr.endswith("keys.npy: there is not enough host memory for its keys\n")
