"""Each function against NumPy, on PyTorch's tensors and on CuPy's arrays."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import contend
from drawn_arrays import index_types, lengths, seeded, seeds, steps, strided

value_types = st.sampled_from(["i4", "i8", "f2", "f4", "f8"])


def expect(gpu, found, expected):
    assert isinstance(found, gpu.kind)
    np.testing.assert_array_equal(gpu.to_host(found), expected, strict=True)


@seeded
@given(seeds, lengths, st.sampled_from(["u1", "i1", "i2", "i4", "i8"]), steps, st.integers(0, 150))
def test_bincount(gpu, random, n, dtype, step, size):
    keys = random.integers(0, 120, n).astype(dtype)
    x = strided(gpu, keys, step)
    expect(gpu, contend.bincount(x, minlength=size), np.bincount(keys, minlength=size))
    expect(gpu, contend.bincount(x, length=size), np.bincount(keys, minlength=size)[:size])
    weights = random.integers(-3, 4, n).astype("f8")
    expected = np.bincount(keys, weights, size).astype("f8")
    expect(gpu, contend.bincount(x, gpu.to_gpu(weights), size), expected)


@seeded
@given(seeds, lengths, value_types | st.just("u1"), steps, st.sampled_from([1, 8, 64, 2**17]))
def test_histogram(gpu, random, n, dtype, step, bins):
    samples = random.integers(0, 100, (n, 2)).astype(dtype)
    bounds = np.float64(16), np.float64(80)  # or float16 could not hold the edges
    counts, edges = contend.histogram(strided(gpu, samples, step, axis=1), bins, bounds)
    expected, expected_edges = np.histogram(samples, bins, bounds)
    expect(gpu, counts, expected)
    expect(gpu, edges, expected_edges)


@seeded
@given(
    seeds,
    lengths,
    st.sampled_from([(), (0,), (1,), (3,), (8,), (2, 36)]),
    st.sampled_from([0, 1, 50, 3000]),
    index_types,
    value_types,
    st.tuples(steps, steps, st.sampled_from([0, -1]), st.booleans()),
)
def test_index_add(gpu, random, n, row, rows, index_type, dtype, choices):
    step, source_step, axis, deterministic = choices
    keys = random.integers(-2, rows + 2, n).astype(index_type)
    values = random.integers(-1, 2, (n, *row)).astype(dtype)
    start = random.integers(-9, 9, (rows, *row)).astype(dtype)
    expected = start.copy()
    valid = (keys >= 0) & (keys < rows)
    np.add.at(expected, keys[valid], 2 * values[valid])

    input = strided(gpu, start, step)
    others = 0, strided(gpu, keys, step), strided(gpu, values, source_step, axis)
    found = contend.index_add(input, *others, alpha=2, mode="drop", deterministic=deterministic)
    expect(gpu, found, expected)
    expect(gpu, input, start)
    assert contend.index_add(input, *others, alpha=2, out=input, mode="drop") is input
    expect(gpu, input, expected)


@seeded
@given(seeds, lengths, st.sampled_from([0, 1, 3000]), index_types, value_types, steps)
def test_scatter_min_and_max(gpu, random, n, cells, index_type, dtype, step):
    keys = random.integers(-2, cells + 2, n).astype(index_type)
    values = random.integers(-999, 999, n).astype(dtype)
    valid = (keys >= 0) & (keys < cells)
    for scatter, ufunc in ((contend.scatter_min, np.minimum), (contend.scatter_max, np.maximum)):
        expected = random.integers(-999, 999, cells).astype(dtype)
        input = strided(gpu, expected, step)
        found = scatter(input, 0, strided(gpu, keys, step), strided(gpu, values, step), mode="drop")
        ufunc.at(expected, keys[valid], values[valid])
        expect(gpu, found, expected)


@seeded
@given(st.floats(-1e9, 1e9), st.floats(1, 1e9), st.integers(1, 1000))
def test_the_edges_are_numpys_to_the_last_bit(gpu, lower, span, bins):
    _, edges = contend.histogram(gpu.to_gpu(np.zeros(1)), bins, (lower, lower + span))
    expect(gpu, edges, np.histogram([], bins, (lower, lower + span))[1])


@pytest.mark.parametrize("size", [1, 257, 2**17, 2**17 + 1])
def test_the_result_starts_as_the_bits_of_the_input(gpu, size):
    values = np.random.default_rng(size).integers(0, 2**16, size + 1, "u2").view("f2")
    input = gpu.to_gpu(values)[1:]
    found = contend.index_add(input, 0, gpu.to_gpu(np.zeros(0, "i8")), input[:0])
    np.testing.assert_array_equal(gpu.to_host(found).view("u2"), values[1:].view("u2"))


def test_it_runs_on_the_current_stream(gpu):
    n = 1 << 24
    with gpu.side_stream():
        keys = gpu.to_gpu(np.zeros(n, "i8"))
        for _ in range(200):  # on any other stream, the count would start before these end
            keys += 1
        counts = contend.bincount(keys, length=300_000)
        assert int(counts[200]) == n


def test_errors_name_the_argument(gpu):
    table = gpu.to_gpu(np.zeros((4, 4), "f4"))
    index = gpu.to_gpu(np.array([0, -1]))
    with pytest.raises(ValueError, match="out overlaps source"):
        contend.index_add(table, 0, index, table[:2], out=table)
    with pytest.raises(TypeError, match="index must be a PyTorch or CuPy array"):
        contend.index_add(table, 0, [0, 1], table[:2])
    with pytest.raises(ValueError, match="dim must be 0"):
        contend.index_add(table, 1, index, table[:2])
    with pytest.raises(ValueError, match="x has a negative key"):
        contend.bincount(index)
    with pytest.raises(ValueError, match="weights must have one dimension"):
        contend.bincount(index, table[:2], length=4)
    with pytest.raises(TypeError, match=r"^x must have one of the types"):
        contend.bincount(table[0], table[1], length=4)
    with pytest.raises(ValueError, match="range must be finite"):
        contend.histogram(table, 4, (1, 0))


def test_bfloats_are_rounded_once(torch_with_gpu):
    torch = torch_with_gpu
    ones = torch.ones(4096, 8, dtype=torch.bfloat16, device="cuda")
    index = torch.zeros(4096, dtype=torch.int64, device="cuda")
    assert contend.index_add(ones[:1] * 0, 0, index, ones).tolist() == [[4096] * 8]
