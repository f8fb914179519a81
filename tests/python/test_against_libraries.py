"""Each function against the call of PyTorch or CuPy that it replaces, on a side stream."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import contend
from drawn_arrays import index_types, lengths, seeded, seeds, steps, strided

shapes = st.sampled_from([(), (1,), (5,), (32,), (3, 4)])
sizes = st.sampled_from([1, 50, 3000])


class Torch:
    value_types = ("int32", "int64", "float16", "bfloat16", "float32", "float64")

    def __init__(self, torch):
        self.torch = torch
        self.bincount = torch.bincount

    def cast(self, array, name):
        return array.to(getattr(self.torch, name))

    def histogram(self, a, bins, range):
        return self.torch.histc(a, bins, *range).long()

    def index_add(self, input, index, source):
        return input.index_add(0, index, source)

    def scatter(self, how, input, index, src):
        return input.scatter_reduce(0, index.long(), src, f"a{how}")


class CuPy:
    value_types = ("int32", "float16", "float32", "float64")

    def __init__(self, cupy):
        self.cupy = cupy

    def bincount(self, x, weights=None, minlength=0):
        if x.size == 0:  # CuPy's own call fails to find the greatest key
            return self.cupy.zeros(minlength, "i8" if weights is None else "f8")
        return self.cupy.bincount(x, weights, minlength)

    def cast(self, array, name):
        return array.astype(name)

    def histogram(self, a, bins, range):
        return self.cupy.histogram(a, bins, range)[0]

    def index_add(self, input, index, source):
        output = input.copy()
        self.cupy.add.at(output, index, source)
        return output

    def scatter(self, how, input, index, src):
        # CuPy 14's own call rounds doubles to float32. Where that would show, NumPy's stands in.
        exact = all((x.astype("f4") == x).all() for x in (input, src))
        module, move = (self.cupy, self.cupy.asarray) if exact else (np, self.cupy.asnumpy)
        output = move(input).copy()
        getattr(module, f"{how}imum").at(output, move(index), move(src))
        return self.cupy.asarray(output)


@pytest.fixture(scope="module")
def own(gpu):
    with gpu.side_stream():
        yield (Torch if gpu.module.__name__ == "torch" else CuPy)(gpu.module)


def expect_equal(gpu, own, found, expected):
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    np.testing.assert_array_equal(*(gpu.to_host(own.cast(x, "float64")) for x in (found, expected)))


@seeded
@given(seeds, lengths, index_types, sizes, steps, st.integers(0, 99))
def test_bincount(gpu, own, random, n, index_type, size, step, minlength):
    x = strided(gpu, random.integers(0, size, n).astype(index_type), step)
    weights = strided(gpu, random.integers(-999, 999, n) / 8, step)
    expect_equal(gpu, own, contend.bincount(x, None, minlength), own.bincount(x, None, minlength))
    if n > 0:  # with no keys, PyTorch returns integers
        expect_equal(gpu, own, contend.bincount(x, weights), own.bincount(x, weights))


@seeded
@given(seeds, lengths, st.sampled_from(["f4", "f8"]), st.sampled_from([1, 16, 1024]), steps)
def test_histogram(gpu, own, random, n, dtype, bins, step):
    # Many samples lie on an edge, and no edge or sample is rounded.
    a = strided(gpu, (random.integers(-700, 700, n) / 256).astype(dtype), step)
    counts, _ = contend.histogram(a, bins, (-2, 2))
    expect_equal(gpu, own, counts, own.histogram(a, bins, (-2, 2)))


@seeded
@given(seeds, lengths, shapes, sizes, index_types, steps, st.data())
def test_index_add_gives_the_double_sum_rounded_once(
    gpu, own, random, n, row, size, index_type, step, data
):
    # The sums are exact in float32, but not in 16 bits.
    dtype = data.draw(st.sampled_from(own.value_types))
    index = strided(gpu, random.integers(0, size, n).astype(index_type), step)
    input = own.cast(gpu.to_gpu(random.integers(-99, 99, (size, *row)) / 4), dtype)
    source = own.cast(gpu.to_gpu(random.integers(-99, 100, (n * step, *row)) / 4), dtype)[::step]
    expected = own.index_add(own.cast(input, "float64"), index, own.cast(source, "float64"))
    found = contend.index_add(input, 0, index, source, deterministic=data.draw(st.booleans()))
    expect_equal(gpu, own, found, own.cast(expected, dtype))


@seeded
@given(seeds, lengths, sizes, index_types, steps, st.data())
def test_scatter_min_and_max(gpu, own, random, n, size, index_type, step, data):
    dtype = data.draw(st.sampled_from(own.value_types))
    index = strided(gpu, random.integers(0, size, n).astype(index_type), step)
    input = own.cast(gpu.to_gpu(random.normal(0, 99, size)), dtype)
    src = own.cast(gpu.to_gpu(random.normal(0, 99, n * step)), dtype)[::step]
    for how, scatter in (("min", contend.scatter_min), ("max", contend.scatter_max)):
        expected = own.scatter(how, own.cast(input, "float64"), index, own.cast(src, "float64"))
        expect_equal(gpu, own, scatter(input, 0, index, src), own.cast(expected, dtype))
