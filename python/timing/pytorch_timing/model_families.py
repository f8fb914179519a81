"""The jobs of minibatches and graph networks, which the suite does not have."""

from dataclasses import replace

import torch

import contend.torch

from . import calls, graph_calls
from .family import NARROW, WIDE, Family, Strategy
from .inputs import Input
from .suite_families import INDEX_ADD, INDEX_PUT, SCATTER_ADD, tuned

SMALL_ROW_JOBS = (  # type, n, width, bins, keys
    ("f32", 512, 768, 30_522, "zipf"),  # embeddings
    ("f32", 4096, 768, 50_257, "zipf"),
    ("f32", 16_384, 768, 50_257, "padded"),
    ("f32", 16_384, 32, 10_000_000, "uniform"),  # recommenders
    ("f32", 65_536, 16, 1_000_000, "zipf"),
    ("f32", 26_624, 128, 100_000, "zipf"),
    ("f32", 4096, 32, 1000, "uniform"),  # graphs
    ("f32", 4097, 32, 1000, "uniform"),
    ("f32", 10_556, 16, 2708, "uniform"),
    ("f32", 13_000, 64, 2700, "uniform"),
    ("f32", 7000, 300, 3300, "sorted"),
    ("f32", 25_600, 256, 1024, "sorted"),
    ("f32", 50_000, 128, 5000, "zipf"),
    ("f32", 100_000, 64, 10_000, "uniform"),
    ("f32", 100_000, 3, 4000, "uniform"),  # points
    ("f32", 3300, 300, 128, "sorted"),  # pooling
    ("f32", 30_000, 128, 32, "sorted"),
    ("f32", 8192, 64, 512, "uniform"),  # codebooks
    ("bf16", 2048, 4096, 32_000, "zipf"),
    ("bf16", 8192, 1024, 50_257, "zipf"),
    ("bf16", 2048, 4096, 8192, "uniform"),  # experts
    ("bf16", 16_384, 2048, 2048, "uniform"),
    ("bf16", 13_000, 64, 2700, "uniform"),
    ("bf16", 100_000, 128, 10_000, "uniform"),
)
GRAPHS = (  # edges, width, nodes, the keys when they are not sorted
    (2_300_000, 128, 169_343, "uniform"),
    (5_000_000, 32, 1_000_000, "uniform"),
    (4_000_000, 64, 250_000, "zipf"),
    (100_000, 64, 10_000, "uniform"),
)
REDUCE_JOBS = (  # op, n, width, bins, keys
    ("amin", 1 << 20, 1, 1 << 20, "uniform"),
    ("amax", 1 << 24, 1, 1 << 20, "uniform"),
    ("amax", 1 << 22, 1, 1 << 16, "zipf"),
    ("mean", 1 << 22, 1, 1 << 16, "uniform"),
    ("amax", 13_000, 64, 2700, "uniform"),
    ("mean", 13_000, 64, 2700, "uniform"),
    ("amax", 1_000_000, 64, 100_000, "uniform"),
    ("mean", 1_000_000, 64, 100_000, "uniform"),
)
SELECT_JOBS = (  # type, n, width, bins, keys
    ("f32", 13_000, 64, 2700, "uniform"),
    ("f32", 65_536, 256, 50_257, "zipf"),
    ("bf16", 65_536, 256, 50_257, "zipf"),
    ("f32", 1_000_000, 64, 100_000, "uniform"),
)
TRAINING_JOBS = (
    ("f32", 13_000, 64, 2700, "uniform"),
    ("bf16", 2048, 4096, 8192, "uniform"),
    ("f32", 1_000_000, 64, 100_000, "uniform"),
)


def inputs_of(family: str, jobs: tuple[tuple[str, int, int, int, str], ...]) -> list[Input]:
    return [Input(family, type, n, bins, keys, width) for type, n, width, bins, keys in jobs]


def named(name: str, title: str, prepare: calls.Prepare, note: str = "") -> Strategy:
    """With 64-bit keys, as models have."""
    return Strategy(name, title, title, prepare, WIDE, note)


