"""fleet/contend.sbatch, with stand-ins for the program and for scontrol."""

import os
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "fleet/contend.sbatch"
# Sends Slurm's warning once the script catches it (bit 9 is SIGUSR1), then waits to be stopped.
OUT_OF_TIME = """
trap 'exit 1' TERM
until (( 0x$(awk '/SigCgt/ { print $2 }' /proc/$PPID/status) & 1 << 9 )); do sleep 0.01; done
kill -USR1 $PPID
for _ in $(seq 3000); do sleep 0.01; done
exit 99
"""


@pytest.fixture
def task(run, tmp_path):
    def task(program, *options, **settings):
        for name, text in {"contend": program, "scontrol": 'echo "scontrol $*"'}.items():
            (tmp_path / name).write_text(f"#!/usr/bin/env bash\n{text}\n")
            (tmp_path / name).chmod(0o755)
        slurm = {"SLURM_ARRAY_JOB_ID": "7", "SLURM_ARRAY_TASK_ID": "1", "SLURMD_NODENAME": "n1"}
        path = f"{tmp_path}:{os.environ['PATH']}"
        return run(SCRIPT, "runs", *options, **{**slurm, "PATH": path, **settings})

    return task


def test_it_resumes_on_every_gpu_under_a_label_that_names_no_host(task):
    words = task('echo "$@"', "--quick").stdout.split()
    assert {"--resume", "--device=all", "--label=task1", "--quick"} <= set(words)
    assert "--label=b" in task('echo "$@"', CONTEND_LABELS="a,b").stdout


def test_only_the_same_cards_get_the_same_folder(task):
    def command(**where):
        return task('echo "$@"', **{"SLURM_JOB_GPUS": "0", **where}).stdout

    assert command() == command(SLURM_RESTART_COUNT="1")
    assert len({command(), command(SLURM_JOB_GPUS="1"), command(SLURMD_NODENAME="n2")}) == 3


def test_near_the_time_limit_it_stops_the_run_and_requeues_its_own_task(task):
    done = task(OUT_OF_TIME, status=1)
    assert done.stdout == "scontrol requeue 7_1\n"


def test_it_does_not_requeue_for_ever(task):
    done = task(OUT_OF_TIME, status=2, SLURM_RESTART_COUNT="10")
    assert "--time" in done.stderr
    assert not done.stdout


def test_a_failed_case_fails_the_task_without_a_requeue(task):
    assert not task("exit 1", status=1).stdout
