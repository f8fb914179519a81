"""run_all.sh --with and --against, for real, in a clone that is built for the CPU alone."""

import json
import re
import shutil
from pathlib import Path

import pytest

EXAMPLE = "examples/own_repository/bench/count_on_cpu.cpp"
SMALL = ["--set=cpu_threads=1", "--set=bins=300", "--set=n=5001"]


@pytest.fixture(scope="module")
def clone(run, repository, give_downloads, build_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone") / "a clone"
    run("git", "clone", repository, folder)
    (folder / "build").mkdir()
    give_downloads(folder / "build")
    if (build_folder / "venv").exists():
        (folder / "build/venv").symlink_to(build_folder / "venv")
    return folder


@pytest.fixture
def run_all(run, clone, tmp_path):
    def run_all(*arguments, status=0):
        settings = {"CONTEND_CUDA": "OFF", "CONTEND_VULKAN": "OFF"}
        settings["CONTEND_BUILD_DIR"] = str(clone / "build")
        command = [clone / "run_all.sh", *arguments, "--out=out"]
        return run(*command, cwd=tmp_path, status=status, **settings)

    return run_all


def slow_down(file):
    """By sleeping, so that the verdict does not depend on how busy this machine is."""
    slow = file.read_text().replace("  for (", "  usleep(150'000);\n  for (", 1)
    file.write_text(f"#include <unistd.h>\n{slow}")


def contexts(tmp_path):
    (after,) = tmp_path.glob("out/cpu/*.json")
    return [json.loads(Path(side).read_text())["context"] for side in (f"{after}.before", after)]


def test_one_file_is_measured_beside_its_peer_until_a_run_without_it(run, run_all, clone, tmp_path):
    text = (clone / EXAMPLE).read_text()
    (tmp_path / "my file.cpp").write_text(text, encoding="utf-8-sig", newline="\r\n")
    done = run_all("--with", "my file.cpp", "--with=./my file.cpp", *SMALL)
    assert "2 cases: 2 verified" in done.stdout
    assert re.search(r"my_runs +[\d.,]+ Mop/s +std::atomic_ref +[\d.]+×", done.stdout), done.stdout
    assert "my_runs" in run(clone / "build/contend", "list").stdout
    run_all(*SMALL)
    assert "my_runs" not in run(clone / "build/contend", "list").stdout


def test_a_file_that_does_not_compile_or_needs_cuda_is_status_2(run_all, clone, tmp_path):
    (tmp_path / "broken.cpp").write_text("int broken(")
    assert "broken.cpp:1" in run_all("--with=broken.cpp", status=2).stderr
    needs = run_all("--with", clone / "examples/my_lock.cu", status=2)
    assert "needs nvcc" in needs.stderr


def test_against_takes_the_revision_from_the_users_repository(
    run, run_all, commit, clone, tmp_path
):
    theirs = tmp_path / "their kernels"
    theirs.mkdir()
    file = Path(shutil.copy(clone / EXAMPLE, theirs))
    first = commit(theirs)
    slow_down(file)
    flags = ["--with", file, "--filter=my_runs", *SMALL, "--threshold=2", "--format=markdown"]
    done = run_all(*flags, "--against=HEAD", status=1)
    assert done.stdout.startswith("**Failed: 1 case slower.**")
    assert [(each["project_commit"], each["project_dirty"]) for each in contexts(tmp_path)] == [
        (first, False),
        (first, True),
    ]
    assert run("git", "status", "--short", cwd=theirs).stdout == " M count_on_cpu.cpp\n"

    # Contend's clone has this revision, and to take that one would compare the file with itself.
    assert "no such revision" in run_all(*flags, "--against=origin/main", status=2).stderr
    new = shutil.copy(file, theirs / "new.cpp")
    refused = run_all("--with", new, "--against=HEAD", status=2)
    assert "that revision has no" in refused.stderr


def test_against_builds_a_revision_of_contend_and_leaves_the_tree_alone(
    run, run_all, clone, tmp_path
):
    head = run("git", "rev-parse", "HEAD", cwd=clone).stdout.strip()
    slow_down(clone / EXAMPLE)
    try:
        flags = ["--with", clone / EXAMPLE, "--filter=my_runs", *SMALL, "--format=json"]
        done = run_all(*flags, "--against=main", status=1)
        assert json.loads(done.stdout)["counts"]["slower"] == 1
        sides = [(each["commit"], each["dirty"]) for each in contexts(tmp_path)]
        assert sides == [(head, False), (head, True)]
        assert run("git", "status", "--short", cwd=clone).stdout == f" M {EXAMPLE}\n"
        assert len(run("git", "worktree", "list", cwd=clone).stdout.splitlines()) == 1
    finally:
        run("git", "checkout", ".", cwd=clone)
