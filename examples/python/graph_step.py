"""Trains a graph network with torch.index_add, and again with contend.torch.index_add."""

import time
from collections.abc import Callable

import torch

import contend.torch

DEVICE = "cuda"
NODES, EDGES, WIDTH, CLASSES = 170_000, 4_000_000, 128, 40
WARM_UP_STEPS, TIMED_STEPS = 3, 10


def train(index_add: Callable[..., torch.Tensor]) -> tuple[torch.Tensor, float]:
    """Returns each step's loss, and the milliseconds per step."""
    torch.manual_seed(0)
    senders, receivers = torch.randint(NODES, (2, EDGES), device=DEVICE)
    neighbourhood = torch.bincount(receivers, minlength=NODES).unsqueeze(1) + 1
    features = torch.randn(NODES, WIDTH, device=DEVICE)
    labels = features[:, :CLASSES].argmax(1)

    layers = torch.nn.ModuleList(torch.nn.Linear(WIDTH, WIDTH) for _ in range(2)).to(DEVICE)
    head = torch.nn.Linear(WIDTH, CLASSES, device=DEVICE)
    optimizer = torch.optim.SGD([*layers.parameters(), *head.parameters()], lr=0.1)

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        nodes = features
        for layer in layers:
            messages = nodes.index_select(0, senders)
            sums = index_add(nodes, 0, receivers, messages)  # the one line that differs
            nodes = layer(sums * neighbourhood.rsqrt()).relu()
        loss = torch.nn.functional.cross_entropy(head(nodes), labels)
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
    expected, before = train(torch.index_add)
    losses, after = train(contend.torch.index_add)
    print(f"torch.index_add:         {before:.2f} ms per step, last loss {expected[-1]:.5f}")
    print(f"contend.torch.index_add: {after:.2f} ms per step, last loss {losses[-1]:.5f}")
    torch.testing.assert_close(losses, expected, rtol=1e-4, atol=0)  # sums round by their order
    print("The losses agree.")


if __name__ == "__main__":
    main()
