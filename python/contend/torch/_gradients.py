"""Steps that several derivatives share, in PyTorch's own calls."""

from typing import Any

import torch
from torch import Tensor
from torch.fx.experimental.symbolic_shapes import statically_known_true


def per_row(values: Tensor, rows: Tensor) -> Tensor:
    """One value for each row, shaped to broadcast over `rows`."""
    return values.reshape((-1,) + (1,) * (rows.ndim - 1))


def is_within(index: Tensor, rows: int) -> Tensor:
    index = index.long()
    return (index >= 0) & (index < rows)


def rows_at(table: Tensor, index: Tensor, mode: str) -> Tensor:
    """table[index]. In the mode "drop", an index that is out of range gives zeros."""
    if mode == "raise":
        return table.index_select(0, index if index.dtype.is_signed else index.long())
    index = index.long()
    valid = is_within(index, table.shape[0])
    # It masks the rows or copies the table, whichever is smaller. Only the copy suits any sizes.
    if statically_known_true(table.shape[0] > index.shape[0]):
        rows = table.index_select(0, torch.where(valid, index, 0))
        return torch.where(per_row(valid, rows), rows, 0)
    padded = torch.cat([table, table.new_zeros((1, *table.shape[1:]))])
    return padded.index_select(0, torch.where(valid, index, table.shape[0]))


def the_index(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> tuple[Tensor, ...]:
    return inputs[1:2]


def like_input(input: Tensor, *_: object) -> Tensor:
    return input.new_empty(input.shape)
