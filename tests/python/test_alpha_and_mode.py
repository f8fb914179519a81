"""`alpha` of index_add, and what an index outside the output does."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import contend

CALLS = ["index_add", "scatter_min", "scatter_max"]


def add_threes(library, dtype, alpha):
    input, index, source = np.ones(1, dtype), np.zeros(2, "i8"), np.full(2, 3, dtype)
    input, index, source = map(library.to_gpu, (input, index, source))
    found = library.to_host(contend.index_add(input, 0, index, source, alpha=alpha))
    assert found.dtype == dtype
    return found.item()


@pytest.mark.parametrize("dtype", ["i4", "i8", "f2", "f4", "f8"])
def test_alpha_may_be_any_kind_of_number(library, dtype):
    on_gpu = library.to_gpu(np.array([2.0]))[0]
    for alpha in (2, 2.0, 2 + 0j, np.float64(2), np.float32(2), np.int64(2), np.array(2), on_gpu):
        assert add_threes(library, dtype, alpha) == 13
    for alpha, expected in [(1.0, 7), (True, 7), (np.float64(1), 7), (0, 1), (-1, -5)]:
        assert add_threes(library, dtype, alpha) == expected


def test_alpha_may_have_a_type_that_pytorch_lacks(device):
    torch, ops = pytest.importorskip("torch"), pytest.importorskip("contend.torch")
    ones = torch.ones(1, device=device)
    for alpha in (np.uint64(2), np.longdouble(2)):
        assert ops.index_add(ones, 0, (ones - 1).long(), ones, alpha=alpha).item() == 3


def test_a_large_integer_alpha_is_exact(library):
    assert add_threes(library, "i8", 2**55 + 1) == 6 * (2**55 + 1) + 1


def test_a_fractional_alpha_is_truncated_only_as_pytorch_does(library):
    if library.module.__name__ == "cupy":
        with pytest.raises(ValueError, match="alpha must be whole"):
            add_threes(library, "i8", 2.5)
    else:
        one, index, threes = map(library.to_gpu, map(np.array, ([1], [0, 0], [3, 3])))
        assert add_threes(library, "i8", 2.5) == one.index_add(0, index, threes, alpha=2.5).item()


@pytest.mark.parametrize("alpha", [2**31, float("nan"), 1j, "2", None, np.ones(2)])
def test_a_bad_alpha_is_named(library, alpha):
    with pytest.raises((TypeError, ValueError), match=r"^alpha "):
        add_threes(library, "i4", alpha)


@pytest.mark.parametrize("deterministic", [False, True])
@pytest.mark.parametrize("row", [(), (3,), (64,)])
@pytest.mark.parametrize(("value", "alpha", "n"), [(1e-4, 1e-4, 10_000), (1000, 1e-3, 1000)])
def test_float16_is_scaled_before_it_is_rounded(library, value, alpha, n, row, deterministic):
    arrays = np.zeros((1, *row), "f2"), np.zeros(n, "i8"), np.full((n, *row), value, "f2")
    input, index, source = map(library.to_gpu, arrays)
    found = contend.index_add(input, 0, index, source, alpha=alpha, deterministic=deterministic)
    expected = np.float16(alpha * n * float(np.float16(value)))
    np.testing.assert_allclose(library.to_host(found), np.full((1, *row), expected), rtol=1e-3)


def scatter(library, name, index, cells=3, **options):
    """Each call changes a cell to -5 or 5, and leaves the others at zero."""
    values = np.full(len(index), -5.0 if name == "scatter_min" else 5.0)
    input, index, values = map(library.to_gpu, (np.zeros(cells), np.array(index), values))
    return abs(library.to_host(getattr(contend, name)(input, 0, index, values, **options))).tolist()


@pytest.mark.parametrize("name", CALLS)
def test_drop_ignores_every_index_outside_the_output(library, name):
    assert scatter(library, name, [-100, -1, 1, 3, 2**32], mode="drop") == [0, 5, 0]
    assert scatter(library, name, [0], cells=0, mode="drop") == []


@pytest.mark.parametrize("name", CALLS)
def test_no_index_fits_an_empty_output(library, name):
    with pytest.raises(IndexError):
        scatter(library, name, [0], cells=0)


@pytest.mark.parametrize("name", CALLS)
def test_a_bad_mode_is_named(library, name):
    with pytest.raises(ValueError, match="""mode must be "raise" or "drop", not 'clip'"""):
        scatter(library, name, [0], mode="clip")


@pytest.mark.parametrize("name", CALLS)
def test_a_negative_index_of_cupy_counts_from_the_end(gpu, name):
    if gpu.module.__name__ != "cupy":
        pytest.skip("in PyTorch it is an error")
    for dtype in ("i4", "i8"):
        assert scatter(gpu, name, np.array([-1, -3], dtype)) == [5, 0, 5]


@pytest.mark.parametrize("name", CALLS)
def test_pytorchs_calls_ask_the_kernels_to_fail_by_default(kernels_on_cpu, name):
    torch, ops = map(pytest.importorskip, ["torch", "contend.torch"])
    for module in (contend, ops):
        for index in (-1, 3):
            with pytest.raises(IndexError):
                getattr(module, name)(torch.zeros(3), 0, torch.tensor([index]), torch.ones(1))


# A failed assertion ends the CUDA context, so each needs a process of its own.
PROGRAMS = {
    "torch": """
