"""NumPy arrays as DLPack tensors, and back. NumPy's own support lacks booleans in many versions."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from typing import Any

from numpy.typing import NDArray

from .library import Lease, Release

CPU = 1
TYPE_CODES = {"i": 0, "u": 1, "f": 2, "b": 6}
KINDS = {code: kind for kind, code in TYPE_CODES.items()}


class Tensor(ctypes.Structure):
    _fields_ = [("data", c_void_p), ("device_type", c_int32), ("device_id", c_int32),
                ("ndim", c_int32), ("code", c_uint8), ("bits", c_uint8), ("lanes", c_uint16),
                ("shape", POINTER(c_int64)), ("strides", POINTER(c_int64)),
                ("byte_offset", c_uint64)]


class ManagedTensor(Tensor):
    _fields_ = [("manager_ctx", c_void_p), ("deleter", Release)]


def describe(array: NDArray[Any]) -> Tensor:
    """The tensor keeps the array, or the copy that DLPack needed, alive."""
    size, flags = array.itemsize, array.flags
    if not (array.dtype.isnative and flags.aligned):
        array = array.astype(array.dtype.newbyteorder("="))
    lengths = c_int64 * array.ndim
    strides = None if array.flags.c_contiguous else lengths(*(s // size for s in array.strides))
    tensor = Tensor(array.ctypes.data, CPU, 0, array.ndim, TYPE_CODES[array.dtype.kind], 8 * size,
                    1, lengths(*array.shape), strides)
    tensor.array = array
    return tensor


def adopt(address: int) -> NDArray[Any]:
    """Takes over a managed tensor in the host's memory."""
    tensor = ManagedTensor.from_address(address)
    return Lease(tensor.deleter, address).view(
        (tensor.data or 0) + tensor.byte_offset, tuple(tensor.shape[:tensor.ndim]),
        f"<{KINDS[tensor.code]}{tensor.bits // 8}")
