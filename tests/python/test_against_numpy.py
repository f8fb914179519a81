"""histogram and bincount give NumPy's answers exactly, on data as people have it."""

import numpy as np
import pytest

import contend

INTEGERS = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8"]
FLOATS = ["f2", "f4", "f8"]
DRAWS = 25

pytestmark = pytest.mark.skipif(np.__version__ < "2", reason="NumPy 1 chooses other types")


def expect(library, found, expected):
    assert isinstance(found, library.kind)
    np.testing.assert_array_equal(library.to_host(found), expected, strict=True)


def expect_histogram(library, samples, bins, bounds):
    """Returns the counts, or None if NumPy has no edges for these arguments."""
    a = library.to_gpu(samples)
    try:
        with np.errstate(all="ignore"):
            edges = np.histogram_bin_edges(samples, bins, bounds)
    except ValueError:
        edges = np.array(np.nan)
    if not np.isfinite(edges).all():
        with pytest.raises(ValueError, match=r"bins|range|edges"):
            contend.histogram(a, bins, bounds)
        return None
    if edges.dtype == "f2" or np.result_type(*(bounds or [samples]), 0.0) == "f2":
        # NumPy guesses the bin in float16 here, and can miss by more than it corrects.
        counts, _ = np.histogram(samples.astype("f8"), edges.astype("f8"))
    else:
        counts, _ = np.histogram(samples, bins, bounds)
    found_counts, found_edges = contend.histogram(a, bins, bounds)
    expect(library, found_edges, edges)
    expect(library, found_counts, counts)
    assert bounds is not None or counts.sum() == samples.size
    return counts


def decimals(random, n, dtype):
    scale = int(random.choice([10, 100, 1000]))
    lower, width = int(random.integers(-scale, scale)), int(random.integers(1, 200))
    samples = random.integers(lower - 3, lower + width + 4, n) / scale
    return samples.astype(dtype), width, (lower / scale, (lower + width) / scale)


def clipped(random, n, dtype):
    bounds = -int(random.integers(1, 30)) / 10, int(random.integers(1, 30)) / 10
    return random.normal(size=n).astype(dtype).clip(*bounds), random.integers(1, 99), bounds


def image(random, n, dtype):
    pixels, bins = random.integers(0, 256, n).astype(dtype), random.choice([10, 51, 255, 256])
    return (pixels / 255, bins, (0, 1)) if dtype in FLOATS else (pixels, bins, (0, 255))


