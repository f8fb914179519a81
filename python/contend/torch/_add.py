"""index_add and its derivatives."""

from typing import Any

import torch
from torch import Tensor
from torch.compiler import is_compiling
from torch.fx.experimental.symbolic_shapes import statically_known_true
from torch.types import Number

from contend._arrays import library_of
from contend._scatter import Mode, add_rows, real_number, require_first_dimension
from contend.torch._gradients import is_within, like_input, per_row, rows_at, the_index
from contend.torch._operators import IS_RECENT, NUMBERS, TORCH, Derivatives, from_numpy, operator


def times(values: Tensor, alpha: Any) -> Tensor:
    is_one = statically_known_true(alpha == 1) if type(alpha) is not int else alpha == 1
    return values if is_one else values * alpha


def add_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    alpha, mode, _ = ctx.options
    for_source = None
    if ctx.needs_input_grad[2]:
        for_source = times(rows_at(grad, ctx.saved_tensors[0], mode), alpha)
    return grad, None, for_source, None, None, None


def add_jvp(ctx: Any, *tangents: Tensor) -> Tensor:
    return add.call(tangents[0], *ctx.saved_tensors, tangents[2], *ctx.options)


@operator(like_input, Derivatives(the_index, add_backward, add_jvp), name="index_add")
def add(
    input: Tensor,
    index: Tensor,
    source: Tensor,
    alpha: Number,
    mode: str,
    deterministic: bool | None,
) -> Tensor:
    return add_rows(TORCH, input, index, source, alpha, mode, deterministic, False)


def like_sums(
    input: Tensor | None,
    index: Tensor,
    source: Tensor,
    source_index: Tensor | None,
    weights: Tensor | None,
    rows: int,
    *_: object,
) -> Tensor:
    return source.new_empty((rows, *source.shape[1:])) if input is None else like_input(input)


def saved_of_gather(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> tuple[Tensor | None, ...]:
    _, index, source, source_index, weights = inputs[:5]
    ctx.source_rows = source.shape[0]
    # Only the derivative by the weights reads `source`, which is often large.
    is_read = weights is not None and (weights.requires_grad or hasattr(ctx, "is_for_both_modes"))
    return index, source if is_read else None, source_index, weights


def gather_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    index, source, source_index, weights = ctx.saved_tensors
    _, alpha, mode, deterministic = ctx.options

    def if_kept(values: Tensor) -> Tensor:
        """Multiplying by the zeros of a dropped item is not enough: padding may hold NaN."""
        if mode == "raise":
            return values
        kept = is_within(index, grad.shape[0])
        if source_index is not None:
            kept = kept & is_within(source_index, ctx.source_rows)
        return torch.where(per_row(kept, values), values, 0)

    for_source = for_weights = None
    if ctx.needs_input_grad[2] and source_index is not None:
        swapped = source_index, grad, index, weights, ctx.source_rows
        for_source = gather_add.call(None, *swapped, alpha, mode, deterministic)
    elif ctx.needs_input_grad[2]:
        factors = per_row(if_kept(times(weights, alpha)), grad)
        for_source = (rows_at(grad, index, mode) * factors).to(grad.dtype)
    if ctx.needs_input_grad[4]:
        rows = source if source_index is None else rows_at(source, source_index, mode)
        products = rows_at(grad, index, mode).to(weights.dtype) * rows
        sums = products.sum(tuple(range(1, rows.ndim))) if rows.ndim > 1 else products
        for_weights = if_kept(times(sums, alpha))
    for_input = grad if ctx.needs_input_grad[0] else None
    return for_input, None, for_source, None, for_weights, None, None, None, None


def gather_jvp(ctx: Any, *tangents: Tensor) -> Tensor:
    index, source, source_index, weights = ctx.saved_tensors
    sums = gather_add.call(tangents[0], index, tangents[2], source_index, weights, *ctx.options)
    if weights is None:
        return sums
    return gather_add.call(sums, index, source, source_index, tangents[4], *ctx.options)


@operator(like_sums, Derivatives(saved_of_gather, gather_backward, gather_jvp))
def gather_add(
    input: Tensor | None,
    index: Tensor,
    source: Tensor,
    source_index: Tensor | None,
    weights: Tensor | None,
    rows: int,
    alpha: Number,
    mode: str,
    deterministic: bool | None,
) -> Tensor:
    """With `source_index`, `weights` or both. No `input` stands for `rows` rows of zeros."""
    is_new = input is None
    output = source.new_zeros((rows, *source.shape[1:])) if is_new else input
    return add_rows(
        TORCH, output, index, source, alpha, mode, deterministic, is_new, source_index, weights
    )


def is_symbol(number: float) -> bool:
    """Whether torch.compile has left its value open."""
    is_known = statically_known_true
    return IS_RECENT and not (is_known(number == 1) or is_known(number != 1))


def index_add(
    input: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    *,
    source_index: Tensor | None = None,
    weights: Tensor | None = None,
    alpha: float = 1,
    mode: Mode = "raise",
    deterministic: bool | None = None,
) -> Tensor:
    """See contend.index_add. `input`, `source` and `weights` have gradients.

    An item that is dropped adds nothing to them. The gradient of `weights` gathers all rows.
    """
    require_first_dimension(input, dim)
    if not isinstance(alpha, NUMBERS):
        alpha = real_number(from_numpy(alpha) if is_compiling() else alpha)
    if is_compiling() and is_symbol(alpha) and input.is_floating_point():
        # As an operator's argument, each new value of a float would be compiled anew.
        wide = torch.promote_types(input.dtype, torch.float32)
        alphas = torch.ones_like(index, dtype=wide) * alpha
        weights, alpha = alphas if weights is None else alphas * weights, 1
    if source_index is None and weights is None:
        return add.call(input, index, source, alpha, mode, deterministic)
    if input is None or index is None or source is None:  # the operator would take no `input`
        library_of(input=input, index=index, source=source)
    return gather_add.call(
        input, index, source, source_index, weights, 0, alpha, mode, deterministic
    )
