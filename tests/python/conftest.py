"""tests/run.sh installs the package into the build folder, and puts that on PYTHONPATH."""

import os

import numpy as np
import pytest


def import_with_gpu(name):
    """With no GPU the test is skipped, unless one is required. A missing library is a skip."""
    module = pytest.importorskip(name)
    if not module.cuda.is_available():
        (pytest.fail if os.environ.get("CONTEND_REQUIRE_GPU") == "1" else pytest.skip)("no GPU")
    return module


class OnTorch:
    def __init__(self):
        self.module = import_with_gpu("torch")
        self.kind = self.module.Tensor

    def to_gpu(self, array):
        return self.module.from_numpy(array.copy()).cuda()

    def to_host(self, array):
        return array.cpu().numpy()

    def side_stream(self):
        return self.module.cuda.stream(self.module.cuda.Stream())


class OnCuPy:
    def __init__(self):
        self.module = import_with_gpu("cupy")
        self.kind = self.module.ndarray

    def to_gpu(self, array):
        return self.module.asarray(np.ascontiguousarray(array))

    def to_host(self, array):
        return array.get()

    def side_stream(self):
        return self.module.cuda.Stream(non_blocking=True)


@pytest.fixture(scope="session", params=[OnTorch, OnCuPy], ids=["torch", "cupy"])
def gpu(request):
    return request.param()


@pytest.fixture
def kernels_on_cpu(monkeypatch):
    """Puts PyTorch's CPU calls in place of the compiled module."""
    torch = pytest.importorskip("torch")

    def scatter(reduce, start, *capsules):
        output, index, source = map(torch.from_dlpack, capsules)
        if start is not None:
            output.copy_(torch.from_dlpack(start))
        valid = (index >= 0) & (index < len(output))
        if reduce == "sum":
            output.index_add_(0, index[valid], source[valid])
        else:
            output.scatter_reduce_(0, index[valid], source[valid], reduce)

    def index_add(library, name, output, index_name, index, source_name, source, exact, start):
        scatter("sum", start, output, index, source)

    def scatter_extreme(library, name, output, index, source, greatest, start):
        scatter("amax" if greatest else "amin", start, output, index, source)

    def bincount(library, *capsules):
        x, counts = map(torch.from_dlpack, capsules)
        counts.copy_(torch.bincount(x[x >= 0], minlength=len(counts)))

    def histogram(library, *arguments):
        a, *outputs = map(torch.from_dlpack, arguments[:3])
        found = torch.histogram(a, len(outputs[0]), range=arguments[3:])
        for output, values in zip(outputs, found, strict=True):
            output.copy_(values)

    def check(library, arrays):
        assert not (torch.is_grad_enabled() and any(a.requires_grad for a in arrays.values()))

    for function in (index_add, scatter_extreme, bincount, histogram):
        monkeypatch.setattr(f"contend._native.{function.__name__}", function)
    monkeypatch.setattr("contend._arrays.Torch.check", check)


@pytest.fixture(scope="session")
def torch_with_gpu():
    return import_with_gpu("torch")
