"""bincount and histogram."""

import math
import operator
from typing import Any

from contend import _native
from contend._arrays import Array, Library, library_of
from contend._scatter import add_rows

MOST_BINS = 2**31


def checked_size(name: str, size: int, least: int) -> int:
    try:
        size = operator.index(size)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(size).__name__}") from None
    if not least <= size <= MOST_BINS:
        raise ValueError(f"{name} must be from {least} to 2^31, but is {size}")
    return size


def length_for(x: Any, minlength: int) -> int:
    """Waits for the GPU."""
    if "int" not in str(x.dtype):
        raise TypeError(f"x must hold integers, not {x.dtype}")
    if 0 in x.shape:
        return minlength
    if int(x.min()) < 0:
        raise ValueError("x has a negative key. With `length`, such keys are ignored.")
    return max(minlength, checked_size("the greatest key of x plus one", int(x.max()) + 1, 1))


def bincount(
    x: Array, weights: Array | None = None, minlength: int = 0, *, length: int | None = None
) -> Array:
    """Counts each integer in the one-dimensional `x`, as numpy.bincount does.

    With `length`, the result has that many bins, keys outside [0, length) are ignored, and the
    call does not wait for the GPU. Without it, the call waits to find the greatest key, and a
    negative key is an error.

    Counts are int64. With `weights` it sums those instead: as in PyTorch, in float32 if that is
    their type, and otherwise in float64.
    """
    library = library_of(x=x) if weights is None else library_of(x=x, weights=weights)
    minlength = checked_size("minlength", minlength, 0)
    if length is None:
        length = length_for(x, minlength)
    elif (length := checked_size("length", length, 0)) < minlength:
        raise ValueError(f"minlength is {minlength}, which is more than length")
    keys = library.contiguous(x)
    result: Array
    if weights is None:
        result = library.new(x, length, library.module.int64, zeros=False)
        _native.bincount(library, library.capsule(keys), library.capsule(result))
    else:
        result = sum_weights(library, keys, weights, length)
    return result


def sum_weights(library: Library, keys: Any, weights: Any, length: int) -> Any:
    module = library.module
    if "complex" in str(weights.dtype):
        raise TypeError(f"weights must be real, not {weights.dtype}")
    if weights.ndim != 1:
        raise ValueError(f"weights must have one dimension, but has {weights.ndim}")
    if "int" in str(keys.dtype) and keys.itemsize < 4:
        keys = library.contiguous(keys, module.int32)
    dtype = module.float32 if weights.dtype == module.float32 else module.float64
    return sum_rows(library, keys, library.contiguous(weights, dtype), length)


def sum_rows(library: Library, x: Any, weights: Any, length: int) -> Any:
    """index_add into zeros, without copying them."""
    sums = library.new(x, (length, *weights.shape[1:]), weights.dtype, zeros=True)
    return add_rows(library, sums, x, weights, None, in_place=True, names=("x", "weights"))


def bounds_for(a: Any, given: tuple[float, float] | None) -> tuple[float, float]:
    """As in NumPy. Waits for the GPU if none are given."""
    if given is not None:
        lower, upper = map(float, given)
    else:
        lower, upper = (0.0, 1.0) if 0 in a.shape else (float(a.min()), float(a.max()))
    if not (math.isfinite(lower) and math.isfinite(upper) and lower <= upper):
        name = "the range of a" if given is None else "range"
        raise ValueError(f"{name} must be finite, and ascend, but is ({lower}, {upper})")
    return (lower - 0.5, upper + 0.5) if lower == upper else (lower, upper)


def count_samples(
    library: Library, a: Any, bins: int, lower: float, upper: float
) -> tuple[Any, Any]:
    bins = checked_size("bins", bins, 1)
    samples = library.contiguous(a)
    if samples.ndim != 1:
        samples = samples.reshape(-1)
    counts = library.new(a, bins, library.module.int64, zeros=False)
    edges = library.new(a, bins + 1, library.module.float64, zeros=False)
    capsule = library.capsule
    _native.histogram(library, capsule(samples), capsule(counts), capsule(edges), lower, upper)
    return counts, edges


def histogram(
    a: Array, bins: int = 10, range: tuple[float, float] | None = None
) -> tuple[Array, Array]:
    """Counts the values of `a` in `bins` equal bins, as numpy.histogram does.

    Returns the int64 counts and the float64 edges. A value on an edge counts in the bin above it,
    but the last bin includes its upper edge. NaN and values outside `range` are ignored. Without
    `range`, the call waits for the GPU to find the least and the greatest value.

    Unlike NumPy, it takes no list of edges and no weights, and compares each value with the exact
    edges. A value that only rounding separates from an edge may so be counted on the other side.
    """
    library = library_of(a=a)
    return count_samples(library, a, bins, *bounds_for(a, range))
