"""The module checks the device last, so NumPy's arrays reach every other error."""

import ctypes
import subprocess
import sys

import numpy as np
import pytest

import contend
from contend import _native

OUTPUT = np.zeros((5, 4), "f4")
INDEX = np.zeros(3, "i8")
SOURCE = np.zeros((3, 4), "f4")


def add(output=OUTPUT, index=INDEX, source=SOURCE, start=None, source_index=None, weights=None):
    arrays = "out", output, "index", index, "source", source
    _native.index_add("no library", *arrays, False, start, 0, 1.0, source_index, weights)


def view(array, shape, strides):
    return np.lib.stride_tricks.as_strided(array, shape, [s * array.itemsize for s in strides])


@pytest.mark.parametrize(
    ("arrays", "error", "message"),
    [
        ({"output": OUTPUT.astype("u1")}, TypeError, "out must have one of the types int32, "),
        ({"index": INDEX.astype("f4")}, TypeError, "index must have one of the types uint32, "),
        ({"source": SOURCE.astype("f8")}, TypeError, "source must have the type float32$"),
        ({"output": np.zeros((), "f4")}, ValueError, "out must have at least one dimension"),
        ({"index": np.zeros((3, 1), "i8")}, ValueError, r"index must have one dim.* \(3, 1\)"),
        ({"index": np.zeros(6, "i8")[::2]}, ValueError, "index must be contiguous"),
        ({"source": SOURCE[:2]}, ValueError, "source has the length 2, but the index has 3"),
        ({"source": SOURCE[:, :3]}, ValueError, r"source has the shape \(3, 3\), and out has \(5"),
        ({"source": SOURCE.reshape(3, 2, 2)}, ValueError, "only their first dimensions may"),
        ({"output": np.zeros((4, 5), "f4").T}, ValueError, "out must be contiguous in all dim"),
        ({"output": OUTPUT[::-1]}, ValueError, "out must not have a negative stride"),
        ({"output": view(OUTPUT, (5, 4), (3, 1))}, ValueError, "out has rows that overlap each"),
        ({"output": view(OUTPUT, (2**31 + 1, 4), (4, 1))}, ValueError, "out must not be longer"),
        ({"start": np.ndarray((5, 4), "f4", bytearray(81), 1)}, ValueError, "input must be align"),
        ({"source": OUTPUT[2:]}, ValueError, "out overlaps source"),
        ({"index": OUTPUT.ravel().view("i4")[-3:]}, ValueError, "out overlaps index"),
        ({"source_index": INDEX[:2]}, ValueError, "source_index has the length 2, but the index"),
        ({"source_index": SOURCE[0, :3]}, TypeError, "source_index must have one of the types"),
        ({"weights": np.zeros(4, "f4")}, ValueError, "weights has the length 4, but the index"),
        ({"weights": np.zeros(3)}, TypeError, "weights must have the type float32$"),
        ({"weights": SOURCE}, ValueError, "weights must have one dimension"),
        ({"weights": OUTPUT[0, :3]}, ValueError, "out overlaps weights"),
    ],
)
def test_a_bad_array_is_named(arrays, error, message):
    with pytest.raises(error, match=message):
        add(**arrays)


@pytest.mark.parametrize(
    "arrays",
    [
        {},
        {"start": OUTPUT.copy()},
        {"source": SOURCE[:1], "source_index": INDEX.astype("i4"), "weights": SOURCE[0, :3]},
        {"output": OUTPUT.astype("f2"), "source": SOURCE.astype("f2"), "weights": SOURCE[0, :3]},
        {"output": np.zeros((5, 9), "f4")[:, 2:6]},
        {"source": view(SOURCE, (3, 4), (0, 1))},
        {"output": OUTPUT[:2], "source": OUTPUT[2:]},
        {"index": INDEX[:0], "source": OUTPUT[:0]},
        {"output": np.zeros((5, 2, 2), "f2"), "source": np.zeros((3, 2, 2), "f2")},
    ],
)
def test_a_good_layout_fails_only_for_its_device(arrays):
    with pytest.raises(ValueError, match=r"^out must be on a CUDA device"):
        add(**arrays)


def claiming_gpu(array, number):
    """A DLPack capsule whose DLTensor names that CUDA device. It follows the data's pointer."""
    capsule = array.__dlpack__()
    signature = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    tensor = signature(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
    (ctypes.c_int32 * 2).from_address(tensor + 8)[:] = 2, number
    return capsule


def test_arrays_on_two_devices_are_refused():
    with pytest.raises(ValueError, match=r"^source is on device 1, but out is on device 0$"):
        add(claiming_gpu(OUTPUT, 0), claiming_gpu(INDEX, 0), claiming_gpu(SOURCE, 1))
    with pytest.raises(ValueError, match=r"^weights must be on a CUDA device"):
        add(*(claiming_gpu(each, 0) for each in (OUTPUT, INDEX, SOURCE)), weights=SOURCE[0, :3])
    with pytest.raises(ValueError, match=r"^index must be on a CUDA device"):
        add(claiming_gpu(OUTPUT, 0), INDEX, claiming_gpu(SOURCE, 0))


def test_a_tensor_without_memory_is_refused():
    torch = pytest.importorskip("torch")
    with pytest.raises(ValueError, match=r"^source has no memory of its own"):
        add(source=torch.utils.dlpack.to_dlpack(torch._efficientzerotensor(3, 4)))


def test_the_other_calls_check_their_arrays_too():
    counts = np.zeros(4, "i8")
    with pytest.raises(TypeError, match=r"^x must have one of the types uint8"):
        _native.bincount("no library", np.zeros(3, "f4"), counts)
    with pytest.raises(TypeError, match=r"^a must have one of the types"):
        _native.histogram("no library", np.zeros(3, "?"), counts, np.zeros(5), 0, 1, 64)
    with pytest.raises(ValueError, match=r"^input must have one dimension"):
        _native.scatter_extreme("no library", "input", OUTPUT, INDEX, SOURCE, True, None, 0)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: contend.bincount(INDEX), "x"),
        (lambda: contend.histogram([0.5]), "a"),
        (lambda: contend.index_add(OUTPUT, 0, INDEX, SOURCE), "input"),
        (lambda: contend.index_reduce(OUTPUT, 0, INDEX, SOURCE, "mean"), "input"),
        (lambda: contend.scatter_min(OUTPUT, 0, INDEX, SOURCE), "input"),
    ],
)
def test_an_array_of_another_library_is_refused(call, name):
    with pytest.raises(TypeError, match=f"^{name} must be a PyTorch or CuPy array on a GPU, not "):
        call()


def test_importing_it_loads_neither_pytorch_nor_cupy():
    code = "import sys, contend; print({'torch', 'cupy'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout == "set()\n"
