"""index_add, index_reduce, scatter_min and scatter_max."""

from typing import Any, Literal

import numpy as np

from contend import _native
from contend._arrays import Array, Library, library_of

Mode = Literal["raise", "drop"]
Reduce = Literal["mean", "amin", "amax"]

# The module's `outside`: what an index outside the output does.
IS_IGNORED, FAILS, FAILS_UNLESS_FROM_END = range(3)
REDUCTIONS = {"mean": 1, "amin": 2, "amax": 3}  # the module's `reduction`


def outside_for(library: Library, mode: str) -> int:
    if mode == "raise":
        return FAILS_UNLESS_FROM_END if library.counts_from_end else FAILS
    if mode == "drop":
        return IS_IGNORED
    raise ValueError(f'mode must be "raise" or "drop", not {mode!r}')


def reduction_for(reduce: str) -> int:
    if not isinstance(reduce, str) or reduce not in REDUCTIONS:
        raise ValueError(f'reduce must be "mean", "amin" or "amax", not {reduce!r}')
    return REDUCTIONS[reduce]


def require_first_dimension(input: Any, dim: int) -> None:
    if dim != 0 and dim != -input.ndim:
        raise ValueError(f"dim must be 0, but is {dim}. Move that dimension to the front first.")


def is_in_place(input: Any, out: Any) -> bool:
    if out is not None and out is not input:
        raise ValueError("out must be input itself, for an update in place, or None")
    return out is input


def new_output(library: Library, input: Any) -> tuple[Any, object]:
    """An array for the result, and what the module must copy into it to make it equal `input`."""
    if library.is_contiguous(input):
        return library.empty_like(input), library.capsule(input)
    if library.repeats_a_row(input):
        output = library.new(input, input.shape, input.dtype, zeros=False)
        return output, library.capsule(library.contiguous(input[:1]))
    return library.contiguous(input), None


def rows_capsule(library: Library, rows: Any) -> object:
    is_usable = library.is_contiguous(rows) or library.has_whole_rows(rows)
    return library.capsule(rows if is_usable else library.contiguous(rows))


def list_capsule(library: Library, items: Any) -> object:
    return library.capsule(items if library.is_contiguous(items) else library.contiguous(items))


def real_number(alpha: Any) -> float:
    """As a Python number."""
    if getattr(alpha, "requires_grad", False):
        raise TypeError("alpha cannot have a gradient. Multiply source by it instead.")
    number = alpha.item() if getattr(alpha, "ndim", None) == 0 else alpha
    if isinstance(number, np.longdouble):  # the one type that `item` leaves as it is
        return float(number)
    if isinstance(number, complex) and number.imag == 0:
        return number.real
    if not isinstance(number, (int, float)):
        raise TypeError(f"alpha must be one real number, not {alpha!r}")
    return number


def whole_number(library: Library, alpha: float, bits: int) -> int:
    if not -(1 << bits - 1) <= alpha < 1 << bits - 1:
        raise ValueError(f"alpha is {alpha}, which does not fit the type of source, int{bits}")
    if alpha != int(alpha) and not library.truncates_alpha:
        raise ValueError(f"alpha must be whole, since source holds integers, but is {alpha}")
    return int(alpha)


def factor_for(library: Library, source: Any, alpha: Any) -> float:
    alpha = real_number(alpha)
    if source.dtype in (library.module.int32, library.module.int64):
        return whole_number(library, alpha, 8 * source.itemsize)
    return float(alpha)


def add_rows(
    library: Library,
    input: Any,
    index: Any,
    source: Any,
    alpha: Any,
    mode: str,
    deterministic: bool | None,
    in_place: bool,
    source_index: Any = None,
    weights: Any = None,
    names: tuple[str, str] = ("index", "source"),
) -> Any:
    factor = 1 if type(alpha) is int and alpha == 1 else factor_for(library, source, alpha)
    output, start = (input, None) if in_place else new_output(library, input)
    _native.index_add(
        library,
        "out" if in_place else "input",
        library.capsule(output),
        names[0],
        list_capsule(library, index),
        names[1],
        rows_capsule(library, source),
        library.wants_determinism() if deterministic is None else bool(deterministic),
        start,
        outside_for(library, mode),
        factor,
        None if source_index is None else list_capsule(library, source_index),
        None if weights is None else list_capsule(library, weights),
    )
    return library.changed(output) if in_place else output


