"""bincount and histogram. Their operators check the sizes and bounds, which may be symbols here."""

from typing import Any

import torch
from torch import Tensor
from torch.types import Number

from contend import _count
from contend._arrays import library_of
from contend.torch._gradients import rows_at, the_index
from contend.torch._operators import NUMBERS, TORCH, Derivatives, from_numpy, operator


def fake_length(length: int | None) -> Any:
    return torch.library.get_ctx().new_dynamic_size() if length is None else length


def like_sums(weights: Tensor, x: Tensor, minlength: int, length: int | None, *_: object) -> Tensor:
    return weights.new_empty((fake_length(length), *weights.shape[1:]))


def sum_rows_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    return rows_at(grad, ctx.saved_tensors[0], "drop"), None, None, None, None


def sum_rows_jvp(ctx: Any, tangent: Tensor, *_: object) -> Tensor:
    return sum_rows.call(tangent, *ctx.saved_tensors, *ctx.options)


@operator(like_sums, Derivatives(the_index, sum_rows_backward, sum_rows_jvp))
def sum_rows(
    weights: Tensor, x: Tensor, minlength: int, length: int | None, deterministic: bool | None
) -> Tensor:
    library = library_of(x=x, weights=weights)
    return _count.sum_rows(library, x, weights, minlength, length, deterministic)


@operator(
    lambda x, minlength, length: x.new_empty(fake_length(length), dtype=torch.int64),
    name="bincount",
)
def count_keys(x: Tensor, minlength: int, length: int | None) -> Tensor:
    return _count.count_keys(library_of(x=x), x, minlength, length)


def bincount(
    x: Tensor, weights: Tensor | None = None, minlength: int = 0, *, length: int | None = None
) -> Tensor:
    """See contend.bincount. A CUDA graph needs `length`."""
    if weights is None:
        return count_keys.call(x, minlength, length)
    return sum_rows.call(_count.as_summed(TORCH, weights), x, minlength, length, None)


def edge_type(a: Tensor, *bounds: object) -> torch.dtype:
    tensors = [each for each in bounds if isinstance(each, Tensor)]
    typed: list[type] = [_count.numpy_type("range", each.dtype).type for each in tensors]
    name, _ = _count.float_types(_count.numpy_type("a", a.dtype), *typed)
    return getattr(torch, name)


def like_histogram(
    a: Tensor, bins: int, lower: object, upper: object, finds_bins: bool = False
) -> tuple[Tensor, Tensor]:
    edges = a.new_empty(bins + 1, dtype=edge_type(a, lower, upper))
    if finds_bins:
        return a.new_empty(a.numel(), dtype=torch.int32), edges
    return a.new_empty(bins, dtype=torch.int64), edges


@operator(like_histogram)
def _histogram(
    a: Tensor, bins: int, lower: Number, upper: Number, finds_bins: bool = False
) -> tuple[Tensor, Tensor]:
    return _count.bin_samples(TORCH, a, bins, (lower, upper), finds_bins)


def like_waiting(
    a: Tensor,
    bins: int,
    lower: object,
    lower_tensor: Tensor | None,
    upper: object,
    upper_tensor: Tensor | None,
    finds_bins: bool = False,
) -> tuple[Tensor, Tensor]:
    return like_histogram(a, bins, lower_tensor, upper_tensor, finds_bins)


@operator(like_waiting, waits=True)
def _histogram_waiting(
    a: Tensor,
    bins: int,
    lower: Number | None,
    lower_tensor: Tensor | None,
    upper: Number | None,
    upper_tensor: Tensor | None,
    finds_bins: bool = False,
) -> tuple[Tensor, Tensor]:
    """For bounds that it must read from tensors. With no bounds, it reads them from `a`."""
    bounds = [each for each in (lower, lower_tensor, upper, upper_tensor) if each is not None]
    result, edges = _count.bin_samples(TORCH, a, bins, bounds or None, finds_bins)
    # The type must not depend on the values. NumPy's does, if narrow integer bounds are equal.
    return result, edges.to(edge_type(a, *bounds))


def number_or_tensor(bound: Any) -> tuple[Any, Tensor | None]:
    bound = from_numpy(bound)
    if isinstance(bound, Tensor):
        return None, bound.detach()
    return bound if isinstance(bound, NUMBERS) else _count.as_scalar(bound), None


def bin_samples(a: Tensor, bins: int, range: Any, finds_bins: bool) -> Any:
    if range is None:
        return _histogram_waiting.call(a, bins, None, None, None, None, finds_bins)
    lower, upper = map(number_or_tensor, _count.pair_of(range))
    if lower[1] is None and upper[1] is None:
        return _histogram.call(a, bins, lower[0], upper[0], finds_bins)
    return _histogram_waiting.dispatch(a, bins, *lower, *upper, finds_bins)


def histogram(
    a: Tensor,
    bins: int = 10,
    range: tuple[float, float] | None = None,
    *,
    weights: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """See contend.histogram. `weights` has a gradient, and `a` has none.

    A CUDA graph needs a `range` that is not on the GPU.
    """
    if weights is None:
        counts, edges = bin_samples(a.detach(), bins, range, False)
        return counts, edges
    summed = _count.weights_of_samples(TORCH, a, weights)
    keys, edges = bin_samples(a.detach(), bins, range, True)
    return sum_rows.call(summed, keys, 0, bins, None).to(weights.dtype), edges
