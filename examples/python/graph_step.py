# mypy: allow-subclassing-any
"""Times a training step of a three-layer graph convolutional network, with and without Contend.

The stock layer is PyTorch Geometric's GCNConv if that is installed, and else the same in PyTorch.
"""

import importlib
import importlib.util
import time
import warnings
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor

import contend.torch

DEVICE = "cuda"
NODES, EDGES, WIDTH, CLASSES = 169_343, 2_300_000, 128, 40
WARM_UP_STEPS, TIMED_STEPS = 3, 20

Edges = tuple[Tensor, Tensor, Tensor]  # each one's source, target and weight


class PlainLayer(torch.nn.Module):
    """Its parameters have the names of GCNConv's."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.lin = torch.nn.Linear(inputs, outputs, bias=False)
        self.bias = torch.nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor, edges: Any) -> Tensor:
        x = self.lin(x)
        if isinstance(edges, Tensor):  # a CSR matrix
            return edges @ x + self.bias
        sources, targets, weights = edges
        messages = x.index_select(0, sources) * weights.unsqueeze(1)
        return torch.zeros_like(x).index_add(0, targets, messages) + self.bias


class ContendLayer(PlainLayer):
    def forward(self, x: Tensor, edges: Edges) -> Tensor:
        sources, targets, weights = edges
        x = self.lin(x)
        # One call gathers, scales and adds. The sums start from the bias, in place of zeros.
        return contend.torch.index_add(
            self.bias.expand_as(x), 0, targets, x, source_index=sources, weights=weights
        )


class Network(torch.nn.Module):
    def __init__(self, layer: Callable[[int, int], torch.nn.Module]) -> None:
        super().__init__()
        widths = pairwise([WIDTH, WIDTH, WIDTH, CLASSES])
        self.layers = torch.nn.ModuleList(layer(inputs, outputs) for inputs, outputs in widths)

    def forward(self, x: Tensor, edges: Any) -> Tensor:
        for layer in self.layers[:-1]:
            x = layer(x, edges).relu()
        return self.layers[-1](x, edges)


def normalized(pairs: Tensor) -> Edges:
    """Adds a loop at each node, and divides each edge by the root of its nodes' degrees."""
    sources, targets = torch.cat([pairs, torch.arange(NODES, device=DEVICE).expand(2, -1)], dim=1)
    scales = torch.bincount(targets).float().rsqrt()
    return sources.clone(), targets.clone(), scales[sources] * scales[targets]


def as_csr(sources: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    places = torch.stack([targets, sources])
    with torch.sparse.check_sparse_tensor_invariants():
        return torch.sparse_coo_tensor(places, weights, (NODES, NODES)).coalesce().to_sparse_csr()


def train(network: Network, edges: Any, compiles: bool) -> tuple[Tensor, float]:
    """Returns each step's loss, and the milliseconds per step."""
    torch.manual_seed(1)
    features = torch.randn(NODES, WIDTH, device=DEVICE)
    labels = features[:, :CLASSES].argmax(1)
    network.load_state_dict(Network(PlainLayer).state_dict())
    network.to(DEVICE)
    with torch.no_grad():
        for layer in network.layers:
            layer.lin.weight *= 8  # so that the loss depends on the edges from the first step
        network(features, edges)  # GCNConv caches its normalisation here, and not while compiling
    optimizer = torch.optim.SGD(network.parameters(), lr=0.05)
    model = torch.compile(network) if compiles else network

    def step() -> Tensor:
        optimizer.zero_grad()
        # The mean is separate, since cross_entropy's own is slow for so many rows.
        losses = torch.nn.functional.cross_entropy(model(features, edges), labels, reduction="none")
        loss = losses.mean()
        loss.backward()
        optimizer.step()
        return loss.detach()

    losses = [step() for _ in range(WARM_UP_STEPS)]
    torch.cuda.synchronize()
    start = time.perf_counter()
    losses += [step() for _ in range(TIMED_STEPS)]
    torch.cuda.synchronize()
    return torch.stack(losses), (time.perf_counter() - start) * 1000 / TIMED_STEPS


def main() -> None:
    warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
    torch.manual_seed(0)
    sources = torch.randint(NODES, (EDGES,), device=DEVICE)
    pairs = torch.stack([sources, (sources + torch.randint_like(sources, 1, NODES)) % NODES])
    edges = normalized(pairs)
    stock: Callable[[int, int], torch.nn.Module] = PlainLayer
    for_csr, stock_edges, name = stock, edges, "PyTorch"
    if importlib.util.find_spec("torch_geometric"):
        convolution = importlib.import_module("torch_geometric.nn").GCNConv
        stock, for_csr = partial(convolution, cached=True), partial(convolution, normalize=False)
        stock_edges, name = pairs, "GCNConv"

    results = {
        name: train(Network(stock), stock_edges, False),
        f"{name}, compiled": train(Network(stock), stock_edges, True),
        f"{name}, CSR matrix": train(Network(for_csr), as_csr(*edges), False),
        "Contend": train(Network(ContendLayer), edges, False),
        "Contend, compiled": train(Network(ContendLayer), edges, True),
    }
    expected, to_beat = results[name][0], results[f"{name}, compiled"][1]
    for title, (losses, milliseconds) in results.items():
        speed = f"{to_beat / milliseconds:.2f}× as fast as {name} compiled"
        print(f"{title:20} {milliseconds:6.2f} ms per step, {speed}, last loss {losses[-1]:.5f}")
    for losses, _ in results.values():
        torch.testing.assert_close(losses, expected, rtol=1e-4, atol=0)  # sums round by their order
    print("The losses agree.")


if __name__ == "__main__":
    main()
