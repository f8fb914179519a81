"""The functions of contend._native, for PyTorch's tensors on the CPU. See _native.pyi."""

import torch

import rule_on_cpu

HALVES = (torch.float16, torch.bfloat16)


def scatter_arguments(output, index, source, start, outside):
    output, index, source = map(torch.from_dlpack, (output, index, source))
    if source.dtype != output.dtype:
        raise TypeError(f"source must have the type {output.dtype}")
    if start is not None:
        output.copy_(torch.from_dlpack(start))
    index = index.long()
    if outside == 2:
        index = torch.where(index < 0, index + len(output), index)
    valid = (index >= 0) & (index < len(output))
    if outside != 0 and not valid.all():
        raise IndexError("an index is outside the output")
    return output, index[valid], source[valid]


def index_add(
    library, name, output, index_name, index, source_name, source, exact, start, outside, scale
):
    output, index, source = scatter_arguments(output, index, source, start, outside)
    assert isinstance(scale, float)
    if output.dtype in HALVES:
        sums = torch.zeros_like(output, dtype=torch.float32).index_add_(0, index, source.float())
        output.copy_(output + scale * sums)
    else:
        assert scale == 1
        output.index_add_(0, index, source)


def scatter_extreme(library, name, output, index, source, greatest, start, outside):
    output, index, source = scatter_arguments(output, index, source, start, outside)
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
