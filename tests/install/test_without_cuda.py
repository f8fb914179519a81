"""run_all.sh in a new build folder, on a machine that has no nvcc."""

import json
import os
import sys
from pathlib import Path


def path_without_nvcc(folder):
    """nvcc may share its folder with the other tools."""
    folder.mkdir()
    for place in [Path(sys.executable).parent, *map(Path, os.get_exec_path())]:
        for tool in place.glob("*"):
            link = folder / tool.name
            if tool.name not in {"nvcc", "python3"} and not link.is_symlink():
                link.symlink_to(tool.absolute())
    (folder / "python3").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    (folder / "python3").chmod(0o755)
    return str(folder)


def test_it_builds_measures_the_cpu_and_says_what_it_left_out(
    run, repository, give_downloads, build_folder, tmp_path
):
    build = tmp_path / "a build"
    give_downloads(build)
    done = run(
        repository / "run_all.sh",
        "--filter=cpu_threads:1/",
        f"--out={tmp_path / 'out'}",
        PATH=path_without_nvcc(tmp_path / "bin"),
        CONTEND_BUILD_DIR=str(build),
        CUDA_HOME=str(tmp_path / "no toolkit"),
        CUDA_PATH="",
        CUDACXX="",
    )
    assert "There is no nvcc" in done.stderr
    assert "Left out: atomics, barrier, " in done.stderr
    (result,) = (tmp_path / "out").glob("cpu/*.json")
    content = json.loads(result.read_text())
    assert content["context"]["backend"] == "cpu"
    assert "toolkit" not in content["context"]
    assert {row["verified"] for row in content["benchmarks"]} == {1}
    assert "CPU figures" in (tmp_path / "out/README.md").read_text()

    if (build_folder / "shaders").is_dir():
        assert "mutex/ticket/" in run(build / "contend", "list", "--device=vulkan:0").stdout
    for command in [["list", "--filter=^histogram/"], ["run", "--device=0", "--out=x.json"]]:
        assert "this build has no CUDA" in run(build / "contend", *command, status=2).stderr
