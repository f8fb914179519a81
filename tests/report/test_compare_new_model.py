"""A run from a GPU model that has no baseline, beside the runs of other models."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from comparisons import STEADY, case, dated
from result_files import document, merged_run, rows, write

REPORT = Path(__file__).resolve().parents[2] / "report"


def timed(time, day=1, **context):
    times = (time * each / 100 for each in STEADY)
    return document(case(*times), context={"date": f"2026-01-0{day}", **context})


def test_each_model_in_a_folder_gives_its_newest_sound_run(compare):
    base = [timed(400, gpu_name="A"), timed(200, 2, gpu_name="A"), timed(50, gpu_name="B")]
    base += [timed(9, 3, gpu_name="A", partial=True), timed(9, gpu_name="A", backend="vulkan")]
    status, report = compare(base, timed(100, gpu_name="New"), "--across-devices")
    assert (status, report["summary"][1:]) == (
        0,
        [
            "New, label 0, against A: takes 0.500× as long, as the geometric mean of 1 case.",
            "New, label 0, against B: takes 2.00× as long, as the geometric mean of 1 case.",
        ],
    )
    bases = [report["comparisons"][each["comparison"]]["baseline"] for each in report["cases"]]
    assert [[run["file"] for run in runs] for runs in bases] == [["1.json"], ["2.json"]]


def test_another_number_of_sms_is_a_warning_that_the_work_may_differ(compare):
    runs = timed(100, sm_count=132), timed(100, sm_count=148)
    assert "more work on more SMs" in compare(*runs, "--across-devices", form="table")[1]


@pytest.mark.parametrize("base", [document(case(*STEADY, family="x")), dated(1, 100, partial=True)])
def test_a_command_that_would_fail_is_not_suggested(compare, base):
    new = timed(100, gpu_name="New")
    status, error = compare([base], new)
    assert (status, "the devices differ" in error, "--across" in error) == (2, True, False)
    status, error = compare([base], new, "--across-devices")
    assert (status, "has a case in common" in error) == (2, True)


@pytest.mark.parametrize("base", ["old runs", "old runs/it's.json"])
@pytest.mark.parametrize(
    "start", ["contend-report", "bin/contend-report", "$PYTHON -m contend_report"]
)
def test_the_suggested_command_works_as_printed(tmp_path, base, start):
    write(tmp_path / "old runs/it's.json", timed(100))
    write(tmp_path / "-new.json", timed(50, gpu_name="New"))
    program = tmp_path / "bin/contend-report"
    program.parent.mkdir()
    program.write_text(
        f"#!{sys.executable}\nimport sys\nsys.path.insert(0, {str(REPORT)!r})\n"
        "from contend_report.cli import main\nsys.exit(main())\n"
    )
    program.chmod(0o755)
    path = str(program.parent) if start == "contend-report" else os.defpath

    def shell(command, **environment):
        options = {"cwd": tmp_path, "env": {"PATH": path, **environment}, "capture_output": True}
        return subprocess.run(["/bin/sh", "-c", command], text=True, check=False, **options)

    first = shell(f'{start} compare "{base}" ./-new.json', PYTHON=sys.executable, PYTHONPATH=REPORT)
    assert (first.returncode, "the devices differ" in first.stderr) == (2, True)
    command = first.stderr.partition(" run: ")[2]
    assert command.startswith(start if "report" in start.split()[0] else "PYTHONPATH=")
    second = shell(command)
    assert (second.returncode, "takes 0.500" in second.stdout) == (0, True), second.stderr


def test_the_families_that_differ_least_and_most_are_named(compare):
    def of(gpu, **times):
        documents = [
            document(rows("cub/n:1", time, family=name), name=name, context={"gpu_name": gpu})
            for name, time in times.items()
        ]
        return merged_run(*documents)

    _, report = compare(of("A", one=100, two=100), of("B", one=200, two=50), "--across-devices")
    assert report["summary"][1].endswith("Families range from 0.500× (two) to 2.00× (one).")
