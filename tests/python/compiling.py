"""torch.compile as the tests use it. Without PyTorch, a file that imports this is skipped."""

import pytest

torch = pytest.importorskip("torch")


def compiled(function, backend="aot_eager", **options):
    return torch.compile(function, fullgraph=True, backend=backend, **options)
