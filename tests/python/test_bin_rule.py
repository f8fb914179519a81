"""The rule that the kernels apply gives NumPy's edges, and counts by them. It needs no GPU."""

import numpy as np
import pytest

import rule_on_cpu
from contend._count import bin_rule

pytestmark = pytest.mark.skipif(np.__version__ < "2", reason="NumPy 1 chooses other types")


def numpys_edges(dtype, bins, bounds):
    try:
        with np.errstate(all="ignore"):
            edges = np.histogram_bin_edges(np.empty(0, dtype), bins, bounds)
    except ValueError:
        return None
    return edges if np.isfinite(edges).all() and (edges[:-1] < edges[1:]).all() else None


def on_and_beside(edges, dtype):
    with np.errstate(all="ignore"):
        at = edges.astype(dtype)
        if at.dtype.kind != "f":
            return np.concatenate([at, at - 1, at + 1])
        return np.concatenate([at, np.nextafter(at, -np.inf), np.nextafter(at, np.inf)])


def any_bounds(random, dtype, kind):
    """Of any size that the types hold, and from narrow beside their size to wide."""
    widest = min(
        np.finfo(each).maxexp for each in (dtype, kind, "f8") if np.dtype(each).kind == "f"
    )
    size = 2.0 ** int(random.choice([0, 0, 5, random.integers(-widest - 8, widest - 2)]))
    lower = random.choice([0, random.uniform(-1, 1), -1]) * size
    return kind(lower), kind(lower + size * random.choice([2, 1, 0.3, 0.01, 1e-5]))


@pytest.mark.parametrize("kind", [float, np.float16, np.float32, np.float64])
@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "u1", "i2", "i4"])
def test_samples_on_and_beside_every_edge_are_counted_by_numpys_edges(dtype, kind):
    random = np.random.default_rng(0)
    counted = 0
    for draw in range(150):
        bounds = any_bounds(random, dtype, kind)
        bins = int(2 ** random.uniform(0, 22 if draw % 50 == 0 else 13))
        expected = numpys_edges(dtype, bins, bounds)
        rule = bin_rule(np.dtype(dtype), *bounds)
        if expected is None:
            with pytest.raises(ValueError, match="Too many bins"):
                rule_on_cpu.histogram(np.empty(0, dtype), bins, *rule)
            continue
        samples = on_and_beside(expected, dtype)
        counts, edges = rule_on_cpu.histogram(samples, bins, *rule)
        np.testing.assert_array_equal(edges, expected, f"{bins} in {bounds!r}", strict=True)
        by_edges, _ = np.histogram(samples.astype("f8"), expected.astype("f8"))
        np.testing.assert_array_equal(counts, by_edges, f"{bins} in {bounds!r}")
        counted += 1
    assert counted > 30


@pytest.mark.parametrize("dtype", ["i8", "u8"])
@pytest.mark.parametrize("kind", [int, float])
def test_a_large_integer_is_kept_and_placed_as_in_numpy(dtype, kind):
    start = 1_700_000_000_000_000_129
    samples = np.arange(start - 1000, start + 6000, dtype=dtype)
    bounds = kind(start), kind(start + 5000)
    found = rule_on_cpu.histogram(samples, 7, *bin_rule(samples.dtype, *bounds))
    for pair in zip(found, np.histogram(samples, 7, bounds), strict=True):
        np.testing.assert_array_equal(*pair, strict=True)