def large_integers(random, n, dtype):
    limits = np.iinfo(dtype)
    width = min(limits.max // 2, 10 ** int(random.integers(1, 19)))
    lower = [limits.min, limits.max // 5, limits.max - width][random.integers(3)]
    samples = random.integers(lower, lower + width, n, dtype, endpoint=True)
    bounds = lower + width // 7, lower + width - width // 9
    return samples, random.integers(1, 50), tuple(map(np.dtype(dtype).type, bounds))


def timestamps(random, n, dtype):
    lower, width = (
        1_700_000_000 * 10**9 + int(random.integers(999)),
        10 ** int(random.integers(3, 9)),
    )
    samples = random.integers(lower - 300, lower + width + 300, n, dtype)
    return samples, random.integers(1, 9), (lower, lower + width)


def odd_ranges(random, n, dtype):
    kind = [int, float, np.float16, np.float32, np.float64, np.int8, np.int64][random.integers(7)]
    lower = random.uniform(-20, 60)
    upper = lower + random.choice([0, 1e-3, 1 / 3, 7.7, 60])
    samples = random.uniform(0, 100, n).round(1).astype(dtype)
    if dtype in FLOATS:
        samples[: n // 2] = random.uniform(lower - 1, upper + 1, n // 2)
    return samples, random.choice([1, 3, 7, 100, 20_011]), (kind(lower), kind(upper))


@pytest.mark.parametrize(
    ("draw", "dtype"),
    [
        *((draw, dtype) for draw in (decimals, clipped) for dtype in FLOATS),
        *((image, dtype) for dtype in [*FLOATS, "u1", "u2", "i4"]),
        *((large_integers, dtype) for dtype in INTEGERS),
        *((timestamps, dtype) for dtype in ["i8", "u8"]),
        *((odd_ranges, dtype) for dtype in INTEGERS + FLOATS),
    ],
)
def test_a_histogram_has_numpys_counts_and_edges(library, draw, dtype):
    for seed in range(DRAWS):
        random = np.random.default_rng(seed)
        samples, bins, bounds = draw(random, random.choice([0, 1, 33, 5000, 20_001]), dtype)
        print(f"seed {seed}: {samples.size} samples, {bins} bins, {bounds!r}")
        expect_histogram(library, samples, bins, bounds)
        expect_histogram(library, samples, bins, None)


def test_clipped_values_are_all_counted(library):
    samples = np.random.default_rng(0).normal(size=100_000).astype("f4").clip(-0.3, 0.3)
    assert expect_histogram(library, samples, 10, (-0.3, 0.3)).sum() == 100_000


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_a_value_on_an_edge_is_counted_as_in_numpy(library, dtype):
    expect_histogram(library, np.arange(256, dtype=dtype) / 255, 255, None)
    assert expect_histogram(library, np.array([0.03], dtype), 100, (0, 1))[3] == 1


def test_the_least_timestamp_is_counted(library):
    samples = np.array([1700000000000000129, 1700000000500000000, 1700000001000000000])
    assert expect_histogram(library, samples, 2, None).tolist() == [2, 1]


def test_values_that_are_not_finite_need_a_range(library):
    for value in (np.nan, np.inf, -np.inf):
        samples = np.array([0.25, value, 1], "f4")
        assert expect_histogram(library, samples, 2, (0, 1)).tolist() == [1, 1]
        with pytest.raises(ValueError, match="a holds NaN or infinity"):
            contend.histogram(library.to_gpu(samples))


def test_the_range_may_come_from_the_array(library):
    samples = (np.arange(99) / 7).astype("f4")
    a = library.to_gpu(samples)
    for bounds, same in [
        ((a[3], a[90]), (samples[3], samples[90])),
        ((0.1, a[90]), (0.1, samples[90])),
        (a[3:90:86], samples[3:90:86]),
    ]:
        found, expected = contend.histogram(a, 29, bounds), np.histogram(samples, 29, same)
        for pair in zip(found, expected, strict=True):
            expect(library, *pair)


def test_booleans_count_as_zero_and_one(library):
    flags = np.array([True, False, True])
    x = library.to_gpu(flags)
    expect(library, contend.histogram(x, 2)[0], np.array([1, 2]))
    expect(library, contend.bincount(x), np.bincount(flags))
    expect(library, contend.bincount(x, library.to_gpu(np.ones(3))), np.array([1.0, 2]))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"bins": [0, 1, 2]}, TypeError, "bins must be an integer, not list"),
        ({"bins": "auto"}, TypeError, "bins must be an integer, not str"),
        ({"bins": 0}, ValueError, "bins must be from 1"),
        ({"range": 5}, TypeError, "range must be a pair of numbers"),
        ({"range": (0, None)}, TypeError, "range must be a pair of numbers"),
        ({"range": (1, 0)}, ValueError, "range must be finite, and ascend"),
        ({"range": (0, np.inf)}, ValueError, "range must be finite, and ascend"),
        ({"a": np.ones(2, "c8")}, TypeError, "a must hold integers, or floats"),
    ],
)
def test_a_bad_argument_of_histogram_is_named(library, arguments, error, message):
    a = library.to_gpu(arguments.get("a", np.ones(2)))
    with pytest.raises(error, match=message):
        contend.histogram(**arguments | {"a": a})


@pytest.mark.parametrize("dtype", INTEGERS)
def test_bincount_has_numpys_counts_and_sums(library, dtype):
    for seed in range(DRAWS):
        random = np.random.default_rng(seed)
        n, size = random.choice([0, 1, 33, 20_001]), int(random.integers(300))
        greatest = min(np.iinfo(dtype).max, int(random.choice([0, 255, 70_000])))
        keys = random.integers(0, 2 * greatest + 1, n).clip(0, greatest)  # half on the last bin
        weights = random.integers(-999, 999, n) / 8
        x, on_gpu = library.to_gpu(keys.astype(dtype)), library.to_gpu(weights)
        counts, sums = np.bincount(keys, None, size), np.bincount(keys, weights, size).astype("f8")
        expect(library, contend.bincount(x, minlength=size), counts)
        expect(library, contend.bincount(x, length=size), counts[:size])
        expect(library, contend.bincount(x, on_gpu, size), sums)
        expect(library, contend.bincount(x, on_gpu, length=size), sums[:size])


@pytest.mark.parametrize("dtype", ["u4", "u8"])
def test_an_unsigned_key_with_its_top_bit_set_is_too_great_and_not_negative(library, dtype):
    x = library.to_gpu(np.array([1, np.iinfo(dtype).max], dtype))
    with pytest.raises(ValueError, match=f"the greatest key of x .* is {np.iinfo(dtype).max + 1}"):
        contend.bincount(x)
    expect(library, contend.bincount(x, length=2), np.array([0, 1]))


def test_float32_weights_are_summed_in_the_librarys_own_type(library):
    x, weights = map(library.to_gpu, (np.zeros(3, "i8"), np.array([1e8, 1, -1e8], "f4")))
    found = contend.bincount(x, weights)
    if library.module.__name__ == "cupy":
        expect(library, found, np.array([1.0]))
    else:
        assert found.dtype == library.module.bincount(x, weights).dtype == weights.dtype
