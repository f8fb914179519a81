"""What the tests of installing share. Each works in a scratch folder, never in the checkout."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ["CMakeLists.txt", "CMakePresets.json", "VERSION", "pyproject.toml", "README.md"]
SOURCES += ["benchmarks", "cmake", "examples", "fleet", "harness", "kernels", "program", "report"]
SOURCES += ["profiler", "requirements", "run_all.sh", "scripts", "tests", ".gitignore"]
AUTHOR = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    """Runs a command, and fails with its output unless it exits with `status` (None: any)."""
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    # A git hook's variables would point git at the checkout, and PYTHONPATH would do so for Python.
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name not in {"PYTHONPATH", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"}
    }

    def run(*command, status=0, cwd=elsewhere, **environment):
        done = subprocess.run(
            list(map(str, command)),
            cwd=cwd,
            env={**inherited, **environment},
            capture_output=True,
            text=True,
            check=False,
        )
        assert status in (None, done.returncode), f"{command}\n{done.stdout}\n{done.stderr}"
        return done

    return run


@pytest.fixture(scope="session")
def version():
    return (ROOT / "VERSION").read_text().strip()


@pytest.fixture(scope="session")
def commit(run):
    """Commits all of a folder, which becomes a repository if it is none, and returns the hash."""

    def commit(folder):
        run("git", "init", "--quiet", "--initial-branch=main", folder)
        run("git", "add", "--all", cwd=folder)
        run("git", *AUTHOR, "commit", "--no-gpg-sign", "--no-verify", "--message=Work", cwd=folder)
        return run("git", "rev-parse", "HEAD", cwd=folder).stdout.strip()

    return commit


@pytest.fixture(scope="session")
def give_downloads(build_folder):
    """Copies the libraries that the tests' build has downloaded into another build folder."""

    def give(build):
        for downloads in ["unpacked", "sources"]:
            if (build_folder / downloads).is_dir():
                shutil.copytree(build_folder / downloads, build / downloads, symlinks=True)

    return give


@pytest.fixture(scope="session")
def repository(run, tmp_path_factory):
    """The sources as they are now, committed on `main`: the checkout may have no history."""
    folder = tmp_path_factory.mktemp("repository")
    git = ["git", f"--git-dir={folder / '.git'}"]
    run("git", "init", "--initial-branch=main", folder)
    run(*git, f"--work-tree={ROOT}", "add", "--", *SOURCES, cwd=ROOT)
    run(*git, *AUTHOR, "commit", "--no-gpg-sign", "--no-verify", "--message=Sources", cwd=folder)
    run(*git, "reset", "--hard", cwd=folder)
    return folder
