"""Compares a table of calls with PyTorch's, as one module that is run, compiled or exported.

An entry is the shape of a row, Contend's call and PyTorch's. Each takes a table, an index into it,
and a row for each index.
"""

import pytest

from compiling import compiled

torch = pytest.importorskip("torch")

dtypes = pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=["f32", "bf16"])


class AllCalls(torch.nn.Module):
    """One graph for all, since tracing and compiling take most of the time."""

    def __init__(self, calls, ours):
        super().__init__()
        self.calls = {name: entry[1 if ours else 2] for name, entry in calls.items()}

    def forward(self, tables, index, sources):
        return {name: call(tables[name], index, sources[name]) for name, call in self.calls.items()}


def whole(device, dtype, *shape):
    """Such values have exact sums, and many ties."""
    return torch.randint(-2, 3, shape, device=device).to(dtype).requires_grad_()


def arguments(calls, device, dtype, cells, n):
    tables, sources = (
        {name: whole(device, dtype, size, *row) for name, (row, *_) in calls.items()}
        for size in (cells, n)
    )
    return tables, torch.randint(cells, (n,), device=device), sources


def with_gradients(module, tables, index, sources):
    outputs = module(tables, index, sources)
    factors = [(torch.arange(y.numel()) % 3 - 1).to(y).view(y.shape) for y in outputs.values()]
    names = [f"{kind} of {name}" for kind in ("table", "source") for name in outputs]
    inputs = [*tables.values(), *sources.values()]
    gradients = torch.autograd.grad(list(outputs.values()), inputs, factors)
    return outputs | dict(zip(names, gradients, strict=True))


def exported(module, example, strict):
    cells, n = ({0: torch.export.Dim(name, min=5)} for name in ("cells", "n"))
    shapes = dict.fromkeys(module.calls, cells), n, dict.fromkeys(module.calls, n)
    return torch.export.export(module, example, dynamic_shapes=shapes, strict=strict).module()


WAYS = {
    "eager": lambda module, example: module,
    "compiled": lambda module, example: compiled(module, dynamic=True),
    "exported": lambda module, example: exported(module, example, strict=False),
    "exported strictly": lambda module, example: exported(module, example, strict=True),
    "inductor": lambda module, example: compiled(module, "inductor", dynamic=True),
}


def expect_pytorchs_results_and_gradients(calls, device, way, dtype):
    if way == "inductor" and dtype == torch.float32:
        pytest.skip("it compiles slowly, and bfloat16 is the harder case")
    cases = [arguments(calls, device, dtype, cells, n) for cells, n in [(7, 40), (30, 11)]]
    ours = WAYS[way](AllCalls(calls, ours=True), cases[0])
    with torch._dynamo.config.patch(error_on_recompile=way == "compiled"):
        for case in cases:
            expected = with_gradients(AllCalls(calls, ours=False), *case)
            torch.testing.assert_close(with_gradients(ours, *case), expected)
