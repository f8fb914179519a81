"""How long one small call keeps the calling thread busy."""

import statistics
import time
from collections.abc import Callable, Iterator

import torch

import contend
import contend.torch

ITEMS, BINS, WIDTH = 1024, 256, 16
BATCHES, CALLS_PER_BATCH = 9, 30  # too few to fill the queue of launches, which would block


def microseconds(call: Callable[[], object], synchronize: Callable[[], object]) -> float:
    times = []
    for _ in range(BATCHES):
        synchronize()
        start = time.perf_counter()
        for _ in range(CALLS_PER_BATCH):
            call()
        times.append((time.perf_counter() - start) * 1e6 / CALLS_PER_BATCH)
    return statistics.median(times)


def host_times(device: str, synchronize: Callable[[], object]) -> Iterator[str]:
    keys = torch.arange(ITEMS, device=device) % BINS
    values, cells = keys.float(), torch.zeros(BINS, device=device)
    rows, table = values.new_ones((ITEMS, WIDTH)), values.new_zeros((BINS, WIDTH))
    learned, learned_values = rows.clone().requires_grad_(), values.clone().requires_grad_()
    pairs: dict[tuple[str, str], tuple[Callable[[], object], Callable[[], object]]] = {
        ("contend.bincount with length", "torch.bincount"): (
            lambda: contend.bincount(keys, length=BINS),
            lambda: torch.bincount(keys, minlength=BINS),
        ),
        ("contend.histogram", "torch.histc"): (
            lambda: contend.histogram(values, BINS, (0, BINS)),
            lambda: torch.histc(values, BINS, 0, BINS),
        ),
        ("contend.index_add in place", "index_add_"): (
            lambda: contend.index_add(table, 0, keys, rows, out=table),
            lambda: table.index_add_(0, keys, rows),
        ),
        ("contend.torch.index_add", "torch.index_add"): (
            lambda: contend.torch.index_add(table, 0, keys, rows),
            lambda: torch.index_add(table, 0, keys, rows),
        ),
        ("contend.torch.index_add with a gradient", "torch.index_add"): (
            lambda: contend.torch.index_add(table, 0, keys, learned),
            lambda: torch.index_add(table, 0, keys, learned),
        ),
        ("contend.torch.index_select with a gradient", "torch.index_select"): (
            lambda: contend.torch.index_select(learned, 0, keys),
            lambda: torch.index_select(learned, 0, keys),
        ),
        ("contend.torch.scatter_max with a gradient", "torch.scatter_reduce"): (
            lambda: contend.torch.scatter_max(cells, 0, keys, learned_values),
            lambda: torch.scatter_reduce(cells, 0, keys, learned_values, "amax"),
        ),
        ("contend.torch.bincount with length", "torch.bincount"): (
            lambda: contend.torch.bincount(keys, length=BINS),
            lambda: torch.bincount(keys, minlength=BINS),
        ),
        ("contend.torch.histogram", "torch.histc"): (
            lambda: contend.torch.histogram(values, BINS, (0, BINS)),
            lambda: torch.histc(values, BINS, 0, BINS),
        ),
        ("contend.scatter_min in place", "scatter_reduce_"): (
            lambda: contend.scatter_min(cells, 0, keys, values, out=cells),
            lambda: cells.scatter_reduce_(0, keys, values, "amin"),
        ),
        ("contend.scatter_max in place", "scatter_reduce_"): (
            lambda: contend.scatter_max(cells, 0, keys, values, out=cells),
            lambda: cells.scatter_reduce_(0, keys, values, "amax"),
        ),
    }
    for names, calls in pairs.items():
        yield "; ".join(
            f"{name}: {microseconds(call, synchronize):.1f} µs"
            for name, call in zip(names, calls, strict=True)
        )
