"""fleet/keep-runs.sh, against a repository in a scratch folder."""

from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "fleet/keep-runs.sh"
BRANCH = "benchmark-runs"


@pytest.fixture
def remote(run, commit, tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "source/README.md").write_text("Code.\n")
    commit(tmp_path / "source")
    run("git", "clone", "--bare", tmp_path / "source", tmp_path / "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def keep(run, remote, tmp_path_factory):
    """Starts from a fresh shallow clone with no git identity, as a workflow's job does."""

    def keep(files, *options, status=0):
        folder = tmp_path_factory.mktemp("job")
        (folder / "the run").mkdir()
        for name, text in files.items():
            (folder / "the run" / name).parent.mkdir(exist_ok=True)
            (folder / "the run" / name).write_text(text)
        clone = folder / "clone"
        run("git", "clone", "--depth=1", remote.as_uri(), clone)
        done = run(SCRIPT, *options, "../the run", cwd=clone, status=status, HOME=str(folder))
        state = run("git", "status", "--short", "--branch", cwd=clone).stdout
        assert state == "## main...origin/main\n"
        return done

    return keep


@pytest.fixture
def kept(run, remote):
    def kept(revision=BRANCH):
        names = run("git", "ls-tree", "-r", "--name-only", revision, cwd=remote).stdout.splitlines()
        return {n: run("git", "show", f"{revision}:{n}", cwd=remote).stdout for n in names}

    return kept


def test_runs_build_up_even_if_their_files_have_one_name(keep, kept):
    keep({"gpu a/run.json": "1", "gpu b/run.json": "2"})
    keep({"gpu a/run.json": "3", "run.json.before": "4", "run.json.remeasured": "5"})
    assert kept() == {
        "000001/gpu a/run.json": "1",
        "000001/gpu b/run.json": "2",
        "000002/gpu a/run.json": "3",
    }
    assert kept("main") == {"README.md": "Code.\n"}


def test_a_job_that_is_run_again_adds_nothing(keep, kept):
    keep({"run.json": "1"})
    assert "already has" in keep({"run.json": "1"}).stdout
    assert kept() == {"000001/run.json": "1"}


def test_the_oldest_runs_leave_the_branch_but_stay_in_its_commits(keep, kept):
    for number in range(1, 11):
        keep({"run.json": str(number)}, "--most=2")
    assert kept() == {"000009/run.json": "9", "000010/run.json": "10"}
    assert kept(f"{BRANCH}~9") == {"000001/run.json": "1"}


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({"run.txt": "1"}, [], "holds no *.json file"),
        ({"run.json": "1"}, ["--most=0"], "--most takes a number"),
        ({"run.json": "1"}, ["--branch=main"], "holds 'README.md', which is no folder of runs"),
    ],
)
def test_a_mistake_is_refused_and_changes_nothing(run, keep, remote, files, options, cause):
    before = run("git", "show-ref", cwd=remote).stdout
    assert cause in keep(files, *options, status=2).stderr
    assert run("git", "show-ref", cwd=remote).stdout == before


def test_a_refused_push_is_an_error(keep, remote):
    hook = remote / "hooks/pre-receive"
    hook.write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    assert "cannot push" in keep({"run.json": "1"}, status=2).stderr
