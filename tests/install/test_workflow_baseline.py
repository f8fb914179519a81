"""The commit that the example's workflow compares a push with."""

import json
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "examples/own_repository/.github/baseline.sh"
NO_COMMIT = "0" * 40  # what GitHub gives as the commit before a first push


class Clone:
    def __init__(self, folder):
        self.folder, self.kept = folder, []
        self.git("init", "--quiet", "--initial-branch=main")

    def run(self, *command):
        return subprocess.check_output(command, cwd=self.folder, text=True).strip()

    def git(self, *arguments):
        return self.run(
            "git", "-c", "user.name=T", "-c", "user.email=t@example.invalid", *arguments
        )

    def commit(self, name=".github/workflows/bench.yml", text=None):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("a") as stream:
            stream.write(text or "more\n")
        self.git("add", name)
        self.git("commit", "--quiet", "--message=A change")
        return self.git("rev-parse", "HEAD")

    def keep(self, *commits):
        """Leaves the branch of kept runs as fleet/keep-runs.sh and a checkout would."""
        self.git("switch", "--quiet", "--orphan", "runs")
        for number, commit in enumerate(commits, 1):
            self.commit(
                f"{number:06}/run.json", json.dumps({"context": {"project_commit": commit}})
            )
        self.git("update-ref", "refs/remotes/origin/benchmark-runs", "HEAD")
        self.git("switch", "--quiet", "main")

    def baseline(self, fallback):
        return self.run(SCRIPT, fallback)


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path)


def test_a_commit_whose_run_was_cancelled_is_no_baseline(clone):
    first, measured, cancelled, _ = (clone.commit() for _ in range(4))
    clone.keep(first, measured)
    assert clone.baseline(cancelled) == measured


def test_a_job_that_is_run_again_is_not_compared_with_itself(clone):
    first, head = clone.commit(), clone.commit()
    clone.keep(first, head)
    assert clone.baseline(first) == first


def test_a_force_push_is_compared_with_the_last_measured_commit_that_remains(clone):
    first, replaced = clone.commit(), clone.commit()
    clone.keep(first, replaced, "1" * 40)
    clone.git("reset", "--quiet", "--hard", first)
    clone.commit("other")
    assert clone.baseline("1" * 40) == first


@pytest.mark.parametrize("fallback", [NO_COMMIT, "1" * 40, "origin/main", "HEAD~1"])
def test_the_first_push_with_the_workflow_has_no_baseline(clone, fallback):
    clone.commit("README.md")
    clone.commit()
    assert clone.baseline(fallback) == ""


def test_before_any_run_is_kept_the_commit_before_the_push_serves(clone):
    before, _ = clone.commit(), clone.commit()
    assert clone.baseline(before) == before
