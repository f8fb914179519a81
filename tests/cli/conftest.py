import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CONTEND_BUILD_DIR", ROOT / "build"))


class Program:
    """Runs a command in a scratch folder, where it sees no GPU even if the machine has one."""

    def __init__(self, path, folder):
        self.path = path
        self.folder = folder
        self.environment = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}

    def __call__(self, *arguments, **environment):
        return subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=self.folder,
            env={**self.environment, **environment},
            capture_output=True,
            text=True,
            check=False,
        )

    def result(self, name="run.json"):
        def refuse(constant):
            raise ValueError(f"{constant} is not strict JSON")

        return json.loads((self.folder / name).read_text(), parse_constant=refuse)


@pytest.fixture(scope="session")
def build_folder():
    return BUILD


@pytest.fixture
def contend(tmp_path):
    return Program(BUILD / "contend", tmp_path)


@pytest.fixture
def faulty(tmp_path):
    return Program(BUILD / "tests" / "contend_faulty", tmp_path)


@pytest.fixture
def run_all(tmp_path):
    link = tmp_path / "a folder" / "run all.sh"
    link.parent.mkdir()
    link.symlink_to(ROOT / "run_all.sh")
    return Program(link, tmp_path)
