"""bincount and histogram. Their operators check the sizes and bounds, which may be symbols here."""

from typing import Any

import torch
from torch import Tensor
from torch.types import Number

from contend import _count
from contend._arrays import library_of
from contend.torch._operators import NUMBERS, TORCH, Derivatives, from_numpy, operator
from contend.torch._scatter import rows_at, the_index


def fake_length(length: int | None) -> Any:
    return torch.library.get_ctx().new_dynamic_size() if length is None else length


def like_sums(weights: Tensor, x: Tensor, minlength: int, length: int | None, *_: object) -> Tensor:
    return weights.new_empty((fake_length(length), *weights.shape[1:]))


def sum_rows_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    return rows_at(grad, ctx.saved_tensors[0], "drop"), None, None, None, None


def sum_rows_jvp(ctx: Any, tangent: Tensor, *_: object) -> Tensor:
    return sum_rows.dispatch(tangent, *ctx.saved_tensors, *ctx.options)


@operator(like_sums, Derivatives(the_index, sum_rows_backward, sum_rows_jvp))
def sum_rows(
    weights: Tensor, x: Tensor, minlength: int, length: int | None, deterministic: bool | None
) -> Tensor:
    library = library_of(x=x, weights=weights)
    return _count.sum_rows(library, x, weights, minlength, length, deterministic)


@operator(lambda x, minlength, length: x.new_empty(fake_length(length), dtype=torch.int64))
def _bincount(x: Tensor, minlength: int, length: int | None) -> Tensor:
    return _count.count_keys(library_of(x=x), x, minlength, length)


def bincount(
    x: Tensor, weights: Tensor | None = None, minlength: int = 0, *, length: int | None = None
) -> Tensor:
    """See contend.bincount. A CUDA graph needs `length`."""
    if weights is None:
        return _bincount.call(x, minlength, length)
    return sum_rows.call(_count.as_summed(TORCH, weights), x, minlength, length, None)


def edge_type(a: Tensor, *bounds: object) -> torch.dtype:
    tensors = [each for each in bounds if isinstance(each, Tensor)]
    typed: list[type] = [_count.numpy_type("range", each.dtype).type for each in tensors]
    name, _ = _count.float_types(_count.numpy_type("a", a.dtype), *typed)
    return getattr(torch, name)


def like_histogram(a: Tensor, bins: int, *bounds: object) -> tuple[Tensor, Tensor]:
    return a.new_empty(bins, dtype=torch.int64), a.new_empty(bins + 1, dtype=edge_type(a, *bounds))


@operator(like_histogram)
def _histogram(a: Tensor, bins: int, lower: Number, upper: Number) -> tuple[Tensor, Tensor]:
    return _count.count_samples(TORCH, a, bins, (lower, upper))


@operator(like_histogram, waits=True)
def _histogram_waiting(
    a: Tensor,
    bins: int,
    lower: Number | None,
    lower_tensor: Tensor | None,
    upper: Number | None,
    upper_tensor: Tensor | None,
) -> tuple[Tensor, Tensor]:
    """For bounds that it must read from tensors. With no bounds, it reads them from `a`."""
    bounds = [each for each in (lower, lower_tensor, upper, upper_tensor) if each is not None]
    counts, edges = _count.count_samples(TORCH, a, bins, bounds or None)
    # The type must not depend on the values. NumPy's does, if narrow integer bounds are equal.
    return counts, edges.to(edge_type(a, *bounds))


def number_or_tensor(bound: Any) -> tuple[Any, Tensor | None]:
    bound = from_numpy(bound)
    if isinstance(bound, Tensor):
        return None, bound.detach()
    return bound if isinstance(bound, NUMBERS) else _count.as_scalar(bound), None


def histogram(
    a: Tensor, bins: int = 10, range: tuple[float, float] | None = None
) -> tuple[Tensor, Tensor]:
    """See contend.histogram. A CUDA graph needs a `range` that is not on the GPU."""
    a = a.detach()
    if range is None:
        counts, edges = _histogram_waiting.call(a, bins, None, None, None, None)
        return counts, edges
    lower, upper = map(number_or_tensor, _count.pair_of(range))
    if lower[1] is None and upper[1] is None:
        counts, edges = _histogram.call(a, bins, lower[0], upper[0])
    else:
        counts, edges = _histogram_waiting.dispatch(a, bins, *lower, *upper)
    return counts, edges
