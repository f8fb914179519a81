# mypy: allow-subclassing-any
"""Gathers rows with PyTorch's own call, and adds their gradients with Contend."""

from typing import Any

import torch
from torch import Tensor
from torch.fx.experimental.proxy_tensor import get_proxy_mode

from contend._count import MOST_BINS
from contend._scatter import require_first_dimension
from contend.torch._count import sum_rows
from contend.torch._operators import (
    IS_RECENT,
    TORCH,
    called_while_tracing,
    is_plain,
    is_watched,
    transforms,
)

TABLE_TYPES = (torch.float16, torch.bfloat16, torch.float32, torch.float64)


@called_while_tracing
def is_exporting() -> bool:
    """Where it is traced, PyTorch 2.11's own function says so under torch.compile too."""
    return bool(torch.compiler.is_exporting())


def is_eager_or_compiled() -> bool:
    """Other tracers and transforms would keep a Function's forward pass, and lose the rest."""
    if torch.compiler.is_dynamo_compiling():
        return IS_RECENT and not (is_exporting() or transforms() or TORCH.in_forward_mode())
    return not is_watched() and get_proxy_mode() is None


def suits_contend(table: Tensor, index: Tensor) -> bool:
    """Whether table[index] has a gradient that Contend can add."""
    return bool(
        is_plain(table)
        and is_plain(index)
        and is_eager_or_compiled()
        and TORCH.is_on_gpu(table)
        and TORCH.is_on_gpu(index)
        and table.requires_grad
        and torch.is_grad_enabled()
        and table.dtype in TABLE_TYPES
        and table.ndim > 0
        and 0 < table.shape[0] <= MOST_BINS
    )


class Select(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, input: Tensor, index: Tensor) -> Tensor:
        ctx.save_for_backward(index)
        ctx.rows = input.shape[0]
        return input.index_select(0, index)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        return sum_rows.call(grad, ctx.saved_tensors[0], 0, ctx.rows, None), None


def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    """torch.index_select, whose backward pass adds the rows with Contend. It takes only `dim=0`.

    It does so for plain CUDA tensors, eagerly and under torch.compile, and follows
    torch.use_deterministic_algorithms. Everywhere else it runs PyTorch's own code.
    """
    require_first_dimension(input, dim)
    if suits_contend(input, index) and index.ndim == 1:
        return Select.apply(input, index)
    return torch.index_select(input, 0, index)
