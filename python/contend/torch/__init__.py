"""Contend's functions as PyTorch operators, for autograd, torch.compile and CUDA graphs.

They take the arguments of the functions in `contend`, except `out`, and follow
torch.use_deterministic_algorithms. They need PyTorch 2.5 or later.
"""

from contend.torch._add import index_add
from contend.torch._count import bincount, histogram
from contend.torch._embedding import Embedding
from contend.torch._reduce import index_reduce, scatter_max, scatter_min
from contend.torch._select import index_select

__all__ = [
    "Embedding",
    "bincount",
    "histogram",
    "index_add",
    "index_reduce",
    "index_select",
    "scatter_max",
    "scatter_min",
]
