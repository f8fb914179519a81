"""index_add, scatter_min and scatter_max."""

from typing import Any

from contend import _native
from contend._arrays import Array, Library, library_of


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


def add_rows(
    library: Library,
    input: Any,
    index: Any,
    rows: Any,
    deterministic: bool | None,
    in_place: bool,
    names: tuple[str, str] = ("index", "source"),
) -> Any:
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
        library.wants_determinism() if deterministic is None else deterministic,
        start,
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
    deterministic: bool | None = None,
) -> Array:
    """Returns `input` with alpha * source[i] added to row index[i], as torch.index_add does.

    `out=input` updates in place. 16-bit floats are summed in float32, and rounded once. With
    `deterministic`, the result has the same bits on every run on one GPU model. For PyTorch's
    tensors, that defaults to torch.are_deterministic_algorithms_enabled().

    Unlike PyTorch, it takes only `dim=0`, and ignores an index outside [0, len(input)), such as
    the padding -100. Subnormal float32 values may be flushed to zero.
    """
    library = library_of(input=input, index=index, source=source)
    require_first_dimension(input, dim)
    in_place = is_in_place(input, out)
    rows = source if alpha == 1 else library.scaled(source, alpha)
    result: Array = add_rows(library, input, index, rows, deterministic, in_place)
    return result


def keep_extreme(
    library: Library, input: Any, index: Any, src: Any, greatest: bool, in_place: bool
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
    )
    return library.changed(output) if in_place else output


def scatter_extreme(input: Any, dim: int, index: Any, src: Any, out: Any, *, greatest: bool) -> Any:
    library = library_of(input=input, index=index, src=src)
    require_first_dimension(input, dim)
    return keep_extreme(library, input, index, src, greatest, is_in_place(input, out))


def scatter_min(
    input: Array, dim: int, index: Array, src: Array, *, out: Array | None = None
) -> Array:
    """Returns `input` with each input[index[i]] lowered to src[i], if that is less.

    It is torch.scatter_reduce with "amin", for one-dimensional arrays of which `index` and `src`
    have the same length. `out=input` updates in place. NaN wins, and -0 is less than 0. Unlike
    PyTorch, it ignores an index outside [0, len(input)).
    """
    result: Array = scatter_extreme(input, dim, index, src, out, greatest=False)
    return result


def scatter_max(
    input: Array, dim: int, index: Array, src: Array, *, out: Array | None = None
) -> Array:
    """The same as scatter_min, for the greatest value. NaN wins here too."""
    result: Array = scatter_extreme(input, dim, index, src, out, greatest=True)
    return result
