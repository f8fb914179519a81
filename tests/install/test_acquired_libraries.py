"""cmake/Acquire.cmake, on a small project with a stand-in for apt-get and no network."""

import hashlib
import os
import shutil
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

pytestmark = pytest.mark.skipif(not shutil.which("dpkg-deb"), reason="needs dpkg-deb")

# Serves the files in $MIRROR, but only after an update of the private lists that its -c names.
APT_GET = r"""#!/bin/sh
lists=$(sed -n 's/^Dir::State::lists "\(.*\)";/\1/p' "$2")
shift 3
echo "$*" >>"$MIRROR/calls"
if [ "$1" = update ]; then touch "${lists:?}/fresh"; exit 100; fi  # One source is unreachable.
[ -e "$lists/fresh" ] || exit 100
if [ "$2" = "$KILL_AT" ]; then kill -KILL "$(cut -d ' ' -f 4 /proc/$PPID/stat)"; exit 1; fi
cp "$MIRROR/${2%%=*}.deb" . || exit 100
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


class Project:
    """Needs the libraries `one` and `two`. Each copy of a library prints where it came from."""

    def __init__(self, run, folder):
        self.run, self.folder = run, folder
        self.build, self.mirror = folder / "a build", folder / "mirror"
        self.hashes = {"one": "0" * 64, "two": "0" * 64}
        write(self.mirror / "calls", "")
        write(folder / "bin/apt-get", APT_GET)
        (folder / "bin/apt-get").chmod(0o755)

    def write_config(self, prefix, name, origin, version="2", targets=""):
        config = prefix / "share/cmake" / name / name
        write(Path(f"{config}Config.cmake"), f'message("{name} from {origin}")\n{targets}')
        write(
            Path(f"{config}ConfigVersion.cmake"),
            f"set(PACKAGE_VERSION {version})\n"
            f"if(PACKAGE_FIND_VERSION VERSION_LESS_EQUAL {version})\n"
            "set(PACKAGE_VERSION_COMPATIBLE TRUE)\nendif()",
        )

    def install(self, name):
        self.write_config(self.folder / "system", name, "system")

    def pack(self, package, depends):
        tree = self.folder / package
        fields = f"Package: {package}\nVersion: 2\nArchitecture: all\nDepends: {depends}\n"
        write(tree / "DEBIAN/control", f"{fields}Maintainer: test\nDescription: test\n")
        (tree / "DEBIAN").chmod(0o755)
        write(tree / "usr/share/doc" / package / "copyright", "The notice")
        self.run("dpkg-deb", "--build", tree, self.mirror / f"{package}.deb")

    def offer_package(self, name, **config):
        self.write_config(self.folder / f"lib{name}-dev/usr", name, "apt", **config)
        self.pack(f"lib{name}-dev", f"libc6 (>= 2), lib{name}2 (= 2)")
        self.pack(f"lib{name}2", "libc6 (>= 2)")

    def offer_source(self, name):
        write(self.folder / f"{name}-2/CMakeLists.txt", f'message("{name} from source")')
        archive = self.folder / f"{name}.tar.gz"
        with tarfile.open(archive, "w:gz") as tar:
            tar.add(self.folder / f"{name}-2", f"{name}-2")
        self.hashes[name] = hashlib.sha256(archive.read_bytes()).hexdigest()

    def configure(self, languages="NONE", rest="", status=0, **environment):
        needs = "".join(
            f"contend_need({name} 2 lib{name}-dev {self.folder.as_uri()}/{name}.tar.gz {sha256})\n"
            for name, sha256 in self.hashes.items()
        )
        write(
            self.folder / "CMakeLists.txt",
            f"cmake_minimum_required(VERSION 3.25)\nproject(contend {languages})\n"
            f"include([[{ROOT}/cmake/Acquire.cmake]])\n{needs}"
            f"contend_acquire_libraries()\n{rest}",
        )
        environment |= {
            "PATH": f"{self.folder}/bin:{os.environ['PATH']}",
            "MIRROR": str(self.mirror),
            "CMAKE_PREFIX_PATH": str(self.folder / "system"),
            "CMAKE_GENERATOR": "Ninja" if shutil.which("ninja") else "Unix Makefiles",
        }
        command = ["cmake", "-S", self.folder, "-B", self.build]
        return self.run(*command, status=status, **environment).stderr

    def apt_calls(self):
        return (self.mirror / "calls").read_text().splitlines()


@pytest.fixture
def project(run, tmp_path):
    return Project(run, tmp_path)


def test_installed_libraries_come_first_and_nothing_is_downloaded(project):
    for name in ["one", "two"]:
        project.install(name)
        project.offer_package(name)
        project.offer_source(name)
    assert project.configure().splitlines() == ["one from system", "two from system"]
    assert project.apt_calls() == []


def test_a_package_comes_before_the_source_and_brings_its_shared_library(project):
    project.install("one")
    project.offer_package("two")
    project.offer_source("two")
    output = project.configure()
    assert "two from apt" in output
    assert "two.tar.gz" not in output
    assert project.apt_calls() == ["update", "download libtwo-dev", "download libtwo2=2"]


def test_the_source_stands_in_for_a_package_that_is_too_old(project):
    project.install("one")
    project.offer_package("two", version="1")
    project.offer_source("two")
    assert "two from source" in project.configure()


def test_a_second_run_downloads_nothing(project):
    project.offer_package("one")
    project.offer_source("two")
    project.configure()
    calls = project.apt_calls()
    assert project.configure().splitlines() == ["one from apt", "two from source"]
    assert project.apt_calls() == calls


def test_a_download_that_was_killed_is_done_again(project):
    project.install("one")
    project.offer_package("two")
    project.configure(status=1, KILL_AT="libtwo2=2")
    assert not (project.build / "unpacked/libtwo-dev").exists()
    assert "two from apt" in project.configure()
    assert (project.build / "unpacked/libtwo-dev/usr/share/doc/libtwo2").is_dir()


def test_a_source_with_another_hash_is_refused(project):
    project.install("one")
    project.offer_source("two")
    project.hashes["two"] = "f" * 64
    assert "two from source" not in project.configure(status=1)
    assert "its SHA-256 is" in (project.build / "sources/download.log").read_text()


def test_one_error_names_every_missing_library(project):
    output = project.configure(status=1)
    assert output.count("CMake Error") == 1
    assert "sudo apt-get install libone-dev libtwo-dev\n" in output
    listed = (project.build / "missing-libraries.txt").read_text()
    assert listed == "one 2 libone-dev\ntwo 2 libtwo-dev\n"


def test_an_unpacked_shared_library_is_loaded_and_installed_with_its_notice(project, run, tmp_path):
    write(tmp_path / "two.cpp", "int two() { return 2; }")
    write(tmp_path / "main.cpp", "int two(); int main() { return two() + 40; }")
    library = tmp_path / "libtwo2/usr/lib/triplet/libtwo.so"
    library.parent.mkdir(parents=True)
    compiler = os.environ.get("CXX", "g++")
    run(compiler, "-shared", "-fPIC", "-Wl,-soname,libtwo.so", tmp_path / "two.cpp", "-o", library)
    project.install("one")
    project.offer_package(
        "two",
        targets="add_library(two SHARED IMPORTED)\n"
        'get_filename_component(usr "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)\n'
        'set_property(TARGET two PROPERTY IMPORTED_LOCATION "${usr}/lib/triplet/libtwo.so")',
    )
    (tmp_path / "fleet").symlink_to(ROOT / "fleet")
    project.configure(
        "CXX",
        "add_executable(contend main.cpp)\ntarget_link_libraries(contend PRIVATE two)\n"
        "set(CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES no-toolkit)\n"
        f"include([[{ROOT}/cmake/InstallProgram.cmake]])",
    )
    run("cmake", "--build", project.build)
    assert run(project.build / "contend", status=None).returncode == 42
    prefix = tmp_path / "prefix"
    run("cmake", "--install", project.build, "--prefix", prefix)
    shutil.rmtree(project.build)
    assert run(prefix / "bin/contend", status=None).returncode == 42
    assert (prefix / "share/doc/contend/licenses/libtwo-dev/copyright").read_text() == "The notice"
