"""The functions of contend._native, for PyTorch's tensors on the CPU. See _native.pyi."""

import numpy as np
import torch

import rule_on_cpu

HALVES = (torch.float16, torch.bfloat16)


def rows_named(index, rows, outside):
    """The rows, and which of them exist."""
    index = torch.from_dlpack(index).long()
    if outside == 2:
        index = torch.where(index < 0, index + rows, index)
    valid = (index >= 0) & (index < rows)
    if outside != 0 and not valid.all():
        raise IndexError("an index is out of bounds")
    return index, valid


def scatter_arguments(output, index, source, start, outside, source_index=None):
    """The output, and the index and the row of each valid item. Last comes which those are."""
    output, source = map(torch.from_dlpack, (output, source))
    if source.dtype != output.dtype:
        raise TypeError(f"source must have the type {output.dtype}")
    if start is not None:
        start = torch.from_dlpack(start)
        assert start.is_contiguous()
        output.copy_(start)
    index, valid = rows_named(index, len(output), outside)
    if source_index is None:
        return output, index[valid], source[valid], valid
    source_index, exists = rows_named(source_index, len(source), outside)
    valid &= exists
    return output, index[valid], source[source_index[valid]], valid


def widened(values):
    return values.float() if values.dtype in HALVES else values


def index_add(library, name, output, index_name, index, source_name, source, exact, *rest):
    start, outside, alpha, source_index, weights = rest
    output, index, rows, valid = scatter_arguments(
        output, index, source, start, outside, source_index
    )
    assert type(alpha) is int or (type(alpha) is float and output.is_floating_point())
    rows = widened(rows) * alpha
    if weights is not None:
        weights = torch.from_dlpack(weights)
        if weights.dtype not in (output.dtype, rows.dtype):
            raise TypeError(f"weights must have the type {output.dtype}")
        rows = rows * weights[valid].view(-1, *[1] * (rows.ndim - 1))
    output.copy_(widened(output).index_add(0, index, rows))


def index_reduce(library, name, output, index, source, reduction, include_self, exact, *rest):
    output, index, rows, _ = scatter_arguments(output, index, source, *rest)
    index = index.view(-1, *[1] * (rows.ndim - 1)).expand_as(rows)
    reduce = {1: "mean", 2: "amin", 3: "amax"}[reduction]
    wide = widened(output).scatter_reduce(
        0, index, widened(rows), reduce, include_self=include_self
    )
    output.copy_(wide)


def scatter_extreme(library, name, output, index, source, greatest, start, outside):
    output, index, source, _ = scatter_arguments(output, index, source, start, outside)
    output.scatter_reduce_(0, index, source, "amax" if greatest else "amin")


def bincount(library, x, counts):
    x, counts = map(torch.from_dlpack, (x, counts))
    assert x.dtype != torch.bool
    x = x.long()
    counts.copy_(torch.bincount(x[(x >= 0) & (x < len(counts))], minlength=len(counts)))


def histogram(library, a, counts, edges, lower, upper, arithmetic_bits):
    a, counts, edges = map(torch.from_dlpack, (a, counts, edges))
    assert {type(lower), type(upper)} <= {int, float}
    assert a.dtype != torch.bool
    a = (a.float() if a.dtype == torch.bfloat16 else a).detach().numpy()
    counts, edges = counts.numpy(), edges.numpy()
    rule = lower, upper, edges.dtype, arithmetic_bits
    counts[:], edges[:] = rule_on_cpu.histogram(a, len(counts), *rule)


def find_bins(library, a, keys, edges, lower, upper, arithmetic_bits):
    a, keys, edges = map(torch.from_dlpack, (a, keys, edges))
    bins = len(edges) - 1
    counts = torch.empty(bins, dtype=torch.int64)
    histogram(library, a, counts, edges, lower, upper, arithmetic_bits)
    samples, bounds = a.double().numpy(), edges.double().numpy()
    found = np.searchsorted(bounds[1:-1], samples, side="right")
    keys.numpy()[:] = np.where((samples >= bounds[0]) & (samples <= bounds[-1]), found, bins)
