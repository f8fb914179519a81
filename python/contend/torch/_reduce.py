"""index_reduce, scatter_min and scatter_max, and their derivatives."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from contend._scatter import (
    Mode,
    Reduce,
    add_rows,
    keep_extreme,
    reduce_rows,
    reduction_for,
    require_first_dimension,
)
from contend.torch._add import add
from contend.torch._count import count_keys
from contend.torch._gradients import like_input, per_row, rows_at
from contend.torch._operators import TORCH, Derivatives, operator


def like_winners(input: Tensor, index: Tensor, src: Tensor, *_: object) -> tuple[Tensor, ...]:
    return (
        input.new_empty(input.shape, dtype=torch.bool),
        src.new_empty(src.shape, dtype=torch.bool),
        input.new_empty(input.shape, dtype=torch.int32),
    )


@operator(like_winners)
def _winners(
    input: Tensor, index: Tensor, src: Tensor, result: Tensor, mode: str
) -> tuple[Tensor, Tensor, Tensor]:
    """Which values of `input` and of `src` equal their cell's result, and how many do per cell.

    It is an operator so that torch.compile cannot fuse the comparisons with the code that made
    those values. Fused code skips the rounding to 16 bits, and would then find no winner.
    """
    input_won = (input == result).contiguous()
    src_won = (src == rows_at(result, index, mode)).contiguous()
    ties = add_rows(TORCH, input_won.int(), index, src_won.int(), 1, "drop", False, in_place=True)
    return input_won, src_won, ties


def items_per_row(index: Tensor, output: Tensor) -> Tensor:
    return per_row(count_keys.call(index, 0, output.shape[0]), output)


def winners(ctx: Any, include_self: bool) -> tuple[Any, ...]:
    """The index and the mode, followed by `_winners`. As in PyTorch, the values that tie for a
    cell share its derivative equally, and an excluded input that ties loses its share."""
    input, index, src, result = (each.detach() for each in ctx.saved_tensors)
    mode = ctx.options[0]
    input_won, src_won, ties = _winners.call(input, index, src, result, mode)
    if not include_self:
        input_won = input_won & (items_per_row(index, input) == 0)
    return index, mode, input_won, src_won, ties


def divided(values: Tensor, counts: Tensor) -> Tensor:
    """A 16-bit float may not hold the counts."""
    return (values / counts.to(torch.promote_types(values.dtype, torch.float32))).to(values.dtype)


def extreme_backward(
    ctx: Any, grad: Tensor, include_self: bool = True
) -> tuple[Tensor | None, ...]:
    index, mode, input_won, src_won, ties = winners(ctx, include_self)
    share = divided(grad, ties)
    for_src = src_won * rows_at(share, index, mode)
    return input_won * share, None, for_src, *(None for _ in ctx.options)


def extreme_jvp(ctx: Any, *tangents: Tensor, include_self: bool = True) -> Tensor:
    index, mode, input_won, src_won, ties = winners(ctx, include_self)
    # A private name. PyTorch turns forward mode off here, so a second derivative would be zero.
    with forward_ad._set_fwd_grad_enabled(True):
        of_input, of_src = input_won * tangents[0], src_won * tangents[2]
        return divided(add.call(of_input, index, of_src, 1, mode, None), ties)


def saved_of_extreme(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> tuple[Tensor, ...]:
    return *inputs[:3], output


@operator(like_input, Derivatives(saved_of_extreme, extreme_backward, extreme_jvp))
def _scatter_extreme(
    input: Tensor, index: Tensor, src: Tensor, mode: str, greatest: bool
) -> Tensor:
    return keep_extreme(TORCH, input, index, src, mode, greatest, in_place=False)


def scatter_min(
    input: Tensor, dim: int, index: Tensor, src: Tensor, *, mode: Mode = "raise"
) -> Tensor:
    """See contend.scatter_min."""
    require_first_dimension(input, dim)
    return _scatter_extreme.call(input, index, src, mode, False)


def scatter_max(
    input: Tensor, dim: int, index: Tensor, src: Tensor, *, mode: Mode = "raise"
) -> Tensor:
    """See contend.scatter_max."""
    require_first_dimension(input, dim)
    return _scatter_extreme.call(input, index, src, mode, True)


def saved_of_reduce(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> tuple[Tensor, ...]:
    return inputs[1:2] if ctx.options[1] == "mean" else saved_of_extreme(ctx, inputs, output)


def reduce_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    mode, reduce, include_self, _ = ctx.options
    if reduce != "mean":
        return extreme_backward(ctx, grad, include_self)
    index = ctx.saved_tensors[0]
    items = items_per_row(index, grad)
    share = divided(grad, items + 1 if include_self else items.clamp(min=1))
    for_input = for_source = None
    if ctx.needs_input_grad[0]:
        for_input = share if include_self else torch.where(items == 0, grad, 0)
    if ctx.needs_input_grad[2]:
        for_source = rows_at(share, index, mode)
    return for_input, None, for_source, None, None, None, None


def reduce_jvp(ctx: Any, *tangents: Tensor) -> Tensor:
    _, reduce, include_self, _ = ctx.options
    if reduce != "mean":
        return extreme_jvp(ctx, *tangents, include_self=include_self)
    return _index_reduce.call(tangents[0], *ctx.saved_tensors, tangents[2], *ctx.options)


@operator(like_input, Derivatives(saved_of_reduce, reduce_backward, reduce_jvp))
def _index_reduce(
    input: Tensor,
    index: Tensor,
    source: Tensor,
    mode: str,
    reduce: str,
    include_self: bool,
    deterministic: bool | None,
) -> Tensor:
    options = reduce, include_self, mode, deterministic
    return reduce_rows(TORCH, input, index, source, *options, in_place=False)


def index_reduce(
    input: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    reduce: Reduce,
    *,
    include_self: bool = True,
    mode: Mode = "raise",
    deterministic: bool | None = None,
) -> Tensor:
    """See contend.index_reduce. Its gradients are those of torch.index_reduce."""
    require_first_dimension(input, dim)
    reduction_for(reduce)
    return _index_reduce.call(input, index, source, mode, reduce, bool(include_self), deterministic)
