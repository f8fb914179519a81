"""Which architectures are built for the GPUs that nvidia-smi lists."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("gpus", "expected"),
    [
        ("9.0", "90"),
        ("12.0", "90-virtual"),
        ("8.8 8.6 7.0", "87-virtual;86"),
        ("10.0 12.0", "90-virtual"),
    ],
)
def test_a_gpu_that_nvcc_does_not_know_gets_the_newest_ptx_that_it_can_run(
    tmp_path, gpus, expected
):
    known = " ".join(f"compute_{each}" for each in (75, 80, 86, 87, 89, 90))
    for name, words in {"nvidia-smi": gpus, "nvcc": known}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\nprintf '%s\\n' {words}\n")
        (tmp_path / name).chmod(0o755)
    script = tmp_path / "print.cmake"
    script.write_text(
        f'cmake_minimum_required(VERSION 3.25)\ninclude("{ROOT}/cmake/Architectures.cmake")\n'
        'message(STATUS "${CMAKE_CUDA_ARCHITECTURES}")\n'
    )
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = subprocess.run(
        ["cmake", "-P", script], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stdout == f"-- {expected}\n"
    assert ("does not know the GPU's architecture" in done.stderr) == ("virtual" in expected)
