"""source_index, weights and index_reduce against NumPy, on each library's arrays."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import contend
from drawn_arrays import index_types, lengths, seeded, seeds, steps, strided

value_types = st.sampled_from(["i4", "i8", "f2", "f4", "f8"])
row_shapes = st.sampled_from([(), (1,), (3,), (8,), (2, 36)])
sizes = st.sampled_from([0, 1, 50, 3000])


def expect(library, found, expected):
    np.testing.assert_array_equal(library.to_host(found), expected, strict=True)


@seeded
@given(
    seeds,
    st.tuples(lengths, row_shapes, sizes, sizes),
    st.tuples(index_types, index_types, value_types),
    st.sampled_from([("source_index",), ("weights",), ("source_index", "weights")]),
    st.tuples(steps, st.sampled_from([1, -2]), st.booleans()),
)
def test_rows_are_gathered_scaled_and_added(library, random, shape, types, given_ones, choices):
    (n, row, rows, source_rows), (step, alpha, deterministic) = shape, choices
    dtype, gathers = types[2], "source_index" in given_ones
    source_rows = source_rows if gathers else n
    arrays = {
        "source_index": random.integers(-1, source_rows + 1, n).astype(types[1]),
        "weights": random.integers(-2, 3, n).astype(dtype),
    }
    keys = random.integers(-1, rows + 1, n).astype(types[0])
    source = random.integers(-1, 2, (source_rows, *row)).astype(dtype)
    start = random.integers(-9, 9, (rows, *row)).astype(dtype)
    sources = arrays["source_index"] if gathers else np.arange(n)
    weights = arrays["weights"] if "weights" in given_ones else np.ones(n)
    kept = (keys >= 0) & (keys < rows) & (sources >= 0) & (sources < source_rows)
    sums = start.astype("f8")
    np.add.at(sums, keys[kept], (alpha * weights[kept] * source[sources[kept]].T).T)

    options = {name: strided(library, arrays[name], step) for name in given_ones}
    options |= {"alpha": alpha, "mode": "drop", "deterministic": deterministic}
    input = library.to_gpu(start)
    others = 0, library.to_gpu(keys), strided(library, source, step)
    expect(library, contend.index_add(input, *others, **options), sums.astype(dtype))
    expect(library, input, start)
    assert contend.index_add(input, *others, out=input, **options) is input
    expect(library, input, sums.astype(dtype))


def test_float32_weights_of_float16_rows_are_not_rounded(library):
    arrays = np.zeros((1, 2), "f2"), np.zeros(4, "i8"), np.full((4, 2), 2**-10, "f2")
    input, index, source = map(library.to_gpu, arrays)
    weights = library.to_gpu(np.full(4, 2**20, "f4"))
    found = contend.index_add(input, 0, index, source, weights=weights)
    expect(library, found, np.full((1, 2), 4096, "f2"))


@pytest.mark.parametrize("dtype", ["f2", "f4"])
@pytest.mark.parametrize("row", [(), (1,), (3,), (8,)])
def test_the_input_may_be_one_row_expanded(library, row, dtype):
    start = np.arange(1, 1 + np.prod(row), dtype=dtype).reshape(1, *row)
    input = library.module.broadcast_to(library.to_gpu(start), (700, *row))
    index, source = library.to_gpu(np.array([5])), library.to_gpu(start)
    expected = start.repeat(700, 0)
    expected[5] *= 2
    expect(library, contend.index_add(input, 0, index, source), expected)


def test_no_source_index_fits_an_empty_source(library):
    input, index = library.to_gpu(np.ones(2)), library.to_gpu(np.array([0]))
    with pytest.raises(IndexError):
        contend.index_add(input, 0, index, input[:0], source_index=index)


@pytest.mark.parametrize("dtype", ["i4", "i8"])
def test_negative_indices_of_cupys_rows_count_from_the_end(gpu, dtype):
    if gpu.module.__name__ != "cupy":
        pytest.skip("in PyTorch they are errors")
    index, source = gpu.to_gpu(np.array([-1, -3], dtype)), gpu.to_gpu(np.eye(4))
    found = contend.index_add(gpu.to_gpu(np.zeros((3, 4))), 0, index, source, source_index=index)
    expect(gpu, found, np.array([[0.0, 1, 0, 0], [0, 0, 0, 0], [0, 0, 0, 1]]))


def reduced(start, keys, values, reduce, include_self):
    counts = np.bincount(keys, minlength=len(start))
    ufunc, neutral = {
        "mean": (np.add, 0),
        "amin": (np.minimum, np.inf),
        "amax": (np.maximum, -np.inf),
    }[reduce]
    result = start.astype("f8")
    if not include_self:
        result[counts > 0] = neutral
    ufunc.at(result, keys, values.astype("f8"))
    if reduce == "mean":
        result = (result.T / np.maximum(counts + include_self, 1)).T
    if start.dtype.kind == "i":
        return np.floor(result).astype(start.dtype)
    return result.astype("f8" if start.dtype == "f8" else "f4").astype(start.dtype)


@pytest.mark.parametrize("reduce", ["mean", "amin", "amax"])
@seeded
@given(
    seeds,
    st.tuples(lengths, row_shapes, sizes),
    st.tuples(index_types, value_types),
    st.tuples(steps, st.booleans(), st.booleans()),
)
def test_index_reduce(library, reduce, random, shape, types, choices):
    (n, row, rows), (step, include_self, deterministic) = shape, choices
    keys = random.integers(-1, rows + 1, n).astype(types[0])
    values = random.integers(-99, 99, (n, *row)).astype(types[1])
    start = random.integers(-99, 99, (rows, *row)).astype(types[1])
    kept = (keys >= 0) & (keys < rows)
    expected = reduced(start, keys[kept], values[kept], reduce, include_self)

    input = strided(library, start, step)
    others = 0, strided(library, keys, step), strided(library, values, step), reduce
    options = {"include_self": include_self, "mode": "drop", "deterministic": deterministic}
    expect(library, contend.index_reduce(input, *others, **options), expected)
    expect(library, input, start)
    assert contend.index_reduce(input, *others, out=input, **options) is input
    expect(library, input, expected)


def test_a_bad_reduction_is_named(library):
    one, index = library.to_gpu(np.ones(1)), library.to_gpu(np.array([0]))
    with pytest.raises(ValueError, match="""reduce must be "mean", "amin" or "amax", not 'prod'"""):
        contend.index_reduce(one, 0, index, one, "prod")


@pytest.mark.parametrize("bounds", [None, (0.1, 0.9)])
@pytest.mark.parametrize("weight_type", ["?", "u1", "i4", "f2", "f4", "f8"])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_a_weighted_histogram_is_numpys(library, dtype, weight_type, bounds):
    random = np.random.default_rng(0)
    samples = random.random((700, 3)).round(2).astype(dtype)  # many lie on an edge
    weights = random.integers(0, 3, samples.shape).astype(weight_type)
    found = contend.histogram(library.to_gpu(samples), 40, bounds, weights=library.to_gpu(weights))
    for each, expected in zip(
        found, np.histogram(samples, 40, bounds, weights=weights), strict=True
    ):
        expect(library, each, expected)


def test_bad_weights_of_a_histogram_are_named(library):
    samples = library.to_gpu(np.zeros((2, 3)))
    with pytest.raises(ValueError, match=r"^weights has the shape \(3,\), but a has \(2, 3\)"):
        contend.histogram(samples, weights=samples[0])
    with pytest.raises(TypeError, match=r"^weights must be real"):
        contend.histogram(samples, weights=samples * 1j)
