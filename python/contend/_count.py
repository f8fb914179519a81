"""bincount and histogram."""

import math
import operator
from functools import cache
from typing import Any

import numpy as np

from contend import _native
from contend._arrays import Array, Library, library_of, type_name
from contend._scatter import add_rows

MOST_BINS = 2**31

INTEGER_TYPES = {f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)} | {"bool"}
FLOAT_TYPES = {"float16", "bfloat16", "float32", "float64"}
COUNTED_AS = {"bool": "uint8", "bfloat16": "float32"}


def checked_size(name: str, size: int, least: int) -> int:
    try:
        size = operator.index(size)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(size).__name__}") from None
    if not least <= size <= MOST_BINS:
        raise ValueError(f"{name} must be from {least} to 2^31, but is {size}")
    return size


@cache
def numpy_type(argument: str, dtype: object) -> np.dtype[Any]:
    """NumPy's type for the values of a library's `dtype`."""
    name = type_name(dtype)
    if name not in INTEGER_TYPES | FLOAT_TYPES:
        raise TypeError(f"{argument} must hold integers, or floats of 16 to 64 bits, not {dtype}")
    return np.dtype(COUNTED_AS.get(name, name))


def as_numbers(library: Library, array: Any) -> Any:
    """A contiguous array, with booleans as 0 and 1."""
    array = library.contiguous(array)
    return array.view(library.module.uint8) if array.dtype == library.boolean else array


def length_for(library: Library, keys: Any, minlength: int, length: int | None) -> int:
    """Waits for the GPU if no length is given."""
    minlength = checked_size("minlength", minlength, 0)
    if length is not None:
        if (length := checked_size("length", length, 0)) < minlength:
            raise ValueError(f"minlength is {minlength}, which is more than length")
        return length
    if type_name(keys.dtype) not in INTEGER_TYPES:
        raise TypeError(f"x must hold integers, not {keys.dtype}")
    if 0 in keys.shape:
        return minlength
    least, greatest = library.extremes(keys)
    if least < 0:
        raise ValueError("x has a negative key. With `length`, such keys are ignored.")
    return max(minlength, checked_size("the greatest key of x plus one", int(greatest) + 1, 1))


def count_keys(library: Library, x: Any, minlength: int, length: int | None) -> Any:
    keys = as_numbers(library, x)
    length = length_for(library, keys, minlength, length)
    counts = library.new(x, length, library.module.int64, zeros=False)
    _native.bincount(library, library.capsule(keys), library.capsule(counts))
    return counts


def as_summed(library: Library, weights: Any) -> Any:
    """The weights, in the type that the library's own bincount returns."""
    module = library.module
    if "complex" in str(weights.dtype):
        raise TypeError(f"weights must be real, not {weights.dtype}")
    if weights.ndim != 1:
        raise ValueError(f"weights must have one dimension, but has {weights.ndim}")
    narrow = library.keeps_float32_weights and weights.dtype == module.float32
    return library.contiguous(weights, module.float32 if narrow else module.float64)


def sum_rows(
    library: Library,
    x: Any,
    weights: Any,
    minlength: int,
    length: int | None,
    deterministic: bool | None = None,
) -> Any:
    """bincount, where each weight may be a row."""
    if x.itemsize < 4 and type_name(x.dtype) in INTEGER_TYPES:
        x = library.contiguous(x, library.module.int32)
    length = length_for(library, x, minlength, length)
    sums = library.new(x, (length, *weights.shape[1:]), weights.dtype, zeros=True)
    return add_rows(
        library, sums, x, weights, 1, "drop", deterministic, in_place=True, names=("x", "weights")
    )


def bincount(
    x: Array, weights: Array | None = None, minlength: int = 0, *, length: int | None = None
) -> Array:
    """Counts each integer in the one-dimensional `x`, as numpy.bincount does.

    With `length`, the result has that many bins, keys outside [0, length) are ignored, and the
    call does not wait for the GPU. Without it, the call waits to find the greatest key, and a
    negative key is an error.

    Counts are int64. With `weights` it sums those instead, in float64. PyTorch's float32 weights
    give float32 sums, as in torch.bincount.
    """
    result: Array
    if weights is None:
        result = count_keys(library_of(x=x), x, minlength, length)
    else:
        library = library_of(x=x, weights=weights)
        result = sum_rows(library, x, as_summed(library, weights), minlength, length)
    return result


@cache
def float_types(samples: np.dtype[Any], *bounds: type) -> tuple[str, int]:
    """The name of the edges' type, and the bits of the floats in which NumPy computes them.

    As in NumPy 2, the type of a NumPy scalar counts, and that of a Python number does not.
    """

    def as_float(*types: np.dtype[Any]) -> np.dtype[Any]:
        common = np.result_type(*types) if types else np.dtype("float64")
        return common if common.kind == "f" else np.dtype("float64")

    typed = [np.dtype(kind) for kind in bounds if issubclass(kind, np.generic)]
    return as_float(samples, *typed).name, 8 * as_float(*typed).itemsize


