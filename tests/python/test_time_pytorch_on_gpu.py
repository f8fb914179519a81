"""time_pytorch.py on a GPU. It compiles several graphs, so it gets a process of its own."""

import json
import subprocess
import sys

import pytest

from test_time_pytorch import CASES, TIMING, failures

torch = pytest.importorskip("torch")


@pytest.mark.usefixtures("torch_with_gpu")
def test_a_small_run_on_the_gpu_is_verified(tmp_path):
    path = tmp_path / "run.json"
    command = [sys.executable, TIMING / "time_pytorch.py", "--small", "--rounds=1"]
    done = subprocess.run([*command, f"--out={path}"], capture_output=True, text=True, check=False)
    assert path.exists(), done.stderr
    document = json.loads(path.read_text())
    assert (done.returncode, failures(document)) == (0, {}), done.stderr
    assert sum(row["verified"] for row in document["benchmarks"]) == CASES
    assert document["context"]["gpu_name"] == torch.cuda.get_device_name()
