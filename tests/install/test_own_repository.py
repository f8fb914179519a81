"""examples/own_repository builds against an installed Contend and a git URL, and tracks itself."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from contend_report.cli import main

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
ONE_CASE = ["--filter=^host/my_runs/bins:256/cpu_threads:1/", "--device=cpu"]


@dataclass
class Project:
    source: Path
    commit: str
    contend_commit: str


@pytest.fixture(scope="module", params=["find_package", "FetchContent"])
def project(request, run, commit, give_downloads, repository, build_folder, tmp_path_factory):
    """With the two one-file examples as well, and the family of the docs."""
    folder = tmp_path_factory.mktemp(request.param)
    source = shutil.copytree(EXAMPLES / "own_repository", folder / "my kernels")
    shutil.copy(EXAMPLES / "my_histogram.cu", source)
    shutil.copy(EXAMPLES / "my_lock.cu", source)
    shutil.copy(build_folder / "tests/adding-a-benchmark.cuh", source / "tally.cu")
    with (source / "CMakeLists.txt").open("a") as lists:
        print("target_sources(bench PRIVATE my_histogram.cu my_lock.cu tally.cu)", file=lists)
    if request.param == "find_package":
        run("cmake", "--install", build_folder, "--prefix", folder / "first")
        way = f"-DCMAKE_PREFIX_PATH={(folder / 'first').rename(folder / 'moved')}"
        theirs = ""
    else:
        give_downloads(source / "build/contend-harness")
        way = f"-DCONTEND_GIT_URL={repository.as_uri()}"
        theirs = run("git", "rev-parse", "HEAD", cwd=repository).stdout.strip()
    own = commit(source)
    run(
        "cmake",
        "-B",
        "build",
        way,
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        cwd=source,
        CUDAARCHS="75",
    )
    run("cmake", "--build", "build", "--parallel", run("nproc").stdout.strip(), cwd=source)
    return Project(source, own, theirs)


def test_the_program_has_the_users_strategies_beside_their_peers(run, project):
    listed = run(project.source / "build/bench", "list").stdout.split()
    assert {"/".join(name.split("/")[:2]) for name in listed} >= {
        *("histogram/my_histogram", "histogram/cub", "mutex/my_lock", "mutex/libcudacxx"),
        *("scatter/my_scatter", "scatter/tuned", "host/my_runs", "tally/global"),
    }
    assert "advise" in run(project.source / "build/bench", "--help").stdout


def test_none_of_contends_settings_reach_the_users_files(project):
    commands = json.loads((project.source / "build/compile_commands.json").read_text())
    theirs = [each["command"] for each in commands if "bench.dir" in each["command"]]
    assert len(theirs) == 6
    for command in theirs:
        flags = {flag for flag in command.split() if flag.startswith(("-D", "-W", "-O"))}
        assert flags <= {"-DNDEBUG", "-O3"}
        assert "-Wall" not in command


def test_a_commit_that_slows_a_strategy_fails_against_the_build_before(
    run, commit, project, tmp_path, capsys
):
    bench, out = project.source / "build/bench", tmp_path / "run.json"
    before = shutil.copy(bench, project.source / "build/bench-before")
    strategy = project.source / "bench/count_on_cpu.cpp"
    # Sleeping, so that the verdict does not depend on how busy this machine is.
    slow = strategy.read_text().replace("  for (", "  usleep(150'000);\n  for (", 1)
    strategy.write_text(f"#include <unistd.h>\n{slow}")
    slower = commit(project.source)
    run("cmake", "--build", "build", cwd=project.source)
    run(bench, "run", *ONE_CASE, "--against", before, "--out", out)

    contexts = [json.loads(Path(side).read_text())["context"] for side in (f"{out}.before", out)]
    assert [each["project_commit"] for each in contexts] == [project.commit, slower]
    assert (contexts[1]["project"], contexts[1]["project_dirty"]) == ("my_kernels", False)
    assert contexts[1]["commit"] != slower
    assert contexts[1]["commit"].startswith(project.contend_commit)
    assert main(["compare-pairs", str(out), "--format=markdown"]) == 1
    assert capsys.readouterr().out.startswith("**Failed: 1 case slower.**")
    assert main(["render", str(out), "--out", str(tmp_path / "page")]) == 0
    assert slower[:12] in (tmp_path / "page/README.md").read_text()
