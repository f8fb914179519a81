"""The families that the suite also has, on the suite's inputs."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from . import calls
from .family import NARROW, WIDE, Family, Strategy
from .inputs import Input

DISTRIBUTIONS = ("uniform", "zipf", "sorted", "one_bin")
ROW_JOBS = (  # n, width, bins, keys
    (65_536, 768, 50_257, "zipf"),  # embeddings
    (65_536, 4096, 128_256, "zipf"),
    (65_536, 768, 50_257, "padded"),
    (131_072, 2048, 16_384, "uniform"),  # experts
    (8_000_000, 16, 500_000, "uniform"),  # graphs
    (4_000_000, 128, 170_000, "uniform"),
    (4_000_000, 128, 170_000, "zipf"),
    (4_000_000, 128, 170_000, "sorted"),
    (2_000_000, 64, 64, "sorted"),  # pooling
    (2_000_000, 64, 256, "uniform"),  # k-means
)


def tuned(key_types: Sequence[torch.dtype]) -> list[Strategy]:
    """Contend gets only the type of key that the suite gives it."""
    return [
        Strategy(
            "tuned",
            "contend.index_add",
            "contend.index_add",
            calls.contend_index_add(deterministic=False),
            key_types,
        ),
        Strategy(
            "tuned_deterministic",
            "contend.index_add, deterministic",
            "contend.index_add with deterministic=True, which gives the same bits on every run",
            calls.contend_index_add(deterministic=True),
            key_types,
        ),
    ]


INDEX_ADD = Strategy("torch_index_add", "index_add_", "Tensor.index_add_", calls.index_add)
SCATTER_ADD = Strategy(
    "torch_scatter_add", "scatter_add_", "Tensor.scatter_add_", calls.scatter_add
)
BINCOUNT = Strategy(
    "torch_bincount",
    "torch.bincount",
    "torch.bincount",
    calls.bincount,
    note="It waits for the GPU to find the range of the keys, and its time includes that.",
)
INDEX_PUT = Strategy(
    "torch_index_put", "index_put_", "Tensor.index_put_ with accumulate", calls.index_put, WIDE
)
ADDS = (
    INDEX_ADD,
    SCATTER_ADD,
    INDEX_PUT,
    Strategy(
        "torch_embedding_backward",
        "Embedding's backward",
        "The backward pass of torch.nn.Embedding",
        calls.embedding_backward,
        note="It cannot add to an existing output. Its time includes "
        "clearing a new one, but not adding that to the old one.",
    ),
    Strategy(
        "torch_index_add_deterministic",
        "index_add_, deterministic",
        "Tensor.index_add_ under torch.use_deterministic_algorithms",
        calls.index_add,
        WIDE,
        deterministic_mode=True,
    ),
)

HISTOGRAM = Family(
    name="histogram",
    question="How should keys be counted in PyTorch?",
    unit="GB/s",
    item="key",
    peer="torch_bincount",
    title="Five bin counts and four key distributions",
    inputs=[
        Input("histogram", "u32", 1 << 26, bins, keys)
        for bins in (256, 2048, 16384, 65536, 1 << 20)
        for keys in DISTRIBUTIONS
    ],
    strategies=[
        Strategy(
            "tuned",
            "contend.bincount",
            "contend.bincount with length",
            calls.contend_bincount,
            NARROW,
        ),
        BINCOUNT,
        Strategy("torch_histc", "torch.histc", "torch.histc on integers", calls.histc, NARROW),
        Strategy(
            "torch_histc_float",
            "torch.histc on floats",
            "torch.histc on floats, where no count passes 2^24",
            calls.histc,
            (torch.float32,),
            applies=lambda input: input.keys != "one_bin",
        ),
        INDEX_ADD,
        SCATTER_ADD,
        # It stands for the calls that sort. index_put_ and the embedding's backward pass would sort
        # an index along with each key, and then add ones.
        Strategy(
            "torch_unique",
            "torch.unique",
            "torch.unique with counts, which sorts",
            calls.unique,
            NARROW,
        ),
    ],
)

SCATTER = Family(
    name="scatter",
    question="How should a float vector be updated irregularly in PyTorch?",
    unit="Gop/s",
    item="update",
    peer="torch_index_add",
    title="Updates that are already in memory",
    # With the other keys, a cell gets so many updates that a bf16 sum could round.
    inputs=[Input("scatter", "f32", 1 << 24, 1 << 20, keys) for keys in DISTRIBUTIONS]
    + [Input("scatter", "bf16", 1 << 24, 1 << 20, keys) for keys in ("uniform", "sorted")],
    strategies=[
        *tuned(NARROW),
        *ADDS,
        replace(BINCOUNT, applies=lambda input: input.type == "f32"),  # else it returns f64
    ],
)

ROWS = Family(
    name="rows",
    question="How should whole rows be added in PyTorch?",
    unit="us",
    item="row",
    peer="torch_index_add",
    title="Embeddings, experts, graphs, pooling and k-means",
    inputs=[
        Input("rows", type, n, bins, keys, width)
        for n, width, bins, keys in ROW_JOBS
        for type in ("f32", "bf16")
    ],
    strategies=[*tuned(WIDE), *ADDS],
)
