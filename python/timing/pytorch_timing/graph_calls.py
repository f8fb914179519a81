"""The calls of graph networks: gathering and adding, other reductions, and backward passes."""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor

import contend
import contend.torch

from .calls import Call, Prepare, expanded
from .inputs import Data, Graph

Gather = Callable[[Tensor, Tensor, Tensor, Tensor | None], Tensor]  # x, targets, sources, weights


def gather_with_contend(
    x: Tensor, targets: Tensor, sources: Tensor, weights: Tensor | None
) -> Tensor:
    sums = torch.zeros_like(x)
    return contend.index_add(sums, 0, targets, x, source_index=sources, weights=weights, out=sums)


def add_messages(x: Tensor, targets: Tensor, sources: Tensor) -> Tensor:
    return torch.zeros_like(x).index_add_(0, targets, x.index_select(0, sources))


def add_weighted_messages(x: Tensor, targets: Tensor, sources: Tensor, weights: Tensor) -> Tensor:
    return torch.zeros_like(x).index_add_(0, targets, x.index_select(0, sources) * weights[:, None])


def gather_eagerly(x: Tensor, targets: Tensor, sources: Tensor, weights: Tensor | None) -> Tensor:
    """As PyTorch Geometric does."""
    messages = x.index_select(0, sources)
    if weights is not None:
        messages *= weights[:, None]
    return torch.zeros_like(x).scatter_add_(0, expanded(targets, messages), messages)


@cache
def compiled(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """Once for each shape, and with autotuning, which gives the fastest code."""
    optimized: Callable[..., Tensor] = torch.compile(
        function, fullgraph=True, dynamic=False, mode="max-autotune-no-cudagraphs"
    )
    return optimized


def gather_compiled(x: Tensor, targets: Tensor, sources: Tensor, weights: Tensor | None) -> Tensor:
    if weights is None:
        return compiled(add_messages)(x, targets, sources)
    return compiled(add_weighted_messages)(x, targets, sources, weights)


def gathering(gather: Gather) -> Prepare:
    def prepare(data: Data, keys: Tensor) -> Call:
        assert isinstance(data, Graph)
        sources = data.sources.to(keys.dtype)
        return Call(lambda: gather(data.values, keys, sources, data.weights))

    return prepare


def csr_product(data: Data, keys: Tensor) -> Call:
    assert isinstance(data, Graph)
    size = (data.input.bins, data.input.bins)
    weights = data.values.new_ones(data.input.n) if data.weights is None else data.weights
    edges = torch.stack([data.keys, data.sources])
    wide = torch.sparse_coo_tensor(edges, weights, size, check_invariants=False)
    wide = wide.coalesce().to_sparse_csr()
    starts, columns = wide.crow_indices().to(keys.dtype), wide.col_indices().to(keys.dtype)
    matrix = torch.sparse_csr_tensor(starts, columns, wide.values(), size, check_invariants=False)
    return Call(lambda: matrix @ data.values)


def reducing(reduce: Callable[[Tensor, Tensor, Tensor, str, bool], object]) -> Prepare:
    """`reduce(output, keys, values, op, include_self)` updates zeros in place."""

    def prepare(data: Data, keys: Tensor) -> Call:
        output, input = data.values.new_empty(data.sums.shape), data.input

        def run() -> Tensor:
            reduce(output, keys, data.values, input.op, input.includes_self)
            return output

        return Call(run, output.zero_)

    return prepare


@reducing
def contend_reduce(output: Tensor, keys: Tensor, values: Tensor, op: Any, own: bool) -> None:
    if own:
        scatter = contend.scatter_max if op == "amax" else contend.scatter_min
        scatter(output, 0, keys, values, out=output)
    else:
        contend.index_reduce(output, 0, keys, values, op, include_self=False, out=output)


@reducing
def index_reduce(output: Tensor, keys: Tensor, values: Tensor, op: str, own: bool) -> None:
    output.index_reduce_(0, keys, values, op, include_self=own)


@reducing
def scatter_reduce(output: Tensor, keys: Tensor, values: Tensor, op: str, own: bool) -> None:
    output.scatter_reduce_(0, expanded(keys, values), values, op, include_self=own)


def backward_of(select: Callable[[Tensor, Tensor], Tensor]) -> Prepare:
    """The backward pass of `select(table, keys)`."""

    def prepare(data: Data, keys: Tensor) -> Call:
        table = data.values.new_zeros(data.sums.shape, requires_grad=True)
        rows = select(table, keys)
        return Call(lambda: torch.autograd.grad(rows, table, data.values, retain_graph=True)[0])

    return prepare


def both_passes(add: Callable[[Tensor, Tensor, Tensor], Tensor]) -> Prepare:
    """The forward and the backward pass of `add(zeros, keys, values)`."""

    def prepare(data: Data, keys: Tensor) -> Call:
        values = data.values.detach().requires_grad_()
        zeros, upstream = values.new_zeros(data.sums.shape), data.sums.to(values.dtype)
        expected = upstream[data.keys]

        def run() -> Tensor:
            values.grad = None
            sums = add(zeros, keys, values)
            sums.backward(upstream)
            return sums.detach()

        return Call(run, others=lambda: [(values.grad, expected)])

    return prepare
