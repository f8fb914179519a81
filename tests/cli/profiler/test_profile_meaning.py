"""A fix that `contend profile` shows compiles, and keeps the meaning of the atomic it replaces."""

import subprocess

import numpy as np
import pytest
from subjects import ROOT, SUBJECTS, compiled, keys
from traces import Atomic

# The names that a fix leaves to the user. Its last statement may belong on the host.
PROGRAM = """
{includes}
using T = {type};
constexpr int N = 64, K = 1;
{namespace}
__global__ void kernel(T* address, {sum}* output, T* counter, T* values, int* keys, T value,
                       T count, T desired, int index, int first, int hot, int i) {{
  T slot, seen;
  const float bound_on_values = 1;
  do {{
{device}
  }} while (false);
}}
void host(void* temp, size_t temp_bytes, const int* keys, const T* values, int n, T* output,
          int cells, int rows, int width, cudaStream_t stream) {{
{host}
}}
"""


def compile_fix(fix, scalar, folder):
    parts = {"includes": "", "namespace": "", "device": "", "host": ""}
    starts = {"#include": "includes", "namespace": "namespace", "contend::scatter": "host"}
    for line in fix.replace("{...}", "{1, 2}").replace("{ ... }", "{}").splitlines():
        part = next((part for start, part in starts.items() if line.startswith(start)), "device")
        parts[part] += line + "\n"
    source = folder / "fix.cu"
    total = "contend::fixed_sum" if "output is fixed_sum" in fix else "T"
    source.write_text(PROGRAM.format(type=scalar, sum=total, **parts))
    command = ["nvcc", "-std=c++17", "-ptx", "-arch=sm_90", f"-I{ROOT}/kernels", source]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@pytest.fixture
def advice(process, only, lookalikes):
    def run(kernel, cells, size=4, shared=False, microseconds=100, cubin=lookalikes):
        process.cubin = cubin
        atomic = Atomic(size * cells, size=size, shared=shared)
        process.kernel(kernel, atomic, microseconds=microseconds)
        found = only()
        assert found["bottleneck"]
        assert max(map(len, found["screen"].splitlines())) <= 100
        return found

    return run


@pytest.mark.parametrize(
    ("kernel", "scalar", "part_of_fix"),
    [
        ("adding_by_loop", "int", "slot = contend::warp_reserve(counter, count);"),
        ("counting_by_loop", "int", "contend::warp_add(address, value);"),
        ("summing_by_loop", "float", "contend::block_accumulator"),
        ("least_float", "float", "!isnan(value) && isnan(contend::atomic_min(address, value))"),
        ("greatest_integer", "int", "\ncontend::atomic_max(address, value);"),
        ("greatest_magnitude", "int", "if (desired == seen) break;"),
        ("unlimited", "unsigned", "contend::block_accumulator"),
        ("across_gpus", "int", "atomicAdd_system(address, sum);"),
        ("vectors", "float", "T values[] ="),
        ("integers", "int", "__shared__ T cells[N]"),
    ],
)
def test_a_fix_keeps_the_atomics_meaning(advice, tmp_path, kernel, scalar, part_of_fix):
    cells = keys(64 if kernel in ("integers", "unlimited") else 1)
    fix = advice(kernel, cells, size=16 if kernel == "vectors" else 4)["fix"]
    assert part_of_fix in fix
    assert "Only if" not in fix
    compile_fix(fix, scalar, tmp_path)


@pytest.mark.parametrize(
    ("kernel", "reason"),
    [
        ("saturating", "the loop may do more"),
        ("decaying", "the loop may do more"),
        ("subtracted_from", "the loop may do more"),
        ("masked", "the loop may do more"),
        ("up_to_limit", "the loop may do more"),
        ("running_sum", "its result is used"),
        ("ring", "it wraps at a limit"),
        ("countdown", "it wraps at a limit"),
        ("tickets_across_gpus", "it has system scope"),
    ],
)
def test_no_fix_is_shown_that_would_change_the_result(advice, kernel, reason):
    found = advice(kernel, keys(1))
    assert (found["fix"], found["gain"]) == (None, None)
    assert f"No fix is shown, because {reason}" in found["cause"]


@pytest.mark.parametrize(("kernel", "has_fix"), [("summing_by_loop", True), ("running_sum", False)])
def test_a_loop_is_understood_on_sm_75_too(advice, tmp_path, kernel, has_fix):
    cubin = compiled(tmp_path, source=SUBJECTS.with_name("lookalikes.cu"), sm=75)
    found = advice(kernel, keys(1), cubin=cubin)
    assert (found["fix"] is not None) == has_fix
    assert ("its result is used" in found["cause"]) != has_fix


def test_a_float_add_in_shared_memory_keeps_its_result(advice):
    found = advice("running_sum_in_shared", keys(1, 60_000), shared=True, microseconds=5)
    assert found["fix"] is None
    assert "its result is used" in found["cause"]


def test_a_hot_vector_is_scattered_as_a_row(advice, tmp_path):
    cells = keys(1 << 18)
    cells[:, :2] = 0
    fix = advice("vectors", np.tile(cells, (4, 1)), size=16)["fix"]
    assert "contend::scatter_add_rows(temp" in fix
    compile_fix(fix, "float", tmp_path)
