# mypy: allow-subclassing-any
"""torch.nn.Embedding, with Contend in its backward pass."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from contend.torch._count import sum_rows
from contend.torch._select import suits_contend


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
        return sum_rows.call(rows, index, 0, ctx.rows, True), None, None


def has_plain_gradient(module: torch.nn.Embedding) -> bool:
    return not (module.sparse or module.max_norm is not None or module.scale_grad_by_freq)


class Embedding(torch.nn.Embedding):
    """torch.nn.Embedding, whose backward pass adds the rows with Contend, in a fixed order.

    It does so for plain CUDA tensors, eagerly and under torch.compile. Everywhere else, and with
    `sparse`, `max_norm` or `scale_grad_by_freq`, it runs PyTorch's own code.
    """

    def forward(self, input: Tensor) -> Tensor:
        weight = self.weight  # each read runs a parametrization
        if not torch.jit.is_scripting():  # noqa: SIM102 (TorchScript skips only a plain `if`)
            if suits_contend(weight, input) and has_plain_gradient(self):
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