def half_for(bound: object) -> Any:
    """In the bound's own float type, which NumPy 1 would otherwise widen."""
    return type(bound)(0.5) if isinstance(bound, np.floating) else 0.5


def bin_rule(samples: np.dtype[Any], lower: Any, upper: Any) -> tuple[float, float, str, int]:
    """What numpy.histogram decides from the samples' type and the bounds.

    The bounds are Python numbers or NumPy scalars. With no `range`, they are scalars of the
    samples' type. Returns the bounds as Python numbers, followed by their `float_types`.
    """
    if not (math.isfinite(lower) and math.isfinite(upper) and lower <= upper):
        raise ValueError(f"range must be finite, and ascend, but is ({lower}, {upper})")
    if lower == upper:
        lower, upper = lower - half_for(lower), upper + half_for(upper)
    kinds: tuple[type, type] = type(lower), type(upper)
    edge_type, arithmetic_bits = float_types(samples, *kinds)
    lower = lower.item() if isinstance(lower, np.generic) else lower
    upper = upper.item() if isinstance(upper, np.generic) else upper
    return lower, upper, edge_type, arithmetic_bits


def pair_of(range: Any) -> tuple[Any, Any]:
    try:
        lower, upper = range
    except (TypeError, ValueError):
        raise TypeError(f"range must be a pair of numbers, not {range!r}") from None
    return lower, upper


def as_scalar(bound: Any) -> Any:
    """A Python number stays one. An array of one value becomes a NumPy scalar of its type."""
    if isinstance(bound, (int, float)):
        return bound
    if getattr(bound, "ndim", None) != 0:
        raise TypeError(f"range must be a pair of numbers, but holds {bound!r}")
    return numpy_type("range", bound.dtype).type(bound.item())


def bounds_of(library: Library, samples: Any, dtype: np.dtype[Any]) -> tuple[Any, Any]:
    """Waits for the GPU."""
    if 0 in samples.shape:
        return 0, 1
    least, greatest = library.extremes(samples)
    if not (math.isfinite(least) and math.isfinite(greatest)):
        raise ValueError("a holds NaN or infinity. With `range`, such values are ignored.")
    return dtype.type(least), dtype.type(greatest)


def bin_samples(
    library: Library, a: Any, bins: int, range: Any, finds_bins: bool
) -> tuple[Any, Any]:
    """Returns the counts, or if it `finds_bins` each sample's bin, and the edges."""
    bins = checked_size("bins", bins, 1)
    dtype = numpy_type("a", a.dtype)
    samples = as_numbers(library, a)
    if samples.ndim != 1:
        samples = samples.reshape(-1)
    bounds = bounds_of(library, samples, dtype) if range is None else map(as_scalar, pair_of(range))
    lower, upper, edge_type, bits = bin_rule(dtype, *bounds)
    module, capsule = library.module, library.capsule
    if finds_bins:
        fill, result = _native.find_bins, library.new(a, len(samples), module.int32, zeros=False)
    else:
        fill, result = _native.histogram, library.new(a, bins, module.int64, zeros=False)
    edges = library.new(a, bins + 1, getattr(module, edge_type), zeros=False)
    fill(library, capsule(samples), capsule(result), capsule(edges), lower, upper, bits)
    return result, edges


def weights_of_samples(library: Library, a: Any, weights: Any) -> Any:
    """In one dimension, and in a type that the kernels add."""
    if weights.shape != a.shape:
        shapes = f"{tuple(weights.shape)}, but a has {tuple(a.shape)}"
        raise ValueError(f"weights has the shape {shapes}")
    name = type_name(weights.dtype)
    if name not in INTEGER_TYPES | FLOAT_TYPES:
        raise TypeError(f"weights must be real, with 64 bits at most, not {weights.dtype}")
    summed_as = weights.dtype if name in FLOAT_TYPES else library.module.int64
    return library.contiguous(weights, summed_as).reshape(-1)


def sum_by_bin(library: Library, a: Any, weights: Any, bins: int, range: Any) -> tuple[Any, Any]:
    summed = weights_of_samples(library, a, weights)
    keys, edges = bin_samples(library, a, bins, range, True)
    return library.contiguous(sum_rows(library, keys, summed, 0, bins), weights.dtype), edges


def histogram(
    a: Array,
    bins: int = 10,
    range: tuple[float, float] | None = None,
    *,
    weights: Array | None = None,
) -> tuple[Array, Array]:
    """Counts the values of `a` in `bins` equal bins. It takes no list of edges.

    Returns the int64 counts and the edges of numpy.histogram, with bfloat16 taken as float32. A
    value on an edge counts in the bin above it, but the last bin includes its upper edge. NaN and
    values outside `range` are ignored. Without `range`, the call waits for the GPU to find the
    least and the greatest value, which must be finite.

    With `weights`, which has the shape of `a`, it returns their sums in their own type.
    """
    if weights is None:
        return bin_samples(library_of(a=a), a, bins, range, False)
    return sum_by_bin(library_of(a=a, weights=weights), a, weights, bins, range)
