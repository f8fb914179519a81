"""index_add, scatter_min and scatter_max."""

from typing import Any, Literal

import numpy as np

from contend import _native
from contend._arrays import Array, Library, library_of

Mode = Literal["raise", "drop"]

# The module's `outside`: what an index outside the output does.
IS_IGNORED, FAILS, FAILS_UNLESS_FROM_END = range(3)


def outside_for(library: Library, mode: str) -> int:
    if mode == "raise":
        return FAILS_UNLESS_FROM_END if library.counts_from_end else FAILS
    if mode == "drop":
        return IS_IGNORED
    raise ValueError(f'mode must be "raise" or "drop", not {mode!r}')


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
    return library.contiguous(input), None


def real_number(alpha: Any) -> float:
    """A Python number, which cannot change the type of an array that it multiplies."""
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


def apply_alpha(library: Library, source: Any, alpha: Any) -> tuple[Any, float]:
    """Returns the rows to add, and a factor for their sums."""
    alpha = real_number(alpha)
    if source.itemsize < 4:  # a product in 16 bits would be rounded, perhaps to zero
        return source, float(alpha)
    if source.dtype in (library.module.int32, library.module.int64):
        alpha = whole_number(library, alpha, 8 * source.itemsize)
    return library.scaled(source, alpha), 1.0


def add_rows(
    library: Library,
    input: Any,
    index: Any,
    source: Any,
    alpha: Any,
    mode: str,
    deterministic: bool | None,
    in_place: bool,
    names: tuple[str, str] = ("index", "source"),
) -> Any:
    is_one = isinstance(alpha, (int, float)) and alpha == 1
    rows, scale = (source, 1.0) if is_one else apply_alpha(library, source, alpha)
    output, start = (input, None) if in_place else new_output(library, input)
    if not (library.is_contiguous(rows) or library.has_whole_rows(rows)):
        rows = library.contiguous(rows)
    capsule = library.capsule
    _native.index_add(
        library,
        "out" if in_place else "input",
        capsule(output),
        names[0],
        capsule(library.contiguous(index)),
        names[1],
        capsule(rows),
        library.wants_determinism() if deterministic is None else bool(deterministic),
        start,
        outside_for(library, mode),
        scale,
    )
    return library.changed(output) if in_place else output


def index_add(
    input: Array,
    dim: int,
    index: Array,
    source: Array,
    *,
    alpha: float = 1,
    out: Array | None = None,
    mode: Mode = "raise",
    deterministic: bool | None = None,
) -> Array:
    """Returns `input` with alpha * source[i] added to row index[i], as torch.index_add does.

    It takes only `dim=0`. `out=input` updates in place.

    An index outside the output fails an assertion on the device, so the error appears at a later
    call. On CuPy's arrays, a negative index counts from the end. `mode="drop"` ignores every
    index outside [0, len(input)), such as the padding -100.

    16-bit floats are summed and scaled in float32, and rounded once. Subnormal float32 values may
    be flushed to zero. With `deterministic`, the result has the same bits on every run on one GPU
    model. For PyTorch's tensors, that defaults to torch.are_deterministic_algorithms_enabled().
    """
    library = library_of(input=input, index=index, source=source)
    require_first_dimension(input, dim)
    in_place = is_in_place(input, out)
    result: Array = add_rows(library, input, index, source, alpha, mode, deterministic, in_place)
    return result


def keep_extreme(
    library: Library, input: Any, index: Any, src: Any, mode: str, greatest: bool, in_place: bool
) -> Any:
    output, start = (input, None) if in_place else new_output(library, input)
    capsule = library.capsule
    _native.scatter_extreme(
        library,
        "out" if in_place else "input",
        capsule(output),
        capsule(library.contiguous(index)),
        capsule(library.contiguous(src)),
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
