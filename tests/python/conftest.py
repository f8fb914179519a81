"""tests/run.sh installs the package into the build folder, and puts that on PYTHONPATH."""

import importlib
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


class OnStandIns(OnTorch):
    """PyTorch on the CPU, to test the package's Python code, and the tests, with no GPU."""

    def __init__(self):
        self.module = pytest.importorskip("torch")
        self.kind = self.module.Tensor
        if self.module.cuda.is_available():
            pytest.skip("it runs on the GPU instead")

    def to_gpu(self, array):
        return self.module.from_numpy(array.copy())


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


STOOD_IN_FOR = "index_add", "index_reduce", "scatter_extreme", "bincount", "histogram", "find_bins"


def use_stand_ins(patch):
    """Puts calls on the CPU in place of the compiled module."""
    pytest.importorskip("torch")
    stand_ins = importlib.import_module("stand_ins")
    for name in STOOD_IN_FOR:
        patch.setattr(f"contend._native.{name}", getattr(stand_ins, name))
    patch.setattr("contend._arrays.Torch.is_on_gpu", lambda library, array: not array.is_meta)


@pytest.fixture
def kernels_on_cpu(monkeypatch):
    """It shares the test's `monkeypatch`, so that all patches are undone in order."""
    use_stand_ins(monkeypatch)


@pytest.fixture(
    scope="module", params=[OnTorch, OnCuPy, OnStandIns], ids=["torch", "cupy", "stand-ins"]
)
def library(request):
    """Like `gpu`, for tests that also run with no GPU."""
    with pytest.MonkeyPatch.context() as patch:
        if request.param is OnStandIns:
            use_stand_ins(patch)
        yield request.param()


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    """For tests of contend.torch. Where the real kernels can run, the stand-ins do not."""
    torch = pytest.importorskip("torch")
    if request.param == "cpu" and torch.cuda.is_available():
        pytest.skip("it runs on the GPU instead")
    request.getfixturevalue("torch_with_gpu" if request.param == "cuda" else "kernels_on_cpu")
    torch.manual_seed(0)
    torch.compiler.reset()
    return request.param


@pytest.fixture(scope="session")
def torch_with_gpu():
    return import_with_gpu("torch")
