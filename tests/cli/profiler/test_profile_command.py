"""`contend profile` leaves the program alone, and refuses wrong flags before it starts it."""

import os
import shutil
import signal
import subprocess

import pytest
from subjects import COPY, keys
from traces import Atomic


def start(contend, script, **options):
    command = [contend.path, "profile", "--", "sh", "-c", script, "name", "--help"]
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    environment = contend.environment | {"TMPDIR": str(contend.folder)}
    return subprocess.Popen(
        command, cwd=contend.folder, env=environment, text=True, **streams, **options
    )


def test_the_program_keeps_its_arguments_streams_and_status(contend):
    with start(contend, 'cat; echo "$1"; echo own >&2; exit 42') as run:
        output, report = run.communicate("input ")
    assert (run.returncode, output) == (42, "input --help\n")
    assert report.startswith("own\ncontend profile:")
    assert "No process of the program used CUDA" in report
    assert list(contend.folder.iterdir()) == []


def test_a_crash_gives_a_report_and_ends_the_profiler_alike(contend, process):
    process.kernel("neighbours", Atomic(4 * keys(16)))
    with start(contend, f"{COPY}; ulimit -c 0; kill -SEGV $$") as run:
        report = run.communicate()[1]
    assert run.returncode == -signal.SIGSEGV
    assert "neighbours" in report
    assert "ended by signal 11" in report


@pytest.mark.parametrize(("send", "sent"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)])
def test_an_interrupt_reaches_the_program_and_gives_a_report(contend, process, send, sent):
    process.kernel("neighbours", Atomic(4 * keys(16)))

    def as_in_a_terminal():
        os.setsid()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with start(contend, f"{COPY}; echo; exec sleep 100", preexec_fn=as_in_a_terminal) as run:
        run.stdout.readline()
        send(run.pid, sent)
        report = run.communicate()[1]
    assert run.returncode == -sent
    assert "neighbours" in report


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--kernel", "("], "is not a regular expression"),
        (["--out", "notes.txt"], "is not a profile"),
        (["--out", "notes.txt/profile.json"], "notes.txt/profile.json"),
        (["--costs", "notes.txt"], "not JSON"),
        (["--costs", "."], "has no CUDA run"),
    ],
)
def test_a_wrong_flag_is_refused_before_the_program_runs(contend, options, message):
    (contend.folder / "notes.txt").write_text("mine")
    done = contend("profile", *options, "--", "touch", "ran")
    assert done.returncode == 2
    assert message in done.stderr
    assert [file.read_text() for file in contend.folder.iterdir()] == ["mine"]


def test_a_missing_program_is_named(contend):
    done = contend("profile", "--", "./absent")
    assert (done.returncode, done.stderr) == (
        2,
        "contend: cannot run ./absent: No such file or directory\n",
    )


def test_without_the_tracer_it_says_how_to_get_it(contend, build_folder):
    contend.path = shutil.copy(contend.path, contend.folder)
    libraries = ":".join(map(str, build_folder.glob("unpacked/*/usr/lib/*")))
    done = contend("profile", "--", "true", LD_LIBRARY_PATH=libraries)
    assert done.returncode == 2
    assert "--build-only" in done.stderr
