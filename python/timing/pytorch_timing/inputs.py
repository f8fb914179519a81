"""The suite's keys and values, as benchmarks/support/key_rules.hpp defines them."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

KEY_SEED, VALUE_SEED, SHUFFLE_SEED, PADDING_SEED = 1, 4, 11, 12
SOURCE_SEED, WEIGHT_SEED = 21, 22
EXTREME_VALUES = 1 << 20  # so many that few tie for a minimum or a maximum
PADDING_PERCENT = 30
BF16_VALUES_PER_CELL = 1024  # with random signs, their sum stays below 256, and so exact
CHUNK_ELEMENTS = 1 << 25  # bounds the memory that 64-bit intermediate results take
TYPES = {"u32": torch.int32, "f32": torch.float32, "bf16": torch.bfloat16}


@dataclass(frozen=True)
class Input:
    family: str
    type: str
    n: int
    bins: int
    keys: str
    width: int = 1
    op: str = "sum"
    is_sorted: bool = False  # these two are for a graph's edges
    is_weighted: bool = False

    @property
    def has_rows(self) -> bool:
        return self.family not in ("histogram", "scatter")

    @property
    def includes_self(self) -> bool:
        """Whether the output's zeros count, as in scatter_min. In a graph's pooling they do not."""
        return self.width == 1 and self.op != "mean"

    @property
    def by_wall_time(self) -> bool:
        return self.family == "training"

    @property
    def axes(self) -> dict[str, str]:
        """In the order of the suite's case names."""
        rows = ("type", "n", "width", "bins", "keys")
        order = {
            "histogram": ("type", "bins", "keys", "n"),
            "scatter": ("type", "bins", "keys", "work", "n"),
            "gather": (*rows, "sorted", "weighted"),
            "reduce_by_key": ("op", *rows),
        }
        values = vars(self) | {
            "work": 0,
            "sorted": int(self.is_sorted),
            "weighted": int(self.is_weighted),
        }
        return {axis: str(values[axis]) for axis in order.get(self.family, rows)}

    @property
    def bytes(self) -> int:
        """Of the keys and values, as the suite counts them."""
        value = 0 if self.family == "histogram" else self.width * int(TYPES[self.type].itemsize)
        return self.n * (value + (8 if self.has_rows else 4))

    def case(self, strategy: str) -> str:
        return "/".join([self.family, strategy, *map(":".join, self.axes.items())])


@dataclass(frozen=True)
class Data:
    """`keys` has 64 bits. `sums` is the right answer, in a type that holds it exactly."""

    input: Input
    keys: Tensor
    values: Tensor
    sums: Tensor


@dataclass(frozen=True)
class Graph(Data):
    """`keys` are the targets of the edges, and `values` has a row for each node."""

    sources: Tensor
    weights: Tensor | None


def signed(bits: int) -> int:
    return bits - (1 << 64) if bits >> 63 else bits


def shifted(x: Tensor, places: int) -> Tensor:
    """An unsigned right shift."""
    return (x >> places) & ((1 << (64 - places)) - 1)


def random_bits(seed: int, i: Tensor) -> Tensor:
    """SplitMix64, in signed integers that wrap."""
    x = (i + 1) * signed(0x9E3779B97F4A7C15) + seed
    x = (x ^ shifted(x, 30)) * signed(0xBF58476D1CE4E5B9)
    x = (x ^ shifted(x, 27)) * signed(0x94D049BB133111EB)
    return x ^ shifted(x, 31)


def random_below(seed: int, i: Tensor, bound: Tensor | int) -> Tensor:
    return (shifted(random_bits(seed, i), 32) * bound) >> 32


def zipf_keys(i: Tensor, bins: int, exponent: float) -> Tensor:
    ranks = torch.arange(1, bins + 1, dtype=torch.float64)
    cumulative = ranks.pow(-exponent).cumsum(0).to(i.device)
    step = int(bins * 0.6180339887)
    while math.gcd(step, bins) != 1:
        step += 1
    draws = shifted(random_bits(KEY_SEED, i), 11).double() * 2.0**-53 * cumulative[-1]
    return (torch.searchsorted(cumulative[:-1], draws) + 1) * step % bins


