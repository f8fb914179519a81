"""index_add, scatter_min and scatter_max."""

from typing import Any

from contend import _native
from contend._arrays import Array, Library, library_of


def require_first_dimension(input: Any, dim: int) -> None:
    if dim != 0 and dim != -input.ndim:
        raise ValueError(f"dim must be 0, but is {dim}. Move that dimension to the front first.")


def output_for(input: Any, dim: int, out: Any, **others: object) -> tuple[Library, str, Any]:
    """The array to update, which starts as `input`, and its name in errors."""
    library = library_of(input=input, **others)
    require_first_dimension(input, dim)
    if out is None:
        return library, "input", library.copy(input)
    if out is not input:
        raise ValueError("out must be input itself, for an update in place, or None")
    return library, "out", out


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
    library, name, output = output_for(input, dim, out, index=index, source=source)
    rows = source if alpha == 1 else library.scaled(source, alpha)
    if not library.has_whole_rows(rows):
        rows = library.contiguous(rows)
    _native.index_add(
        library,
        name,
        library.capsule(output),
        "index",
        library.capsule(library.contiguous(index)),
        "source",
        library.capsule(rows),
        library.wants_determinism() if deterministic is None else deterministic,
    )
    result: Array = output if out is None else library.changed(output)
    return result


def scatter_extreme(input: Any, dim: int, index: Any, src: Any, out: Any, *, greatest: bool) -> Any:
    library, name, output = output_for(input, dim, out, index=index, src=src)
    _native.scatter_extreme(
        library,
        name,
        library.capsule(output),
        library.capsule(library.contiguous(index)),
        library.capsule(library.contiguous(src)),
        greatest,
    )
    return output if out is None else library.changed(output)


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
