"""How run_all.sh and tests/run.sh start, on a machine made of stand-ins that has no network."""

import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BASIC_TOOLS = "bash basename chmod cp dirname grep head mkdir mv nproc readlink rm sed sort tee"
BUILT = "the stand-in build"

CMAKE = f"""case $1 in
--version) echo 3.25 ;;
--build) echo {BUILT}; exit 1 ;;
*) eval "$CONFIGURE" ;;
esac"""
MISSING_LIBRARIES = """
printf 'fmt 8 libfmt-dev\\nCLI11 2.1 libcli11-dev\\n' >$4/missing-libraries.txt
echo 'CMake Error at Acquire.cmake' >&2; echo 'Call Stack' >&2; exit 1"""

# Has the packages if $MACHINE/packages exists. Its pip runs $PIP.
PYTHON = f"""case $* in
*--dry-run*) [ -e "$MACHINE/packages" ] && echo '"install": []' ;;
'-m venv'*) mkdir -p "$4/bin" && cp "$0" "$4/bin/python" ;;
'-m pip --version' | '-c import ensurepip') ;;
'-m pip install'*) echo "$*" >>"$MACHINE/pip-calls"; eval "$PIP" ;;
*platlib*) echo "$MACHINE" ;;
*) exec "{sys.executable}" "$@" ;;
esac"""
INSTALL_CMAKE = """while [ "$1" != --target ]; do shift; done
mkdir -p "$2/cmake/data/bin"; cp "$MACHINE/cmake" "$2/cmake/data/bin"
"""


class Machine:
    """Has every prerequisite until a test removes some."""

    def __init__(self, run, folder):
        self.run, self.folder, self.bin = run, folder, folder / "bin"
        self.bin.mkdir()
        for tool in BASIC_TOOLS.split():
            (self.bin / tool).symlink_to(shutil.which(tool))
        tools = {"cmake": CMAKE, "python3": PYTHON}
        tools |= dict.fromkeys(
            ["nvcc", "g++", "ninja", "git", "cuobjdump", "nvdisasm"], "echo 99.0"
        )
        for name, script in tools.items():
            (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
            (self.bin / name).chmod(0o755)
        (folder / "compute-sanitizer/include").mkdir(parents=True)
        (folder / "packages").touch()
        (folder / "pip-calls").touch()

    def remove(self, *tools):
        for tool in tools:
            (self.bin / tool).rename(self.folder / tool)

    def start(self, script="run_all.sh", status=2, **environment):
        """Returns standard error. At best it gets to the stand-in build, which fails."""
        settings = {
            "PATH": str(self.bin),
            "MACHINE": str(self.folder),
            "CUDA_HOME": str(self.folder / "no toolkit"),
            "CONTEND_BUILD_DIR": str(self.folder / "build"),
            "CUDACXX": "",
            "CXX": "",
            "PIP": "exit 1",
        }
        return self.run(ROOT / script, status=status, **settings | environment).stderr

    def pip_calls(self):
        return (self.folder / "pip-calls").read_text().splitlines()


@pytest.fixture
def machine(run, tmp_path):
    return Machine(run, tmp_path)


def install_command(message):
    (command,) = [line for line in message.splitlines() if " install " in line]
    return command


@pytest.mark.parametrize("script", ["run_all.sh", "tests/run.sh"])
def test_nothing_is_downloaded_when_nothing_is_missing(machine, script):
    assert machine.start(script).startswith(BUILT)
    assert machine.pip_calls() == []


@pytest.mark.parametrize("script", ["run_all.sh", "tests/run.sh"])
def test_one_message_names_libraries_and_python_packages_with_no_cmake_trace(machine, script):
    (machine.folder / "packages").unlink()
    message = machine.start(script, CONFIGURE=MISSING_LIBRARIES)
    assert "apt-get install libfmt-dev libcli11-dev && " in install_command(message)
    assert "'matplotlib>=3.7'" in install_command(message)
    for unwanted in ["CMake Error", "Call Stack", BUILT]:
        assert unwanted not in message


@pytest.mark.parametrize(("script", "testing"), [("run_all.sh", False), ("tests/run.sh", True)])
def test_on_a_bare_machine_one_command_installs_tools_and_libraries(machine, script, testing):
    machine.remove("nvcc", "g++", "cmake", "ninja", "python3", "git")
    packages = set(install_command(machine.start(script)).split())
    assert {"g++", "cmake", "ninja-build", "python3"} <= packages
    assert {"libbenchmark-dev", "libcli11-dev", "libfmt-dev", "nlohmann-json3-dev"} <= packages
    for only_for_tests in ["git", "libgtest-dev", "cuda-toolkit"]:
        assert (only_for_tests in packages) == testing


def test_an_old_nvcc_is_named_unless_cuda_is_turned_off(machine):
    (machine.bin / "nvcc").write_text("#!/bin/sh\necho 11.8\n")
    assert "nvcc 12.4 or later" in machine.start()
    assert machine.start(CONTEND_CUDA="OFF", CONFIGURE='echo "$@"').count("CUDA=OFF") == 1


def test_any_other_cmake_error_is_shown(machine):
    message = machine.start(CONFIGURE="echo 'CMake Error: a typo' >&2; echo details >&2; exit 1")
    assert message.startswith("CMake Error: a typo\ndetails\nrun_all.sh: CMake could not configure")


def test_cmake_is_downloaded_once_and_a_failed_download_is_not_used(machine):
    machine.remove("cmake")
    assert "CMake 3.25 or later" in machine.start(PIP=f"{INSTALL_CMAKE} exit 1")
    assert BUILT in machine.start(PIP=INSTALL_CMAKE)
    assert BUILT in machine.start()
    assert len(machine.pip_calls()) == 2


def test_a_dead_network_is_waited_for_once(machine):
    machine.remove("cmake", "ninja", "cuobjdump")
    (machine.folder / "packages").unlink()
    machine.start()
    assert len(machine.pip_calls()) == 1


def test_an_environment_whose_install_was_killed_is_made_again(machine):
    (machine.folder / "packages").unlink()
    half = machine.folder / "build/venv/half a package"
    machine.start(PIP=f': >"{half}"; kill -KILL $PPID', status=-9)
    assert half.exists()
    assert BUILT in machine.start(PIP="true")
    assert not half.exists()


def test_only_the_tests_require_the_disassembler(machine):
    machine.remove("cuobjdump")
    message = machine.start()
    assert "There is no cuobjdump" in message
    assert BUILT in message
    assert "nvidia-cuda-cuobjdump" in install_command(machine.start("tests/run.sh"))


@pytest.mark.parametrize(("release", "downloads"), [("13.0", 1), ("12.8", 0)])
def test_the_sanitizer_api_is_optional_and_downloaded_only_for_its_toolkit(
    machine, release, downloads
):
    shutil.rmtree(machine.folder / "compute-sanitizer")
    (machine.bin / "nvcc").write_text(f"#!/bin/sh\necho release {release}, V{release}.1\n")
    message = machine.start()
    assert "'contend profile' will not work" in message
    assert BUILT in message
    assert sum("nvidia-cuda-sanitizer-api" in call for call in machine.pip_calls()) == downloads
