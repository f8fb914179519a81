"""What the kernels need from PyTorch and CuPy. It imports neither: the caller has done that."""

import sys
from functools import cache
from types import ModuleType
from typing import Any, Protocol, TypeVar

Array = TypeVar("Array")
Shape = int | tuple[int, ...]


def type_name(dtype: object) -> str:
    """The same for both libraries, such as "float32"."""
    return str(dtype).removeprefix("torch.")


class Library(Protocol):
    """A library of arrays. New arrays are on the device of `like`."""

    module: ModuleType
    boolean: object  # the type
    counts_from_end: bool  # whether the index -1 means the last row
    keeps_float32_weights: bool  # whether its bincount sums those in float32, and not in float64
    truncates_alpha: bool  # whether it adds integers with a fractional alpha

    def check(self, arrays: dict[str, Any]) -> None:
        """Raises an error if the kernels cannot use one of these arrays of the library's."""

    def capsule(self, array: Any) -> object:
        """Exports by DLPack, with no copy and no synchronisation."""

    def changed(self, array: Any) -> Any:
        """Records that a kernel has written to `array`, and returns it."""

    def extremes(self, array: Any) -> tuple[float, float]:
        """The least and the greatest value, as exact Python numbers. Waits for the GPU."""

    def contiguous(self, array: Any, dtype: Any = None) -> Any: ...
    def is_contiguous(self, array: Any) -> bool: ...
    def has_whole_rows(self, array: Any) -> bool: ...
    def repeats_a_row(self, array: Any) -> bool: ...
    def empty_like(self, array: Any) -> Any: ...
    def new(self, like: Any, shape: Shape, dtype: Any, *, zeros: bool) -> Any: ...
    def wants_determinism(self) -> bool: ...
    def stream(self, device: int) -> int: ...

    def allocate(self, device: int, size: int) -> tuple[object, int]:
        """Returns the owner of `size` bytes, and their address."""


class Torch:
    counts_from_end = False
    keeps_float32_weights = True
    truncates_alpha = True

    def __init__(self) -> None:
        self.module = sys.modules["torch"]
        self.boolean = self.module.bool
        self.forward_ad = self.module.autograd.forward_ad
        # PyTorch's own functions, with no method around them: a small call is mostly such steps.
        self.capsule = self.module.utils.dlpack.to_dlpack
        self.is_contiguous = self.module.Tensor.is_contiguous
        self.empty_like = self.module.empty_like
        self.wants_determinism = self.module.are_deterministic_algorithms_enabled

    def is_on_gpu(self, array: Any) -> bool:
        on_gpu: bool = array.is_cuda
        return on_gpu

    def in_forward_mode(self) -> bool:
        # A private name. The public unpack_dual is slower, and sees no tangent inside a `vmap`.
        level: int = self.forward_ad._current_level
        return level >= 0

    def check(self, arrays: dict[str, Any]) -> None:
        dense, in_forward_mode = self.module.strided, self.in_forward_mode()
        for name, array in arrays.items():
            if not self.is_on_gpu(array):
                raise ValueError(f"{name} must be on a CUDA device, but is on {array.device}")
            if array.layout is not dense or array.is_neg() or array.is_nested:
                raise ValueError(f"{name} must be a plain dense tensor")
            if array.requires_grad and self.module.is_grad_enabled():
                raise ValueError(f"{name} requires a gradient: use contend.torch, or detach it")
            if in_forward_mode and self.forward_ad.unpack_dual(array).tangent is not None:
                raise ValueError(f"{name} has a tangent: use contend.torch, or detach it")

    def changed(self, array: Any) -> Any:
        # Autograd then notices if it had saved the old values.
        self.module.autograd.graph.increment_version(array)
        return array

    def extremes(self, array: Any) -> tuple[float, float]:
        torch = self.module
        if array.is_cuda and torch.cuda.is_current_stream_capturing():
            raise RuntimeError(
                "A CUDA graph cannot wait for the GPU. Give bincount a length, "
                "and histogram a range of Python numbers."
            )
        offset = 0
        if not array.dtype.is_signed and array.itemsize > 1:
            # PyTorch cannot compare these. Flipping the top bit keeps their order as signed values.
            signed = getattr(torch, type_name(array.dtype).removeprefix("u"))
            offset = torch.iinfo(signed).min
            array = array.view(signed) ^ offset
        least, greatest = torch.stack(array.aminmax()).tolist()
        return least - offset, greatest - offset

    def contiguous(self, array: Any, dtype: Any = None) -> Any:
        return (array if dtype is None else array.to(dtype)).contiguous()

    def has_whole_rows(self, array: Any) -> bool:
        return bool(array.ndim == 2 and array.stride(1) == 1)

    def repeats_a_row(self, array: Any) -> bool:
        return bool(array.stride(0) == 0)

    def new(self, like: Any, shape: Shape, dtype: Any, *, zeros: bool) -> Any:
        return (like.new_zeros if zeros else like.new_empty)(shape, dtype=dtype)

    def stream(self, device: int) -> int:
        # A private name, which torch.compile's generated code also calls. The public
        # torch.cuda.current_stream takes ten times as long.
        stream: int = self.module._C._cuda_getCurrentRawStream(device)
        return stream

    def allocate(self, device: int, size: int) -> tuple[object, int]:
        storage = self.module.empty(size, dtype=self.module.uint8, device=device)
        return storage, storage.data_ptr()


