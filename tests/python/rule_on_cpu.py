"""The compiled module's rule for bins, run on the CPU by bins_on_cpu.cpp."""

import ctypes
import os
from functools import cache
from pathlib import Path

import numpy as np

# In the order of `Type` in calls.hpp.
TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "bfloat16", "f4", "f8"]


@cache
def compiled():
    build = Path(os.environ.get("CONTEND_BUILD_DIR", Path(__file__).parents[2] / "build"))
    function = ctypes.CDLL(str(build / "tests" / "libbins_on_cpu.so")).count_on_cpu
    function.restype = ctypes.c_bool
    return function


def histogram(samples, bins, lower, upper, edge_type, arithmetic_bits):
    """Takes what contend._count.bin_rule returns, and gives the counts and the edges."""
    samples = np.ascontiguousarray(samples)
    bounds = [lower, upper, isinstance(lower, int), isinstance(upper, int)]
    bounds = np.array([np.longdouble(each) for each in bounds])
    counts, edges = np.zeros(bins + 1, "i8"), np.empty(bins + 1)
    if not compiled()(
        TYPES.index(samples.dtype.str[1:]),
        samples.ctypes,
        ctypes.c_int64(samples.size),
        int(bins),
        bounds.ctypes,
        arithmetic_bits,
        8 * np.dtype(edge_type).itemsize,
        counts.ctypes,
        edges.ctypes,
    ):
        raise ValueError("Too many bins for the range")
    return counts[:bins], edges.astype(edge_type)