def index_add(
    input: Array,
    dim: int,
    index: Array,
    source: Array,
    *,
    source_index: Array | None = None,
    weights: Array | None = None,
    alpha: float = 1,
    out: Array | None = None,
    mode: Mode = "raise",
    deterministic: bool | None = None,
) -> Array:
    """Returns `input` with alpha * source[i] added to row index[i], as torch.index_add does.

    It takes only `dim=0`. `out=input` updates in place. Otherwise `input` is copied, which is
    quickest if it is one row expanded to many, such as a bias or a zero.

    With `source_index` and `weights`, which are as long as `index`, it adds
    alpha * weights[i] * source[source_index[i]], and never stores those rows. Either may be left
    out. `weights` has the type of `source`, or float32 if that is a 16-bit float.

    An index outside the output, or a source_index outside `source`, fails an assertion on the
    device, so the error appears at a later call. On CuPy's arrays, a negative one counts from the
    end. `mode="drop"` ignores each item where one is negative or too large, as with padding.

    16-bit floats are scaled and summed in float32, and rounded once. Subnormal float32 values may
    be flushed to zero. With `deterministic`, the result has the same bits on every run on one GPU
    model. For PyTorch's tensors, that defaults to torch.are_deterministic_algorithms_enabled().
    """
    arrays = {"input": input, "index": index, "source": source}
    if source_index is not None:
        arrays["source_index"] = source_index
    if weights is not None:
        arrays["weights"] = weights
    library = library_of(**arrays)
    require_first_dimension(input, dim)
    in_place = is_in_place(input, out)
    result: Array = add_rows(
        library, input, index, source, alpha, mode, deterministic, in_place, source_index, weights
    )
    return result


def reduce_rows(
    library: Library,
    input: Any,
    index: Any,
    source: Any,
    reduce: str,
    include_self: bool,
    mode: str,
    deterministic: bool | None,
    in_place: bool,
) -> Any:
    output, start = (input, None) if in_place else new_output(library, input)
    _native.index_reduce(
        library,
        "out" if in_place else "input",
        library.capsule(output),
        list_capsule(library, index),
        rows_capsule(library, source),
        reduction_for(reduce),
        bool(include_self),
        library.wants_determinism() if deterministic is None else bool(deterministic),
        start,
        outside_for(library, mode),
    )
    return library.changed(output) if in_place else output


def index_reduce(
    input: Array,
    dim: int,
    index: Array,
    source: Array,
    reduce: Reduce,
    *,
    include_self: bool = True,
    out: Array | None = None,
    mode: Mode = "raise",
    deterministic: bool | None = None,
) -> Array:
    """Returns `input` with each row replaced by the "mean", "amin" or "amax" of the rows of
    `source` whose index names it, as torch.index_reduce does.

    With `include_self`, the row of `input` is one of those. A row that no index names stays as it
    is. A mean of integers is rounded down, and one of 16-bit floats is rounded once. In a minimum
    or maximum NaN wins, and -0 is less than 0. The other arguments are as in index_add.
    """
    library = library_of(input=input, index=index, source=source)
    require_first_dimension(input, dim)
    options = reduce, include_self, mode, deterministic
    result: Array = reduce_rows(library, input, index, source, *options, is_in_place(input, out))
    return result


def keep_extreme(
    library: Library, input: Any, index: Any, src: Any, mode: str, greatest: bool, in_place: bool
) -> Any:
    output, start = (input, None) if in_place else new_output(library, input)
    _native.scatter_extreme(
        library,
        "out" if in_place else "input",
        library.capsule(output),
        list_capsule(library, index),
        list_capsule(library, src),
        greatest,
        start,
        outside_for(library, mode),
    )
    return library.changed(output) if in_place else output


def scatter_extreme(
    input: Any, dim: int, index: Any, src: Any, out: Any, mode: Mode, *, greatest: bool
) -> Any:
    library = library_of(input=input, index=index, src=src)
    require_first_dimension(input, dim)
    return keep_extreme(library, input, index, src, mode, greatest, is_in_place(input, out))


def scatter_min(
    input: Array,
    dim: int,
    index: Array,
    src: Array,
    *,
    out: Array | None = None,
    mode: Mode = "raise",
) -> Array:
    """Returns `input` with each input[index[i]] lowered to src[i], if that is less.

    It is torch.scatter_reduce with "amin", for one-dimensional arrays of which `index` and `src`
    have the same length. NaN wins, and -0 is less than 0. `out` and `mode` are as in index_add.
    """
    result: Array = scatter_extreme(input, dim, index, src, out, mode, greatest=False)
    return result


def scatter_max(
    input: Array,
    dim: int,
    index: Array,
    src: Array,
    *,
    out: Array | None = None,
    mode: Mode = "raise",
) -> Array:
    """The same as scatter_min, for the greatest value. NaN wins here too."""
    result: Array = scatter_extreme(input, dim, index, src, out, mode, greatest=True)
    return result