class CuPy:
    """CuPy works on the current device, so each step that may launch or allocate sets that."""

    counts_from_end = True
    keeps_float32_weights = False
    truncates_alpha = False

    def __init__(self) -> None:
        self.module = sys.modules["cupy"]
        self.boolean = self.module.dtype(bool)

    def check(self, arrays: dict[str, Any]) -> None:
        pass

    def capsule(self, array: Any) -> object:
        with array.device:
            return array.__dlpack__(stream=-1)

    def changed(self, array: Any) -> Any:
        return array

    def extremes(self, array: Any) -> tuple[float, float]:
        with array.device:
            return array.min().item(), array.max().item()

    def contiguous(self, array: Any, dtype: Any = None) -> Any:
        with array.device:
            return self.module.asarray(array, dtype, order="C")

    def is_contiguous(self, array: Any) -> bool:
        return bool(array.flags.c_contiguous)

    def has_whole_rows(self, array: Any) -> bool:
        if array.ndim != 2:
            return False
        between, within = array.strides
        return bool(within == array.itemsize and between >= 0 and between % within == 0)

    def empty_like(self, array: Any) -> Any:
        with array.device:
            return self.module.empty(array.shape, array.dtype)

    def repeats_a_row(self, array: Any) -> bool:
        return bool(array.strides[0] == 0)

    def new(self, like: Any, shape: Shape, dtype: Any, *, zeros: bool) -> Any:
        with like.device:
            return (self.module.zeros if zeros else self.module.empty)(shape, dtype)

    def wants_determinism(self) -> bool:
        return False

    def stream(self, device: int) -> int:
        return int(self.module.cuda.get_current_stream(device).ptr)

    def allocate(self, device: int, size: int) -> tuple[object, int]:
        storage = self.module.cuda.alloc(size)  # the module has made `device` current
        return storage, storage.ptr


@cache
def _library_for(kind: type) -> Library | None:
    for module, array, library in (("torch", "Tensor", Torch), ("cupy", "ndarray", CuPy)):
        if module in sys.modules and issubclass(kind, getattr(sys.modules[module], array)):
            return library()
    return None


def library_of(**arrays: object) -> Library:
    """Checks that the arrays are all of one library, and on a GPU."""
    first: Library | None = None
    kind: Any = None
    for name, array in arrays.items():
        if type(array) is kind:
            continue
        kind = type(array)
        library = _library_for(kind)
        if library is None:
            given = f"{kind.__module__}.{kind.__qualname__}"
            raise TypeError(f"{name} must be a PyTorch or CuPy array on a GPU, not {given}")
        first = first or library
        if library.module is not first.module:
            raise TypeError(
                f"{name} is from {library.module.__name__}, "
                f"but {next(iter(arrays))} is from {first.module.__name__}"
            )
    assert first is not None
    first.check(arrays)
    return first
