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


@pytest.fixture(scope="session")
def torch_with_gpu():
    return import_with_gpu("torch")