def make_keys(input: Input, device: str) -> Tensor:
    i = torch.arange(input.n, device=device)
    rows = input.has_rows
    if input.keys == "one_bin":
        return torch.full_like(i, input.bins // 2)
    if input.keys == "zipf":
        return zipf_keys(i, input.bins, 1.1 if rows else 1.0)
    if rows and input.keys == "uniform" and input.n == 8 * input.bins:  # a mixture of experts
        return (random_bits(SHUFFLE_SEED, i) & 0xFFFFFFFF).argsort(stable=True) // 8
    uniform = random_below(KEY_SEED, i, input.bins)
    if input.keys == "padded":
        return uniform.masked_fill(random_below(PADDING_SEED, i, 100) < PADDING_PERCENT, 0)
    return uniform.sort().values if input.keys == "sorted" else uniform


def count_keys(keys: Tensor, bins: int) -> Tensor:
    """By sorting and searching, so that the check shares no code with a histogram."""
    edges = torch.arange(bins + 1, device=keys.device)
    return torch.searchsorted(keys.sort().values, edges).diff()


def whole_values(input: Input, i: Tensor, updates: Tensor) -> Tensor:
    """Small whole numbers with random signs. `updates` is the count of each item's key."""
    largest = 1 if input.type == "bf16" else 3
    draws = random_below(VALUE_SEED, i, 2 * largest).int() - largest
    values = draws + (draws >= 0)
    if input.type == "bf16":
        kept = random_below(VALUE_SEED + 1, i, updates) < BF16_VALUES_PER_CELL
        values *= kept | (i >= (input.n - 1) * input.width)
    return values


def make_graph(input: Input, keys: Tensor) -> Graph:
    i = torch.arange(input.n, device=keys.device)
    keys = keys.sort().values if input.is_sorted else keys
    sources = random_below(SOURCE_SEED, i, input.bins)
    weights = 1 + random_below(WEIGHT_SEED, i, 2 if input.is_weighted else 1).int()
    cells = torch.arange(input.bins * input.width, device=keys.device)
    values = whole_values(input, cells, cells).view(input.bins, input.width)
    sums = torch.zeros_like(values)
    step = CHUNK_ELEMENTS // input.width
    for some, rows, factors in zip(
        *(each.split(step) for each in (keys, sources, weights)), strict=True
    ):
        sums.index_add_(0, some, values[rows] * factors.unsqueeze(1))
    given = weights.float() if input.is_weighted else None
    return Graph(input, keys, values.float(), sums.float(), sources, given)


def make_extremes(input: Input, keys: Tensor) -> Data:
    i = torch.arange(input.n * input.width, device=keys.device).view(input.n, input.width)
    values = random_below(VALUE_SEED, i, EXTREME_VALUES).int() - EXTREME_VALUES // 2
    kept = values.new_zeros((input.bins, input.width)).scatter_reduce_(
        0, keys.unsqueeze(1).expand_as(values), values, input.op, include_self=input.includes_self
    )
    return Data(input, keys, values.float().squeeze(1), kept.float().squeeze(1))


def make_data(input: Input, device: str) -> Data:
    keys = make_keys(input, device)
    if input.family == "gather":
        return make_graph(input, keys)
    if input.op in ("amin", "amax"):
        return make_extremes(input, keys)
    counts = count_keys(keys, input.bins)
    if input.family == "histogram":
        return Data(input, keys, keys.new_ones(1, dtype=torch.int32).expand(input.n), counts)
    width = input.width
    values = keys.new_empty((input.n, width), dtype=TYPES[input.type])
    sums = keys.new_zeros((input.bins, width), dtype=torch.int32)
    step = max(CHUNK_ELEMENTS // width, 1)
    for first in range(0, input.n, step):
        some = keys[first : first + step]
        i = torch.arange(first * width, (first + len(some)) * width, device=device)
        whole = whole_values(input, i.view(-1, width), counts[some].unsqueeze(1))
        values[first : first + step] = whole
        sums.index_add_(0, some, whole)
    if input.op == "mean":
        sums = sums.float() / counts.clamp(min=1).unsqueeze(1)
    if width == 1:
        values, sums = values.view(-1), sums.view(-1)
    return Data(input, keys, values, sums.float())