import torch, contend
output = torch.zeros((40_000, *{row}), device="cuda")
source = torch.ones(({n}, *{row}), device="cuda")
rows = {n} if "source_index" in "{options}" else 40_000
good = torch.randint(rows, ({n},), device="cuda")
bad = good.clone()
bad[{n} // 3] = {index}
def call(index):
    contend.{name}(output, 0, index, source, {options})
call(good)
torch.cuda.synchronize()
torch.cuda._sleep(10**9)
call(bad)
print("waited:", torch.cuda.current_stream().query(), flush=True)
torch.cuda.synchronize()
""",
    "cupy": """
import cupy, contend
output, source = cupy.zeros((3, *{row})), cupy.zeros((2, *{row}))
try:
    contend.{name}(output, 0, cupy.array([0, {index}]), source)
finally:
    cupy.cuda.Device().synchronize()
""",
}
MISTAKES = {
    # The sizes and options lead to each of the library's ways to read the indices.
    "torch": [
        ("index_add", (8,), -1, 2, ""),
        ("index_add", (8,), 40_000, 20_000, ""),
        ("index_add", (), -100, 2, ""),
        ("index_add", (), 40_000, 2**21, ""),
        ("index_add", (), 40_000, 2**23, ""),
        ("index_add", (), -1, 2, "deterministic=True"),
        ("index_add", (8,), 2, 2, "source_index=index"),
        ("index_add", (8,), 20_000, 20_000, "source_index=index, deterministic=True"),
        ("index_reduce", (8,), 40_000, 2, "'mean'"),
        ("index_reduce", (8,), -1, 2, "'amax', include_self=False"),
        ("scatter_min", (), 40_000, 2, ""),
        ("scatter_max", (), 2**32, 2, ""),
    ],
    "cupy": [("index_add", (), 3, 2, ""), ("scatter_max", (), -4, 2, "")],
}


def test_an_index_outside_the_output_fails_on_the_device_and_names_the_call(gpu):
    library = gpu.module.__name__

    def run(mistake):
        name, row, index, n, options = mistake
        program = PROGRAMS[library].format(name=name, row=row, index=index, n=n, options=options)
        command = [sys.executable, "-c", program]
        return name, subprocess.run(command, capture_output=True, text=True, timeout=120)

    with ThreadPoolExecutor() as pool:
        for name, done in pool.map(run, MISTAKES[library]):
            printed = done.stdout + done.stderr
            assert done.returncode != 0, printed
            assertions = [line for line in printed.splitlines() if "Assertion" in line]
            assert any(f"contend.{name}" in line for line in assertions), printed
            assert library == "cupy" or "waited: False" in printed, printed
