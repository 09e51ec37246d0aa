"""Arrays of PyTorch, CuPy, JAX and other libraries that speak DLPack, in and out.

No such library is imported here: whoever holds one of its arrays has done that.
"""

from __future__ import annotations

import ctypes
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import malformed

# DLPack's kinds of device, and its number for CUDA's default stream.
HOST, CUDA, PINNED_HOST, CUDA_MANAGED = 1, 2, 3, 13
DEFAULT_STREAM, DO_NOT_SYNCHRONISE = 1, -1
UNUSED = b"dltensor"  # a capsule's name, until a library takes it over


class _ManagedTensor(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("device_type", ctypes.c_int32),
                ("device_id", ctypes.c_int32), ("ndim", ctypes.c_int32), ("dtype", ctypes.c_uint32),
                ("shape", ctypes.c_void_p), ("strides", ctypes.c_void_p),
                ("byte_offset", ctypes.c_uint64), ("manager_ctx", ctypes.c_void_p),
                ("deleter", ctypes.CFUNCTYPE(None, ctypes.c_void_p))]


def _python_function(name: str, *types: Any) -> Any:
    """With a prototype of our own, since other packages set their own on ctypes.pythonapi."""
    return ctypes.PYFUNCTYPE(*types)((name, ctypes.pythonapi))


_new_capsule = _python_function("PyCapsule_New", ctypes.py_object, ctypes.c_void_p,
                                ctypes.c_char_p, ctypes.c_void_p)
_capsule_address = _python_function("PyCapsule_GetPointer", ctypes.c_void_p, ctypes.py_object,
                                    ctypes.c_char_p)
_capsule_has_name = _python_function("PyCapsule_IsValid", ctypes.c_int, ctypes.py_object,
                                     ctypes.c_char_p)


class _Export:
    """A result on its way to a library's from_dlpack. Its work is done, so no stream need wait."""

    def __init__(self, address: int) -> None:
        self.managed = _ManagedTensor.from_address(address)
        self.capsule = _new_capsule(address, UNUSED, None)

    def __dlpack__(self, **wishes: Any) -> Any:
        return self.capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.managed.device_type, self.managed.device_id


class Kind:
    """A caller's library and device. This one serves any that follows the array API standard."""

    def __init__(self, tensor: Any) -> None:
        self.device: Any = getattr(tensor, "device", None)
        self.library: Any = (tensor.__array_namespace__() if hasattr(tensor, "__array_namespace__")
                             else sys.modules[type(tensor).__module__.partition(".")[0]])

    def lend(self, tensor: Any) -> tuple[Any, int]:
        """A capsule, and the CUDA stream whose work so far writes the tensor."""
        return tensor.__dlpack__(stream=DEFAULT_STREAM), DEFAULT_STREAM

    def to_numpy(self, tensor: Any) -> NDArray[Any]:
        if hasattr(tensor, "__array__"):
            return _widened(np.asarray(tensor))
        numpy: Any = np
        if _device_type(tensor) in (HOST, PINNED_HOST):
            return np.asarray(numpy.from_dlpack(tensor))
        return np.asarray(numpy.from_dlpack(tensor, device="cpu"))

    def from_numpy(self, array: NDArray[Any]) -> Any:
        if not hasattr(self.library, "asarray"):
            return array
        return self.library.asarray(array, device=self.device)

    def cast(self, tensor: Any, type_name: str) -> Any:
        return self.library.astype(tensor, getattr(self.library, type_name))

    def from_managed(self, address: int) -> Any:
        """Takes over a DLManagedTensor, even if it raises."""
        export = _Export(address)
        try:
            return self._from_export(export)
        finally:
            if _capsule_has_name(export.capsule, UNUSED):
                export.managed.deleter(address)

    def _from_export(self, export: _Export) -> Any:
        return self.library.from_dlpack(export)


