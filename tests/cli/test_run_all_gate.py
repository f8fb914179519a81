"""--baseline, --device all and --publish, in a copy of the tree whose GPUs follow a script."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SCRIPTED = f"""#!/bin/sh
export PYTHONPATH="{ROOT}/report:{ROOT}/tests/report"
exec "{sys.executable}" "{ROOT}/tests/cli/scripted_contend.py" "$@"
"""


@pytest.fixture
def tree(tmp_path, run_all):
    """Runs the copy's run_all.sh. Its `contend` is scripted."""
    shutil.copy(ROOT / "run_all.sh", tmp_path)
    for name in ["report", "requirements"]:
        (tmp_path / name).symlink_to(ROOT / name)
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    build = tmp_path / "build"
    (build / "contend").write_text(SCRIPTED)
    run_all.path = tmp_path / "run_all.sh"
    run_all.environment["CONTEND_COMMIT"] = "0123abc"
    subprocess.run(
        [build / "contend", "run", "--device=all", "--out=base"],
        cwd=tmp_path,
        env=run_all.environment | {"SCRIPT": "{}"},
        capture_output=True,
        check=True,
    )
    (tmp_path / "calls").unlink()

    def run(*arguments, page=True, **script):
        """Drawing the page takes most of the time."""
        return run_all(*arguments, SCRIPT=json.dumps(script), SKIP="" if page else "render")

    return run


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.glob("gpu-*/*"))


def test_each_gpus_suspects_are_measured_again_on_that_gpu(tree, tmp_path):
    flags = ["--device=all", "--baseline=base", "--format=json", "--resume", "--timeout=9"]
    done = tree(*flags, first={"0": 120, "1": 120}, again={"1": 120})
    assert done.returncode == 1, done.stderr
    tuned = [case for case in json.loads(done.stdout)["cases"] if "tuned" in case["name"]]
    assert [case["verdict"] for case in tuned] == ["same", "slower"]
    whole, *again = (tmp_path / "calls").read_text().splitlines()
    assert "--device=all --resume --timeout=9" in whole
    assert [call.split()[2:5] for call in again] == [
        [f"--device={index}", "--rounds=10", "--timeout=9"] for index in "01"
    ]
    assert done.stderr.count("Measuring the slower and noisy cases of ") == 2
    page = (tmp_path / "results/local/README.md").read_text()
    assert "GPU 0" in page
    assert "GPU 1" in page


@pytest.mark.parametrize("sizes", ["--small", "--set=n=5"])
def test_suspects_are_measured_again_at_the_runs_own_sizes(tree, tmp_path, sizes):
    assert tree("--baseline=base", sizes, page=False, first={"0": 120}).returncode == 0
    calls = (tmp_path / "calls").read_text().splitlines()
    assert [sizes in call.split() for call in calls] == [True, True]


def test_a_cleared_suspect_passes_and_only_the_whole_run_is_published(tree, tmp_path):
    done = tree("--baseline=base", "--format=markdown", "--publish", first={"0": 120})
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("**Passed")
    assert "Measured again, in run.json.remeasured: 1 case." in done.stdout
    assert done.stdout.endswith("</details>\n")
    assert files(tmp_path / "results") == ["gpu-0/run.json"]
    assert "gpu-0/run.json.remeasured" in files(tmp_path / "results/local")
    assert (tmp_path / "results/README.md").exists()


def test_an_interrupted_run_is_neither_measured_again_nor_published_nor_lost(tree, tmp_path):
    done = tree("--baseline=base", "--publish", first={"0": 120}, context={"partial": True})
    assert (done.returncode, "it is partial" in done.stderr) == (1, True)
    assert files(tmp_path / "results") == []
    assert files(tmp_path / "results/local") == ["gpu-0/run.json"]


def test_the_only_gpu_of_device_all_is_new_if_it_has_no_baseline(tree):
    script = {"gpus": "0", "context": {"gpu_name": "Another"}}
    done = tree("--baseline=base", "--device=all", page=False, **script)
    assert (done.returncode, "Another is new" in done.stdout) == (0, True), done.stderr


def test_the_command_suggested_for_a_new_model_works_as_printed(tree, tmp_path):
    done = tree("--baseline=base", "--out=my runs", page=False, context={"gpu_name": "Another"})
    assert (done.returncode, "the devices differ" in done.stderr) == (2, True)
    command = done.stderr.partition(" run: ")[2].splitlines()[0]
    pasted = subprocess.run(
        ["/bin/sh", "-c", command], cwd=tmp_path, env={}, capture_output=True, text=True, check=True
    )
    assert "Another, label 0, against GPU 1: takes 1.00" in pasted.stdout


def test_across_devices_shows_a_new_model_beside_the_baselines_models(tree, tmp_path):
    script = {"first": {"0": 200}, "context": {"gpu_name": "Another"}}
    done = tree("--baseline=base", "--across-devices", **script)
    assert (done.returncode, "Nothing was gated" in done.stdout) == (0, True), done.stderr
    assert len((tmp_path / "calls").read_text().splitlines()) == 1
    table = (tmp_path / "results/local/results.csv").read_text()
    assert [name in table for name in ("Another", "GPU 0", "GPU 1")] == [True] * 3


def test_publish_refuses_an_unknown_commit_before_measuring(tree, run_all, tmp_path):
    del run_all.environment["CONTEND_COMMIT"]
    done = tree("--publish")
    assert (done.returncode, "CONTEND_COMMIT" in done.stderr) == (2, True)
    assert not (tmp_path / "calls").exists()


def test_a_broken_baseline_is_refused_before_the_build(tree, tmp_path):
    (tmp_path / "base" / "cut.json").write_text('{"context": {')
    done = tree("--baseline=base")
    assert (done.returncode, "cut.json: the file is cut short" in done.stderr) == (2, True)
    assert (tmp_path / "cmake-calls").read_text() == "--version\n"


def test_publish_refuses_uncommitted_changes_early_but_takes_a_tree_with_no_history(tree, tmp_path):
    git = ["git", "-C", tmp_path, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run([*git, "init", "--quiet"], check=True)
    refused = tree("--publish", page=False, context={"other_processes": 1})
    assert (refused.returncode, "another process" in refused.stderr) == (2, True)
    (tmp_path / "calls").unlink()
    subprocess.run([*git, "commit", "--quiet", "--allow-empty", "--message=Start"], check=True)
    done = tree("--publish")
    assert (done.returncode, "uncommitted changes" in done.stderr) == (2, True)
    assert not (tmp_path / "calls").exists()
