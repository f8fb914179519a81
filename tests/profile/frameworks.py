"""Programs to profile, chosen by the first argument. Each prints what it computed."""

import sys
import time


def train(steps: int = 20) -> None:
    """A transformer with an embedding and a pooling by index. Its times go to standard error."""
    import torch

    torch.manual_seed(0)
    layer = torch.nn.TransformerEncoderLayer(512, 8, 2048, dropout=0.0, batch_first=True)
    model = torch.nn.Sequential(
        torch.nn.Embedding(30_000, 512), torch.nn.TransformerEncoder(layer, 4)
    ).cuda()
    optimizer = torch.optim.AdamW(model.parameters(), 1e-4)
    tokens = torch.randint(30_000, (32, 256)).cuda()
    groups = torch.randint(10, (32 * 256,)).cuda()
    start = time.perf_counter()
    for step in range(1, steps + 1):
        with torch.autocast("cuda", torch.bfloat16):
            states = model(tokens).flatten(0, 1).float()
        pooled = states.new_zeros(10, 512).index_add(0, groups, states) / 800
        loss = torch.nn.functional.cross_entropy(pooled, torch.arange(10, device="cuda"))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step in (1, 20, steps):
            torch.cuda.synchronize()
            print(f"step {step} ended at {time.perf_counter() - start:.2f} s", file=sys.stderr)
        if step == 2:
            print(f"{loss.item():.1f}")


def geometric() -> None:
    import torch
    from torch_geometric.nn import GCNConv

    torch.manual_seed(0)
    edges = (torch.rand(2, 500_000) ** 3 * 50_000).long().cuda()
    features = torch.randn(50_000, 64).cuda()
    layer = GCNConv(64, 64).cuda()
    for _ in range(5):
        loss = layer(features, edges).square().mean()
        loss.backward()
    print(f"{loss.item():.4f}")


def triton_kernel() -> None:
    import torch
    import triton
    import triton.language as tl

    @triton.jit
    def count_keys(keys, counts, size: tl.constexpr):  # type: ignore[no-untyped-def]
        key = tl.load(keys + tl.program_id(0) * size + tl.arange(0, size))
        tl.atomic_add(counts + key, 1.0, sem="relaxed")

    globals()["tl"] = tl  # Triton looks for a kernel's names there
    keys = torch.arange(1 << 20, device="cuda") % 5
    counts = torch.zeros(5, device="cuda")
    for _ in range(5):
        count_keys[(1024,)](keys, counts, 1024)
    print(counts.tolist())


def cupy_scatter() -> None:
    import cupy

    keys = cupy.arange(1 << 20) % 5
    counts = cupy.zeros(5, "float32")
    for _ in range(5):
        cupy.add.at(counts, keys, 1)
    print(counts.tolist())


def torch_graph() -> None:
    import torch

    keys = torch.arange(1 << 20, device="cuda") % 5
    ones = torch.ones(1 << 20, device="cuda")
    counts = torch.zeros(5, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        counts.index_add_(0, keys, ones * 2)
    for _ in range(5):
        graph.replay()
    print(counts.tolist())


if __name__ == "__main__":
    globals()[sys.argv[1]](*map(int, sys.argv[2:]))
