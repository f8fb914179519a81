"""The calls of graph networks, as whole_graphs.py takes them."""

import pytest

torch = pytest.importorskip("torch")
ops = pytest.importorskip("contend.torch")


def gathered(x, index, s, sources, weights):
    return x.index_add(0, index, s[sources] * weights[:, None])


def dropping(x, index, s):
    kept = (index > 0) & (index.flip(0) > 1)
    return gathered(x, index[kept] - 1, x, index.flip(0)[kept] - 2, s[kept, 0])


GATHERS = {
    "gathered": (
        (8,),
        lambda x, index, s: ops.index_add(s, 0, index * 0, x, source_index=index.int(), alpha=2),
        lambda x, index, s: s.index_add(0, index * 0, x[index], alpha=2),
    ),
    "weighted": (
        (3,),
        lambda x, index, s: ops.index_add(x, 0, index, s, weights=s[:, 0]),
        lambda x, index, s: x.index_add(0, index, s * s[:, :1]),
    ),
    "gathered and weighted, from a bias": (
        (4,),
        lambda x, index, s: ops.index_add(
            x[0].expand_as(x), 0, index, x, source_index=index.flip(0), weights=s[:, 0].float()
        ),
        lambda x, index, s: gathered(x[0].expand_as(x), index, x, index.flip(0), s[:, 0]),
    ),
    "gathered and weighted, with padding": (
        (3,),
        lambda x, index, s: ops.index_add(
            x, 0, index - 1, x, source_index=index.flip(0) - 2, weights=s[:, 0], mode="drop"
        ),
        dropping,
    ),
    "index_select": (
        (3,),
        lambda x, index, s: ops.index_select(x, 0, index) * s,
        lambda x, index, s: x.index_select(0, index) * s,
    ),
}


def reduction(row, reduce, include_self):
    """PyTorch's runs in float32, since it would round 16-bit floats at each step."""
    return (
        row,
        lambda x, index, s: ops.index_reduce(x, 0, index, s, reduce, include_self=include_self),
        lambda x, index, s: (
            x.float()
            .index_reduce(0, index, s.float(), reduce, include_self=include_self)
            .to(x.dtype)
        ),
    )


def their_histogram(x, index, s):
    bins = (index // 2).clamp(max=2)
    return x[:3] + x.new_zeros(3).index_add(0, bins[index <= 6], s[index <= 6])


REDUCTIONS = {
    "mean of rows": reduction((3,), "mean", False),
    "mean of values": reduction((), "mean", True),
    "amax of rows": reduction((4,), "amax", False),
    "amin of rows": reduction((3,), "amin", True),
    "weighted histogram": (
        (),
        lambda x, index, s: x[:3] + ops.histogram(index.float(), 3, (0, 6), weights=s)[0],
        their_histogram,
    ),
}
