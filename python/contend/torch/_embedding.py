# mypy: allow-subclassing-any
"""torch.nn.Embedding, with Contend in its backward pass."""

from typing import Any

import torch
from torch import Tensor
from torch.fx.experimental.proxy_tensor import get_proxy_mode
from torch.nn import functional

from contend._count import MOST_BINS
from contend.torch._count import sum_rows
from contend.torch._operators import (
    IS_RECENT,
    TORCH,
    called_while_tracing,
    is_plain,
    is_watched,
    transforms,
)

WEIGHT_TYPES = (torch.float16, torch.bfloat16, torch.float32, torch.float64)


class Lookup(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weight: Tensor, input: Tensor, padding_idx: int | None) -> Tensor:
        ctx.save_for_backward(input)
        ctx.rows, ctx.padding_idx = weight.shape[0], padding_idx
        return functional.embedding(input, weight, padding_idx)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        index = ctx.saved_tensors[0].flatten()
        if ctx.padding_idx is not None:
            index = torch.where(index == ctx.padding_idx % ctx.rows, -1, index)
        rows = grad.reshape(index.shape[0], grad.shape[-1])
        return sum_rows.dispatch(rows, index, 0, ctx.rows, True), None, None


@called_while_tracing
def is_exporting() -> bool:
    """Where it is traced, PyTorch 2.11's own function says so under torch.compile too."""
    return bool(torch.compiler.is_exporting())


def is_eager_or_compiled() -> bool:
    """Other tracers and transforms would keep the forward pass of Lookup, and lose the rest."""
    if torch.compiler.is_dynamo_compiling():
        return IS_RECENT and not (is_exporting() or transforms() or TORCH.in_forward_mode())
    return not is_watched() and get_proxy_mode() is None


def suits_contend(module: torch.nn.Embedding, weight: Tensor, input: Tensor) -> bool:
    return bool(
        is_plain(weight)
        and is_plain(input)
        and is_eager_or_compiled()
        and TORCH.is_on_gpu(weight)
        and TORCH.is_on_gpu(input)
        and weight.requires_grad
        and torch.is_grad_enabled()
        and weight.dtype in WEIGHT_TYPES
        and 0 < weight.shape[0] <= MOST_BINS
        and not (module.sparse or module.max_norm is not None or module.scale_grad_by_freq)
    )


class Embedding(torch.nn.Embedding):
    """torch.nn.Embedding, whose backward pass adds the rows with Contend, in a fixed order.

    It does so for plain CUDA tensors, eagerly and under torch.compile. Everywhere else, and with
    `sparse`, `max_norm` or `scale_grad_by_freq`, it runs PyTorch's own code.
    """

    def forward(self, input: Tensor) -> Tensor:
        weight = self.weight  # each read runs a parametrization
        if not torch.jit.is_scripting():  # noqa: SIM102 (TorchScript skips only a plain `if`)
            if suits_contend(self, weight, input):
                return Lookup.apply(weight, input, self.padding_idx)
        return functional.embedding(
            input,
            weight,
            self.padding_idx,
            self.max_norm,
            self.norm_type,
            self.scale_grad_by_freq,
            self.sparse,
        )
