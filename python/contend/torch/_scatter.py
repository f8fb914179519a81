"""index_add, scatter_min and scatter_max, and their derivatives."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.compiler import is_compiling
from torch.fx.experimental.symbolic_shapes import statically_known_true
from torch.types import Number

from contend._scatter import Mode, add_rows, keep_extreme, real_number, require_first_dimension
from contend.torch._operators import IS_RECENT, NUMBERS, TORCH, Derivatives, from_numpy, operator


def rows_at(table: Tensor, index: Tensor, mode: str) -> Tensor:
    """table[index]. In the mode "drop", an index that is out of range gives zeros."""
    if mode == "raise":
        return table.index_select(0, index if index.dtype == torch.int32 else index.long())
    index = index.long()
    valid = (index >= 0) & (index < table.shape[0])
    # It masks the rows or copies the table, whichever is smaller. Only the copy suits any sizes.
    if statically_known_true(table.shape[0] > index.shape[0]):
        rows = table.index_select(0, torch.where(valid, index, 0))
        return torch.where(valid.reshape((-1,) + (1,) * (table.ndim - 1)), rows, 0)
    padded = torch.cat([table, table.new_zeros((1, *table.shape[1:]))])
    return padded.index_select(0, torch.where(valid, index, table.shape[0]))


def like_input(input: Tensor, *_: object) -> Tensor:
    return input.new_empty(input.shape)


def the_index(inputs: tuple[Any, ...], output: Tensor) -> tuple[Tensor, ...]:
    return inputs[1:2]


def index_add_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    alpha, mode, _ = ctx.options
    for_source = None
    if ctx.needs_input_grad[2]:
        rows = rows_at(grad, ctx.saved_tensors[0], mode)
        for_source = rows if statically_known_true(alpha == 1) else rows * alpha
    return grad, None, for_source, None, None, None


def index_add_jvp(ctx: Any, *tangents: Tensor) -> Tensor:
    return _index_add.dispatch(tangents[0], *ctx.saved_tensors, tangents[2], *ctx.options)


@operator(like_input, Derivatives(the_index, index_add_backward, index_add_jvp))
def _index_add(
    input: Tensor,
    index: Tensor,
    source: Tensor,
    alpha: Number,
    mode: str,
    deterministic: bool | None,
) -> Tensor:
    return add_rows(TORCH, input, index, source, alpha, mode, deterministic, in_place=False)


def is_symbol(number: float) -> bool:
    """Whether torch.compile has left its value open."""
    if not (IS_RECENT and is_compiling()):
        return False
    return not (statically_known_true(number == 1) or statically_known_true(number != 1))


def index_add(
    input: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    *,
    alpha: float = 1,
    mode: Mode = "raise",
    deterministic: bool | None = None,
) -> Tensor:
    """See contend.index_add. A row that is dropped gets a gradient of zero."""
    require_first_dimension(input, dim)
    if not isinstance(alpha, NUMBERS):
        alpha = real_number(from_numpy(alpha) if is_compiling() else alpha)
    if is_symbol(alpha) and input.is_floating_point() and source.dtype == input.dtype:
        # As an operator's argument, each new value of a float would be compiled anew.
        wide = torch.promote_types(input.dtype, torch.float32)
        rows = source.to(wide) * alpha
        return _index_add.call(input.to(wide), index, rows, 1, mode, deterministic).to(input.dtype)
    return _index_add.call(input, index, source, alpha, mode, deterministic)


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
    input_won = input == result
    src_won = src == rows_at(result, index, mode)
    ties = add_rows(TORCH, input_won.int(), index, src_won.int(), 1, "drop", False, in_place=True)
    return input_won, src_won, ties


def winners(ctx: Any) -> tuple[Any, ...]:
    """The index and the mode, followed by `_winners`. As in PyTorch, the values that tie for a
    cell share its derivative equally."""
    tensors = [each.detach() for each in ctx.saved_tensors]
    mode = ctx.options[0]
    return tensors[1], mode, *_winners.dispatch(*tensors, mode)


def extreme_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    index, mode, input_won, src_won, ties = winners(ctx)
    share = grad / ties
    return input_won * share, None, src_won * rows_at(share, index, mode), None, None


def extreme_jvp(ctx: Any, *tangents: Tensor) -> Tensor:
    index, mode, input_won, src_won, ties = winners(ctx)
    # A private name. PyTorch turns forward mode off here, so a second derivative would be zero.
    with forward_ad._set_fwd_grad_enabled(True):
        of_input, of_src = input_won * tangents[0], src_won * tangents[2]
        return _index_add.dispatch(of_input, index, of_src, 1, mode, None) / ties


@operator(
    like_input,
    Derivatives(lambda inputs, output: (*inputs[:3], output), extreme_backward, extreme_jvp),
)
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
