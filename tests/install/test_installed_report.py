"""pip gives a working `contend-report`, in an environment that holds nothing else."""

import os
import shutil
import sys
import zipfile

import pytest

PIP = ["-m", "pip", "--disable-pip-version-check"]


@pytest.fixture(scope="module")
def python(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    fetch = ["download", "--no-deps", "--retries=0", "--timeout=10", "--dest", folder, "setuptools"]
    if os.environ.get("CONTEND_REQUIRE_NETWORK") != "1":
        probe = run(sys.executable, *PIP, *fetch, status=None)
        if probe.returncode != 0:
            pytest.skip(f"pip cannot download: {probe.stderr.strip()[-200:]}")
    # Debian's Python cannot put pip into a new environment unless python3-venv is installed.
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    (packages,) = folder.glob("venv/lib/python*/site-packages")
    run(sys.executable, *PIP, "install", "--target", packages, "pip")
    return folder / "venv/bin/python"


@pytest.fixture(scope="module")
def wheel(run, python, repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    source = shutil.copytree(repository, folder / "source")
    run(python, *PIP, "wheel", "--no-deps", "--wheel-dir", folder, source)
    shutil.rmtree(source)
    (wheel,) = folder.glob("*.whl")
    return wheel


@pytest.fixture(scope="module", params=["wheel", "git"])
def report(request, run, python, wheel, repository):
    source = wheel if request.param == "wheel" else f"git+{repository.as_uri()}"
    run(python, *PIP, "install", "--no-compile", source)
    yield python.with_name("contend-report")
    run(python, *PIP, "uninstall", "--yes", "contend-report")


def test_the_wheel_holds_every_file_of_the_package(wheel, repository, version):
    assert wheel.name == f"contend_report-{version}-py3-none-any.whl"
    source = repository / "report"
    files = {str(path.relative_to(source)) for path in source.rglob("*") if path.is_file()}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == files


def test_it_has_the_one_version(run, report, version):
    assert run(report, "--version").stdout == f"contend-report {version}\n"


def test_it_renders_and_compares_a_result(run, report, build_folder, tmp_path):
    result = tmp_path / "run.json"
    program = build_folder / "contend"
    run(program, "run", "--quick", "--device=cpu", "--filter=^host/", "--out", result)
    run(report, "render", result, "--out", tmp_path / "page")
    for page in ("README.md", "index.html"):
        assert "cpu_threads" in (tmp_path / "page" / page).read_text()
    assert list((tmp_path / "page/plots").rglob("*.png"))
    assert '"same"' in run(report, "compare", result, result, "--format=json").stdout
