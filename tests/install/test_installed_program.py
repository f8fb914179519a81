"""`cmake --install` and the archive give a program that needs only the C library and a driver."""

import json
import re
from pathlib import Path

import pytest

C_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread)\.so|.*ld-linux")


@pytest.fixture(scope="module", params=["installed", "unpacked"])
def prefix(request, run, build_folder, version, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "installed":
        first = folder / "first"
        run("cmake", "--install", build_folder, "--prefix", first)
    else:
        run("cpack", "--config", build_folder / "CPackConfig.cmake", "-B", folder)
        (archive,) = folder.glob(f"contend-{version}-linux-*.tar.gz")
        run("tar", "-xf", archive, "-C", folder)
        first = folder / archive.name.removesuffix(".tar.gz")
    return first.rename(folder / "moved since")


def loaded_libraries(run, program, **environment):
    """Where the dynamic loader finds each library but the C library, by name."""
    listing = run(program, LD_TRACE_LOADED_OBJECTS="1", **environment).stdout
    found = re.findall(r"(\S+) => (.+?)(?: \(0x\w+\))?$", listing, re.MULTILINE)
    return {name: Path(path).resolve() for name, path in found if not C_LIBRARY.match(name)}


def test_it_loads_its_own_copy_of_every_library(run, prefix):
    libraries = loaded_libraries(run, prefix / "bin/contend")
    assert "libstdc++.so.6" in libraries
    assert sorted(libraries.values()) == sorted(prefix.resolve().glob("lib*/**/contend/*.so*"))


def test_a_library_path_does_not_displace_the_bundled_libraries(run, prefix, tmp_path):
    libraries = loaded_libraries(run, prefix / "bin/contend")
    for name in libraries:
        (tmp_path / name).write_text("not a library")
    path = str(tmp_path)
    assert loaded_libraries(run, prefix / "bin/contend", LD_LIBRARY_PATH=path) == libraries


def test_the_built_program_takes_no_library_from_the_current_folder(run, build_folder, tmp_path):
    (tmp_path / "libstdc++.so.6").write_text("not a library")
    done = run(build_folder / "contend", "--version", cwd=tmp_path, LD_LIBRARY_PATH="")
    assert "contend" in done.stdout


def test_it_measures(run, prefix, version, tmp_path):
    out = tmp_path / "run.json"
    case = run(prefix / "bin/contend", "list", "--filter=^host/").stdout.split()[0]
    run(prefix / "bin/contend", "run", "--device=cpu", f"--filter=^{case}$", "--out", out)
    result = json.loads(out.read_text())
    assert {(row["name"], row["verified"]) for row in result["benchmarks"]} == {(case, 1)}
    assert result["context"]["contend_version"] == version


def test_it_profiles_with_nvidias_library_from_elsewhere(run, prefix, build_folder):
    if not (build_folder / "libcontend_tracer.so").exists():
        pytest.skip("the build has no Compute Sanitizer API")
    assert list(prefix.rglob("libsanitizer*")) == []
    command = prefix / "bin/contend", "profile", "--", "true"
    missing = run(*command, status=2, LD_LIBRARY_PATH="", CUDA_HOME="/absent")
    assert "nvidia-cuda-sanitizer-api" in missing.stderr
    assert "traced 0 kernels" in run(*command, LD_LIBRARY_PATH=str(build_folder)).stderr


def test_the_manuals_preset_gets_the_tools_that_the_scripts_get(
    run, repository, build_folder, give_downloads, tmp_path
):
    def tools_found(build):
        cache = (build / "CMakeCache.txt").read_text()
        settings = re.findall(r"^(CONTEND_\w+):(?:FILE)?PATH=/", cache, re.MULTILINE)
        return set(settings) & {"CONTEND_CUOBJDUMP", "CONTEND_SANITIZER_LIBRARY"}

    # A stand-in for pip, which serves what the tests' build has downloaded.
    build = tmp_path / "a build"
    python = build / "venv/bin/python"
    python.parent.mkdir(parents=True)
    (build / "tools").mkdir()
    python.write_text(
        '#!/bin/sh\nwhile [ "$#" -gt 0 ] && [ "$1" != --target ]; do shift; done\n'
        '[ "$#" = 0 ] || ln -s "$TOOLS/$(basename "$2" .partial)" "$2"\n'
    )
    python.chmod(0o755)
    give_downloads(build)
    configure = "cmake", "-S", repository, "--preset=portable", "-B", build, "-DCONTEND_VULKAN=OFF"
    run(*configure, TOOLS=str(build_folder / "tools"))
    assert tools_found(build) == tools_found(build_folder) != set()


def test_it_has_the_one_version(run, prefix, version):
    assert run(prefix / "bin/contend", "--version").stdout == f"contend {version}\n"


def test_the_library_and_the_slurm_scripts_come_with_it(run, prefix):
    assert (prefix / "include/contend/histogram.cuh").is_file()
    assert (prefix / "share/cmake/contend/contendConfig.cmake").is_file()
    assert "--gpu TYPE" in run(prefix / "share/contend/slurm-submit.sh", "--help").stdout


def test_a_bundled_library_brings_the_systems_notice(prefix):
    system = Path("/usr/share/doc/libstdc++6/copyright")
    if not system.is_file():
        pytest.skip("this system keeps no notice for libstdc++")
    notices = prefix / "share/doc/contend/licenses/libstdc++6"
    assert (notices / "copyright").read_bytes() == system.read_bytes()
    assert (notices / "GPL-3").is_file()


def test_it_decodes_text_with_the_systems_iconv(run, prefix, tmp_path):
    (tmp_path / "keys.csv").write_text("Größe\n7\n", encoding="utf-16")
    done = run(prefix / "bin/contend", "advise", tmp_path / "keys.csv", "--profile-only")
    assert "column 'Größe'" in done.stdout
