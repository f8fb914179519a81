"""Another project can use contend::contend in each of CMake's three ways."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

HERE = Path(__file__).parent
NO_GPU = 77
NO_COMPILERS = {"CXX": "/absent", "CUDACXX": "/absent"}


@pytest.fixture(scope="module")
def prefix(run, repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    build = folder / "build"
    configured = run("cmake", "-S", repository, "--preset=library", "-B", build, **NO_COMPILERS)
    assert "Warning" not in configured.stderr
    run("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module", params=["find_package", "add_subdirectory", "FetchContent"])
def example(request, run, repository, prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    source = shutil.copytree(repository / "examples/count_and_select", folder / "source")
    way = {
        "find_package": f"-DCMAKE_PREFIX_PATH={prefix}",
        "add_subdirectory": f"-DCONTEND_CHECKOUT={repository}",
        "FetchContent": f"-DCONTEND_GIT_URL={repository.as_uri()}",
    }[request.param]
    run("cmake", "-S", source, "-B", folder / "build", way, CUDAARCHS="75")
    run("cmake", "--build", folder / "build")
    return folder / "build/count_and_select"


def test_the_example_says_when_there_is_no_gpu(run, example):
    assert "No GPU" in run(example, status=NO_GPU, CUDA_VISIBLE_DEVICES="").stderr


def output_on_a_gpu(run, program):
    done = run(program, status=None)
    if done.returncode == NO_GPU and os.environ.get("CONTEND_REQUIRE_GPU") != "1":
        pytest.skip(done.stderr.strip())
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_example_gets_the_right_answer_on_a_gpu(run, example):
    assert "Both match the CPU" in output_on_a_gpu(run, example)


def test_each_header_compiles_alone_and_in_two_files_of_a_program(run, prefix, tmp_path):
    headers = sorted(prefix.glob("include/contend/*.cuh"))
    assert len(headers) > 1
    includes = {header.stem: f"#include <contend/{header.name}>\n" for header in headers}
    includes["main"] = "".join(includes.values()) + "int main() {}\n"
    nvcc = [os.environ.get("CUDACXX", "nvcc"), "-std=c++17", "-arch=sm_75", "-Werror=all-warnings"]

    def compile_one(name):
        (tmp_path / f"{name}.cu").write_text(includes[name])
        run(*nvcc, f"-I{prefix}/include", "-c", f"{name}.cu", cwd=tmp_path)
        return f"{name}.o"

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        run(*nvcc, *pool.map(compile_one, includes), "-o", "program", cwd=tmp_path)


def test_find_package_checks_the_version(run, prefix, version, tmp_path):
    def find(wanted, status):
        script = tmp_path / wanted / "CMakeLists.txt"
        script.parent.mkdir()
        script.write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(user NONE)\n"
            f"find_package(contend {wanted} REQUIRED)\nmessage(${{contend_VERSION}})\n"
        )
        return run("cmake", ".", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=script.parent, status=status)

    assert find(version, status=0).stderr.strip() == version
    assert find("0.1", status=0).stderr.strip() == version
    assert f"version: {version}" in find("999", status=1).stderr


def add_to_parent(run, repository, folder, *options):
    """Returns what the parent reports, and the files that it installs."""
    checkout = f"-DCONTEND_CHECKOUT={repository}"
    report = run("cmake", "-S", HERE / "parent", "-B", folder / "build", checkout, *options).stderr
    run("cmake", "--install", folder / "build", "--prefix", folder / "prefix")
    return report.splitlines(), {path.name for path in folder.glob("prefix/**/*.*")}


def test_a_parent_project_gains_one_target_and_nothing_else(run, repository, tmp_path):
    report, installed = add_to_parent(run, repository, tmp_path)
    assert report == ["targets: contend_headers", "folders: ", "languages: CXX"]
    assert not installed


def test_a_parent_project_can_install_the_library(run, repository, tmp_path):
    _, installed = add_to_parent(run, repository, tmp_path, "-DCONTEND_INSTALL=ON")
    assert {"histogram.cuh", "contendConfig.cmake"} <= installed


def test_tests_without_benchmarks_are_refused(run, repository, tmp_path):
    options = ["--preset=library", "-DCONTEND_BUILD_TESTS=ON"]
    refused = run("cmake", "-S", repository, "-B", tmp_path, *options, status=1)
    assert "needs CONTEND_BUILD_BENCHMARKS" in refused.stderr
