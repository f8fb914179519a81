"""Contend's functions as PyTorch operators, for autograd, torch.compile and CUDA graphs.

They take the arguments of the functions in `contend`, except `out`, and follow
torch.use_deterministic_algorithms. They need PyTorch 2.5 or later.
"""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

import contend
from contend import _count, _scatter
from contend._arrays import Torch, library_of
from contend._operators import Derivatives, operator, transforms

__all__ = ["Embedding", "bincount", "histogram", "index_add", "scatter_max", "scatter_min"]

TORCH = Torch()


def rows_at(table: Tensor, index: Tensor) -> Tensor:
    """table[index], with zeros where the index is out of range."""
    index = index.long()
    valid = (index >= 0) & (index < table.shape[0])
    if table.shape[0] <= index.shape[0]:  # then copying the table is the smaller pass
        padded = torch.cat([table, table.new_zeros((1, *table.shape[1:]))])
        return padded.index_select(0, torch.where(valid, index, table.shape[0]))
    rows = table.index_select(0, torch.where(valid, index, 0))
    return torch.where(valid.reshape((-1,) + (1,) * (table.ndim - 1)), rows, 0)


def like_input(input: Tensor, *_: object) -> Tensor:
    return input.new_empty(input.shape)


def the_index(inputs: tuple[Any, ...], output: Tensor) -> tuple[Tensor, ...]:
    return inputs[1:2]


def index_add_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    for_source = rows_at(grad, *ctx.saved_tensors) if ctx.needs_input_grad[2] else None
    return grad, None, for_source, None


def index_add_jvp(ctx: Any, *tangents: Tensor) -> Tensor:
    return _index_add(tangents[0], *ctx.saved_tensors, tangents[2], *ctx.options)


@operator(like_input, Derivatives(the_index, index_add_backward, index_add_jvp))
def _index_add(input: Tensor, index: Tensor, source: Tensor, deterministic: bool | None) -> Tensor:
    return _scatter.add_rows(TORCH, input, index, source, deterministic, in_place=False)


def index_add(
    input: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    *,
    alpha: float = 1,
    deterministic: bool | None = None,
) -> Tensor:
    """See contend.index_add. A row whose index is ignored gets a gradient of zero."""
    _scatter.require_first_dimension(input, dim)
    return _index_add(input, index, source if alpha == 1 else source * alpha, deterministic)


@operator(
    lambda weights, x, length: weights.new_empty((length, *weights.shape[1:])),
    Derivatives(
        the_index,
        lambda ctx, grad: (rows_at(grad, *ctx.saved_tensors), None, None),
        lambda ctx, tangent, *_: _sum_rows(tangent, *ctx.saved_tensors, *ctx.options),
    ),
)
def _sum_rows(weights: Tensor, x: Tensor, length: int) -> Tensor:
    return _count.sum_rows(library_of(x=x, weights=weights), x, weights, length)


# For backward passes. Autograd can give them tensors that have no memory of their own, such as a
# batch of gradients, and only the dispatcher resolves those.
sum_rows_operator = torch.ops.contend.sum_rows.default


def winners(ctx: Any) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The index, which values of `input` and of `src` won, and how many won each cell. As in
    PyTorch, the values that tie for a cell share its derivative equally."""
    input, index, src, result = ctx.saved_tensors
    input_won = input == result
    src_won = src == rows_at(result, index)
    ties = input_won + sum_rows_operator(src_won.to(torch.int32), index, input.shape[0])
    return index, input_won, src_won, ties


def extreme_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    index, input_won, src_won, ties = winners(ctx)
    share = grad / ties
    return input_won * share, None, src_won * rows_at(share, index), None


def extreme_jvp(ctx: Any, *tangents: Tensor) -> Tensor:
    index, input_won, src_won, ties = winners(ctx)
    with forward_ad._set_fwd_grad_enabled(True):  # or a second derivative would lose its tangent
        return _index_add(input_won * tangents[0], index, src_won * tangents[2], None) / ties


@operator(
    like_input,
    Derivatives(lambda inputs, output: (*inputs[:3], output), extreme_backward, extreme_jvp),
)
def _scatter_extreme(input: Tensor, index: Tensor, src: Tensor, greatest: bool) -> Tensor:
    return _scatter.keep_extreme(TORCH, input, index, src, greatest, in_place=False)


def scatter_min(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """See contend.scatter_min."""
    _scatter.require_first_dimension(input, dim)
    return _scatter_extreme(input, index, src, False)


def scatter_max(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """See contend.scatter_max."""
    _scatter.require_first_dimension(input, dim)
    return _scatter_extreme(input, index, src, True)


@operator(lambda x, length: x.new_empty(length, dtype=torch.int64))
def _bincount(x: Tensor, length: int) -> Tensor:
    return contend.bincount(x, length=length)


def bincount(
    x: Tensor, weights: Tensor | None = None, minlength: int = 0, *, length: int | None = None
) -> Tensor:
    """See contend.bincount. torch.compile and CUDA graphs need `length`."""
    if length is None:
        length = _count.length_for(x, _count.checked_size("minlength", minlength, 0))
    elif not 0 <= minlength <= length:
        raise ValueError(f"minlength must be from 0 to length, but is {minlength}")
    if weights is None:
        return _bincount(x, length)
    if weights.shape != x.shape or weights.is_complex():
        raise ValueError("weights must be real, and have the shape of x")
    if x.itemsize < 4 and not x.is_floating_point():
        x = x.int()
    return _sum_rows(weights if weights.dtype == torch.float32 else weights.double(), x, length)


def like_histogram(a: Tensor, bins: int, *_: float) -> tuple[Tensor, Tensor]:
    return a.new_empty(bins, dtype=torch.int64), a.new_empty(bins + 1, dtype=torch.float64)


@operator(like_histogram)
def _histogram(a: Tensor, bins: int, lower: float, upper: float) -> tuple[Tensor, Tensor]:
    return _count.count_samples(TORCH, a, bins, lower, upper)


def histogram(
    a: Tensor, bins: int = 10, range: tuple[float, float] | None = None
) -> tuple[Tensor, Tensor]:
    """See contend.histogram. torch.compile and CUDA graphs need `range`."""
    a = a.detach()
    counts, edges = _histogram(a, bins, *_count.bounds_for(a, range))
    return counts, edges


class _Lookup(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weight: Tensor, input: Tensor, padding_idx: int | None) -> Tensor:
        ctx.save_for_backward(input)
        ctx.rows, ctx.padding_idx = weight.shape[0], padding_idx
        return torch.nn.functional.embedding(input, weight)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        index = ctx.saved_tensors[0].flatten()
        if ctx.padding_idx is not None:
            index = torch.where(index == ctx.padding_idx, -1, index)
        rows = grad.reshape(index.shape[0], grad.shape[-1])
        return sum_rows_operator(rows, index, ctx.rows), None, None


class Embedding(torch.nn.Embedding):
    """torch.nn.Embedding, whose backward pass adds the rows with Contend.

    It runs PyTorch's own code on the CPU, in forward mode, under torch.func, and with `sparse`,
    `max_norm` or `scale_grad_by_freq`.
    """

    def forward(self, input: Tensor) -> Tensor:
        special = self.sparse or self.max_norm is not None or self.scale_grad_by_freq
        if special or not self.weight.is_cuda or transforms():
            return super().forward(input)
        return _Lookup.apply(self.weight, input, self.padding_idx)