SMALL_ROWS = Family(
    name="small_rows",
    question="How should the rows of a minibatch be added in PyTorch?",
    unit="us",
    item="row",
    peer="torch_index_add",
    title="At most 100,000 rows",
    inputs=inputs_of("small_rows", SMALL_ROW_JOBS),
    strategies=[tuned(WIDE)[0], INDEX_ADD, SCATTER_ADD, INDEX_PUT],
)

GATHER = Family(
    name="gather",
    question="How should a graph's messages be gathered and added in PyTorch?",
    unit="us",
    item="edge",
    peer="torch_compile",
    title="Four graphs, with the edges in any order and sorted by target",
    inputs=[
        Input("gather", "f32", n, nodes, keys, width, is_sorted=is_sorted, is_weighted=is_weighted)
        for n, width, nodes, keys in GRAPHS
        for is_sorted in (False, True)
        for is_weighted in (False, True)
    ],
    strategies=[
        named("tuned", "contend.index_add", graph_calls.gathering(graph_calls.gather_with_contend)),
        named(
            "torch_eager",
            "index_select and scatter_add_",
            graph_calls.gathering(graph_calls.gather_eagerly),
        ),
        named("torch_compile", "torch.compile", graph_calls.gathering(graph_calls.gather_compiled)),
        replace(
            named("torch_csr", "CSR matrix", graph_calls.csr_product),
            key_types=NARROW + WIDE,
            note="The matrix is built beforehand, which sorts the edges and merges repeated ones.",
        ),
    ],
)

REDUCE = Family(
    name="reduce_by_key",
    question="How should each key's minimum, maximum or mean be found in PyTorch?",
    unit="us",
    item="row",
    peer="torch_scatter_reduce",
    title="Single values and rows",
    inputs=[
        Input("reduce_by_key", "f32", n, bins, keys, width, op)
        for op, n, width, bins, keys in REDUCE_JOBS
    ],
    strategies=[
        named(
            "tuned",
            "contend.index_reduce",
            graph_calls.contend_reduce,
            "For the minimum and maximum of single values, it is scatter_min and scatter_max.",
        ),
        named("torch_index_reduce", "index_reduce_", graph_calls.index_reduce),
        named("torch_scatter_reduce", "scatter_reduce_", graph_calls.scatter_reduce),
    ],
)

SELECT = Family(
    name="index_select",
    question="Which way to gather rows has the fastest backward pass?",
    unit="us",
    item="row",
    peer="torch_index_select",
    title="The backward pass alone",
    inputs=inputs_of("index_select", SELECT_JOBS),
    strategies=[
        named(name, title, graph_calls.backward_of(select))
        for name, title, select in (
            (
                "tuned",
                "contend.torch.index_select",
                lambda x, i: contend.torch.index_select(x, 0, i),
            ),
            ("torch_index_select", "index_select", lambda x, i: x.index_select(0, i)),
            ("torch_index", "x[index]", lambda x, i: x[i]),
            ("torch_embedding", "embedding", lambda x, i: torch.nn.functional.embedding(i, x)),
        )
    ],
)

TRAINING = Family(
    name="training",
    question="How long do the forward and backward pass of index_add take, with the host's time?",
    unit="us",
    item="row",
    peer="torch_index_add",
    title="Both passes, by wall time",
    inputs=inputs_of("training", TRAINING_JOBS),
    strategies=[
        named(name, title, graph_calls.both_passes(add))
        for name, title, add in (
            (
                "tuned",
                "contend.torch.index_add",
                lambda x, i, s: contend.torch.index_add(x, 0, i, s),
            ),
            ("torch_index_add", "index_add", lambda x, i, s: x.index_add(0, i, s)),
            (
                "torch_scatter_add",
                "scatter_add",
                lambda x, i, s: x.scatter_add(0, calls.expanded(i, s), s),
            ),
        )
    ],
)
