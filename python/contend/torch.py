"""Contend's functions as PyTorch operators, for autograd, torch.compile and CUDA graphs.

They take the arguments of the functions in `contend`, except `out`, and follow
torch.use_deterministic_algorithms. They need PyTorch 2.5 or later.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.library import register_autograd, register_fake
from torch.overrides import has_torch_function

import contend
from contend import _count, _scatter
from contend._arrays import library_of

__all__ = ["Embedding", "bincount", "histogram", "index_add", "scatter_max", "scatter_min"]

PLAIN_TYPES = (Tensor, torch.nn.Parameter)


def operator(function: Callable[..., Tensor]) -> Any:
    """Registers `_name` as torch.ops.contend.name. torch.library.custom_op would do the same, with
    several microseconds more per call."""
    name = function.__name__.removeprefix("_")
    schema = torch.library.infer_schema(function, mutates_args=())
    torch.library.define(f"contend::{name}", schema, tags=[torch.Tag.pt2_compliant_tag])
    torch.library.impl(f"contend::{name}", "default", function)
    return getattr(torch.ops.contend, name).default


def needs_operator(*tensors: Tensor) -> bool:
    """Whether PyTorch must see a call, to differentiate, trace or transform it. If not, the plain
    function gives the same result, and saves the dispatcher's several microseconds."""
    if (
        torch.compiler.is_compiling()
        or torch.jit.is_tracing()
        or torch._C._are_functorch_transforms_active()
        or torch._C._len_torch_dispatch_stack()
        or has_torch_function(tensors)
    ):
        return True
    for tensor in tensors:
        if type(tensor) not in PLAIN_TYPES or tensor.is_meta or tensor.is_neg():
            return True
        if tensor.requires_grad and torch.is_grad_enabled():
            return True
    return False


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


@operator
def _index_add(input: Tensor, index: Tensor, source: Tensor, deterministic: bool | None) -> Tensor:
    return contend.index_add(input, 0, index, source, deterministic=deterministic)


def save_index(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    ctx.save_for_backward(inputs[1])


def index_add_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    for_source = rows_at(grad, *ctx.saved_tensors) if ctx.needs_input_grad[2] else None
    return grad, None, for_source, None


register_fake(_index_add, like_input)
register_autograd(_index_add, index_add_backward, setup_context=save_index)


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
    rows = source if alpha == 1 else source * alpha
    if needs_operator(input, index, rows):
        return _index_add(input, index, rows, deterministic)
    return contend.index_add(input, 0, index, rows, deterministic=deterministic)


@operator
def _sum_rows(source: Tensor, index: Tensor, rows: int) -> Tensor:
    """index_add into zeros, without copying them."""
    sums = source.new_zeros((rows, *source.shape[1:]))
    return contend.index_add(sums, 0, index, source, out=sums)


register_fake(_sum_rows, lambda source, index, rows: source.new_empty((rows, *source.shape[1:])))
register_autograd(
    _sum_rows,
    lambda ctx, grad: (rows_at(grad, *ctx.saved_tensors), None, None),
    setup_context=save_index,
)


@operator
def _scatter_extreme(input: Tensor, index: Tensor, src: Tensor, greatest: bool) -> Tensor:
    return (contend.scatter_max if greatest else contend.scatter_min)(input, 0, index, src)


def save_candidates(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    ctx.save_for_backward(*inputs[:3], output)


def extreme_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    """As in PyTorch, the values that tie for a cell share its gradient equally."""
    input, index, src, result = ctx.saved_tensors
    input_won = input == result
    src_won = src == rows_at(result, index)
    ties = input_won + _sum_rows(src_won.to(torch.int32), index, input.shape[0])
    share = grad / ties
    return input_won * share, None, src_won * rows_at(share, index), None


register_fake(_scatter_extreme, like_input)
register_autograd(_scatter_extreme, extreme_backward, setup_context=save_candidates)


def scatter_min(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """See contend.scatter_min."""
    _scatter.require_first_dimension(input, dim)
    if needs_operator(input, index, src):
        return _scatter_extreme(input, index, src, False)
    return contend.scatter_min(input, 0, index, src)


def scatter_max(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """See contend.scatter_max."""
    _scatter.require_first_dimension(input, dim)
    if needs_operator(input, index, src):
        return _scatter_extreme(input, index, src, True)
    return contend.scatter_max(input, 0, index, src)


@operator
def _bincount(x: Tensor, length: int) -> Tensor:
    return contend.bincount(x, length=length)


register_fake(_bincount, lambda x, length: x.new_empty(length, dtype=torch.int64))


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


@operator
def _histogram(a: Tensor, bins: int, lower: float, upper: float) -> Tensor:
    bins = _count.checked_size("bins", bins, 1)
    return _count.count_samples(library_of(a=a), a, bins, lower, upper)


register_fake(_histogram, lambda a, bins, lower, upper: a.new_empty(bins, dtype=torch.int64))


def histogram(
    a: Tensor, bins: int = 10, range: tuple[float, float] | None = None
) -> tuple[Tensor, Tensor]:
    """See contend.histogram. torch.compile and CUDA graphs need `range`."""
    if not needs_operator(a):
        return contend.histogram(a, bins, range)
    a = a.detach()
    lower, upper = _count.bounds_for(a, range)
    counts = _histogram(a, bins, lower, upper)
    return counts, torch.linspace(lower, upper, bins + 1, dtype=torch.float64, device=a.device)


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
        return _sum_rows(grad.reshape(index.shape[0], grad.shape[-1]), index, ctx.rows), None, None


class Embedding(torch.nn.Embedding):
    """torch.nn.Embedding, whose backward pass adds the rows with Contend.

    On the CPU, and with `sparse`, `max_norm` or `scale_grad_by_freq`, it runs PyTorch's own code.
    """

    def forward(self, input: Tensor) -> Tensor:
        special = self.sparse or self.max_norm is not None or self.scale_grad_by_freq
        if special or not self.weight.is_cuda:
            return super().forward(input)
        return _Lookup.apply(self.weight, input, self.padding_idx)
