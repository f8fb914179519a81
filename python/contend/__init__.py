"""Contend's histogram and scatter kernels, for PyTorch tensors and CuPy arrays on a CUDA device.

The functions queue their work on the caller's current stream, and return the caller's kind of
array. For autograd and torch.compile, use the same functions from `contend.torch`.
"""

from contend._advise import Advice, advise
from contend._count import bincount, histogram
from contend._scatter import index_add, index_reduce, scatter_max, scatter_min

__all__ = [
    "Advice",
    "advise",
    "bincount",
    "histogram",
    "index_add",
    "index_reduce",
    "scatter_max",
    "scatter_min",
]
