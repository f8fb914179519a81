import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
# Python, but its pip lacks nothing, and it skips the report's command that $SKIP names.
PYTHON = f"""case "$2 $3" in
"pip "*) echo '"install": []' ;;
"contend_report $SKIP") ;;
*) exec "{sys.executable}" "$@" ;;
esac"""


class Program:
    """Runs a command in a scratch folder, where it sees no GPU even if the machine has one."""

    def __init__(self, path, folder):
        self.path = path
        self.folder = folder
        self.environment = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}

    def __call__(self, *arguments, preexec_fn=None, **environment):
        done = subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=self.folder,
            env={**self.environment, **environment},
            capture_output=True,
            text=True,
            check=False,
            preexec_fn=preexec_fn,
        )
        # Otherwise a crash would pass any test of what the output lacks.
        assert done.returncode in (0, 1, 2), done.stderr
        return done

    @contextmanager
    def held(self, *arguments, **options):
        """Starts a run of the faulty family, and keeps it inside its `held` case."""
        hold, waiting = self.folder / "hold", self.folder / "waiting"
        hold.touch()
        command = [self.path, *arguments]
        with subprocess.Popen(command, cwd=self.folder, env=self.environment, **options) as run:
            try:
                while not (waiting.exists() and waiting.read_text() and self.caught_up()):
                    assert run.poll() is None
                    time.sleep(0.01)
                yield run
            finally:
                hold.unlink()
        waiting.unlink()

    def caught_up(self):
        """Whether the supervisor has taken the row before the held case from its worker."""
        journals = self.folder.rglob("*.journal")
        return any("before/fault:held" in journal.read_text() for journal in journals)

    def result(self, name="run.json"):
        def refuse(constant):
            raise ValueError(f"{constant} is not strict JSON")

        return json.loads((self.folder / name).read_text(), parse_constant=refuse)


@pytest.fixture
def contend(build_folder, tmp_path):
    return Program(build_folder / "contend", tmp_path)


@pytest.fixture
def faulty(build_folder, tmp_path):
    return Program(build_folder / "tests" / "contend_faulty", tmp_path)


@pytest.fixture
def own(build_folder, tmp_path):
    """A user's program with CPU strategies. The variable OWN chooses their mistake."""
    return Program(build_folder / "tests" / "contend_own", tmp_path)


@pytest.fixture
def own_gpu(build_folder, tmp_path):
    return Program(build_folder / "tests" / "contend_own_gpu", tmp_path)


@pytest.fixture
def fleet(build_folder, tmp_path):
    """The faulty family on mock GPUs."""
    program = Program(build_folder / "tests" / "contend_fleet", tmp_path)
    libraries = [str(build_folder / "tests" / "mock"), os.environ.get("LD_LIBRARY_PATH", "")]
    program.environment["LD_LIBRARY_PATH"] = ":".join(filter(None, libraries))
    return program


@pytest.fixture(scope="session")
def no_gpu_reason(build_folder):
    probe = subprocess.run([build_folder / "contend", "probe"], capture_output=True, check=True)
    return json.loads(probe.stdout)["facts"].get("no_gpu_reason")


@pytest.fixture
def on_gpu(no_gpu_reason):
    """Lets a program see the real GPU. With none the test is skipped, unless one is required."""
    if no_gpu_reason:
        (pytest.fail if os.environ.get("CONTEND_REQUIRE_GPU") == "1" else pytest.skip)(
            no_gpu_reason
        )

    def reveal(program):
        program.environment = dict(os.environ)
        return program

    return reveal


@pytest.fixture
def run_all(build_folder, tmp_path):
    """Runs the script through a link, with the built program in a build folder of its own.

    Its cmake builds nothing, so that tests can run side by side. tests/install has the real one.
    """
    link = tmp_path / "a folder" / "run all.sh"
    link.parent.mkdir()
    link.symlink_to(ROOT / "run_all.sh")
    build = tmp_path / "build"
    build.mkdir()
    for name, text in {
        "contend": f'exec "{build_folder}/contend" "$@"',
        "cmake": 'echo "cmake 99.0"; echo "$1" >>cmake-calls',
        "python3": PYTHON,
    }.items():
        (build / name).write_text(f"#!/bin/sh\n{text}\n")
        (build / name).chmod(0o755)
    program = Program(link, tmp_path)
    program.environment |= {
        "CONTEND_BUILD_DIR": str(build),
        "CONTEND_CUDA": "OFF",
        "PATH": f"{build}:{os.environ['PATH']}",
    }
    return program
