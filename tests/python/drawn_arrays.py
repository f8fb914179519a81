"""What the property tests draw their arrays from."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)
lengths = st.sampled_from([0, 1, 33, 1000, 5000, 70_001])
steps = st.sampled_from([1, 2])
index_types = st.sampled_from(["i4", "i8"])


def strided(gpu, array, step, axis=0):
    """The same values on the GPU, as every `step`-th of a larger array."""
    every = (slice(None),) * (axis % array.ndim) + (slice(None, None, step),)
    return gpu.to_gpu(np.repeat(array, step, axis))[every]
