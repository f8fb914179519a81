"""The calls under test. Each function does the untimed preparation, and returns what is timed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

import contend

from .inputs import Data

ROWS_START = 1  # of every cell, so that overwriting it is no way to add
POISON = -(1 << 30)  # no right answer, and exact in every type used


@dataclass(frozen=True)
class Call:
    run: Callable[[], Tensor]
    reset: Callable[[], object] = lambda: None
    start: int = 0  # what the result holds in each cell besides the sum
    others: Callable[[], Sequence[tuple[Tensor, Tensor]]] = (
        tuple  # more results, with their answers
    )


Prepare = Callable[[Data, Tensor], Call]  # the tensor is the keys, in the type to be tried
Add = Callable[[Tensor, Tensor, Tensor], object]  # output, keys, values


def in_place(add: Add) -> Prepare:
    """As in the suite, rows add to their output, and the others clear theirs in the timing."""

    def prepare(data: Data, keys: Tensor) -> Call:
        output = data.values.new_empty(data.sums.shape)
        clears = data.input.family not in ("rows", "small_rows")

        def run() -> Tensor:
            add(output.zero_() if clears else output, keys, data.values)
            return output

        if clears:
            return Call(run, lambda: output.fill_(POISON))
        return Call(run, lambda: output.fill_(ROWS_START), ROWS_START)

    return prepare


def contend_index_add(*, deterministic: bool) -> Prepare:
    return in_place(
        lambda output, keys, values: contend.index_add(
            output, 0, keys, values, out=output, deterministic=deterministic
        )
    )


def contend_bincount(data: Data, keys: Tensor) -> Call:
    return Call(lambda: contend.bincount(keys, length=data.input.bins))


def expanded(keys: Tensor, values: Tensor) -> Tensor:
    """An expanded index takes no memory, and lets PyTorch choose its kernel for whole rows."""
    return keys if values.ndim == 1 else keys.unsqueeze(1).expand_as(values)


index_add = in_place(lambda output, keys, values: output.index_add_(0, keys, values))
scatter_add = in_place(
    lambda output, keys, values: output.scatter_add_(0, expanded(keys, values), values)
)
index_put = in_place(lambda output, keys, values: output.index_put_((keys,), values, True))


def embedding_backward(data: Data, keys: Tensor) -> Call:
    """The operator that autograd calls, without autograd's own cost."""
    gradient = data.values.view(data.input.n, data.input.width)
    backward = torch.ops.aten.embedding_dense_backward
    return Call(lambda: backward(gradient, keys, data.input.bins, -1, False).view(data.sums.shape))


def bincount(data: Data, keys: Tensor) -> Call:
    weights = None if data.input.family == "histogram" else data.values
    return Call(lambda: torch.bincount(keys, weights, minlength=data.input.bins))


def histc(data: Data, keys: Tensor) -> Call:
    return Call(lambda: torch.histc(keys, data.input.bins, 0, data.input.bins))


def unique(data: Data, keys: Tensor) -> Call:
    def run() -> Tensor:
        found, counts = torch.unique(keys, return_counts=True)
        return counts.new_zeros(data.input.bins).index_put_((found,), counts)

    return Call(run)