class _Torch(Kind):
    def __init__(self, tensor: Any) -> None:
        self.device, self.library = tensor.device, sys.modules["torch"]

    def lend(self, tensor: Any) -> tuple[Any, int]:
        # Labels have no gradient. PyTorch gathers a view in one pass, where the engine takes two.
        dense = tensor.detach().resolve_neg().contiguous()
        return (self.library.utils.dlpack.to_dlpack(dense),
                self.library.cuda.current_stream(self.device).cuda_stream)

    def to_numpy(self, tensor: Any) -> NDArray[Any]:
        host = tensor.detach().cpu().resolve_neg()
        return np.asarray((host.float() if host.dtype == self.library.bfloat16 else host).numpy())

    def from_numpy(self, array: NDArray[Any]) -> Any:
        if not hasattr(self.library, array.dtype.name):  # uint16 and uint32, before PyTorch 2.3
            array = array.astype(np.promote_types(array.dtype, np.int8))
        return self.library.from_numpy(np.require(array, requirements="W")).to(self.device)

    def cast(self, tensor: Any, type_name: str) -> Any:
        return tensor.to(getattr(self.library, type_name))

    def _from_export(self, export: _Export) -> Any:
        return self.library.from_dlpack(export.capsule)


class _CuPy(Kind):
    def __init__(self, tensor: Any) -> None:
        self.device, self.library = tensor.device, sys.modules["cupy"]

    def lend(self, tensor: Any) -> tuple[Any, int]:
        with self.device:
            dense = tensor if tensor.flags.c_contiguous else tensor.copy()
            return (dense.__dlpack__(stream=DO_NOT_SYNCHRONISE),
                    self.library.cuda.get_current_stream().ptr)

    def to_numpy(self, tensor: Any) -> NDArray[Any]:
        return _widened(tensor.get())

    def from_numpy(self, array: NDArray[Any]) -> Any:
        with self.device:
            return self.library.asarray(array, blocking=True)

    def cast(self, tensor: Any, type_name: str) -> Any:
        with self.device:
            return tensor.astype(type_name)


class _Jax(Kind):
    def __init__(self, tensor: Any) -> None:
        self.device = min(tensor.devices(), key=lambda device: device.id)
        self.library = sys.modules["jax.numpy"]

    def from_numpy(self, array: NDArray[Any]) -> Any:
        return sys.modules["jax"].device_put(array, self.device)


_KINDS = [("torch", "Tensor", _Torch), ("cupy", "ndarray", _CuPy), ("jax", "Array", _Jax)]


def _widened(array: NDArray[Any]) -> NDArray[Any]:
    return array.astype(np.float32) if array.dtype.name == "bfloat16" else array


def _device_type(tensor: Any) -> int | None:
    """None for what DLPack cannot describe, such as an array spread over several devices."""
    try:
        return int(tensor.__dlpack_device__()[0])
    except (BufferError, ValueError):
        return None


def is_tensor(value: Any) -> bool:
    """Whether it is an array of another library than NumPy or Arrow."""
    return (hasattr(type(value), "__dlpack__") and not isinstance(value, np.ndarray)
            and not hasattr(value, "__arrow_c_array__"))


def kind_of(tensor: Any) -> Kind:
    for module, name, kind in _KINDS:
        if isinstance(tensor, getattr(sys.modules.get(module), name, ())):
            return kind(tensor)
    return Kind(tensor)


def on_cuda(value: Any) -> bool:
    """Whether the engine can take it where it is, and its library can take the results."""
    return (is_tensor(value) and _device_type(value) in (CUDA, CUDA_MANAGED)
            and hasattr(kind_of(value).library, "from_dlpack"))


def _refusal(tensor: Any, error: Exception) -> Exception:
    return malformed(f"This {type(tensor).__name__} cannot be read as a dense array: {error}")


def to_numpy(tensor: Any) -> NDArray[Any]:
    """A view or a copy on the host. bfloat16 becomes float32, which holds each value exactly."""
    try:
        return kind_of(tensor).to_numpy(tensor)
    except (BufferError, NotImplementedError, TypeError) as error:
        raise _refusal(tensor, error) from error


class Loan:
    """A CUDA tensor as the engine takes it. The DLTensor at `address` lasts as long as this."""

    def __init__(self, tensor: Any) -> None:
        try:
            self._capsule, self.stream = kind_of(tensor).lend(tensor)
        except (BufferError, NotImplementedError, TypeError) as error:
            raise _refusal(tensor, error) from error
        self.address: int = _capsule_address(self._capsule, UNUSED)


def is_on_device(address: int) -> bool:
    """Whether the host must not read the data of the DLManagedTensor there."""
    return bool(_ManagedTensor.from_address(address).device_type != HOST)
