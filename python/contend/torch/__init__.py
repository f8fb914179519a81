"""Contend's functions as PyTorch operators, for autograd, torch.compile and CUDA graphs.

They take the arguments of the functions in `contend`, except `out`, and follow
torch.use_deterministic_algorithms. They need PyTorch 2.5 or later.
"""

from contend.torch._count import bincount, histogram
from contend.torch._embedding import Embedding
from contend.torch._scatter import index_add, scatter_max, scatter_min

__all__ = ["Embedding", "bincount", "histogram", "index_add", "scatter_max", "scatter_min"]
