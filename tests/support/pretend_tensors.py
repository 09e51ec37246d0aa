"""A small array library for the device that faults/pretend_cuda.c imitates.

Its own arrays are NumPy's under another name. Skerry's results lie where the host cannot read them.
"""

import ctypes
import os
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p

import numpy as np

from fault_switches import LIBRARY

DRIVER = LIBRARY.with_name("libpretend_cuda.so")
IS_LOADED = DRIVER.name in os.environ.get("LD_PRELOAD", "")
CUDA, BFLOAT = 2, 4
CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}
UNUSED, USED = b"dltensor", b"used_dltensor"


class Managed(ctypes.Structure):
    _fields_ = [("data", c_void_p), ("device_type", c_int32), ("device_id", c_int32),
                ("ndim", c_int32), ("code", c_uint8), ("bits", c_uint8), ("lanes", c_uint16),
                ("shape", POINTER(c_int64)), ("strides", POINTER(c_int64)), ("offset", c_uint64),
                ("context", c_void_p), ("deleter", ctypes.CFUNCTYPE(None, c_void_p))]


def python_function(name, *types):
    return ctypes.PYFUNCTYPE(*types)((name, ctypes.pythonapi))


new_capsule = python_function("PyCapsule_New", ctypes.py_object, c_void_p, c_void_p, c_void_p)
open_capsule = python_function("PyCapsule_GetPointer", c_void_p, ctypes.py_object, c_void_p)
rename_capsule = python_function("PyCapsule_SetName", ctypes.c_int, ctypes.py_object, c_void_p)


def mapped_bytes():
    """How much of Skerry's memory CUDA has mapped."""
    count = ctypes.CDLL(str(DRIVER)).pretend_mapped_bytes
    count.restype = ctypes.c_size_t
    return count()


class Tensor:
    def __init__(self, managed, dtype, owner=None):
        self.managed, self.dtype, self.owner = managed, dtype, owner
        self.device, self.ndim = managed.device_id, managed.ndim
        self.shape = tuple(managed.shape[:managed.ndim])

    def __del__(self):
        if self.owner is None:
            self.managed.deleter(ctypes.addressof(self.managed))

    def __dlpack_device__(self):
        return CUDA, self.device

    def __dlpack__(self, stream=None):
        return new_capsule(ctypes.addressof(self.managed), UNUSED, None)

    def __array__(self, dtype=None, copy=None):
        if self.owner is not None:
            return self.owner
        array = np.empty(self.shape, self.dtype)
        ctypes.CDLL(str(DRIVER)).cuMemcpyAsync(c_void_p(array.ctypes.data),
                                               c_void_p(self.managed.data),
                                               ctypes.c_size_t(array.nbytes), None)
        return array


def asarray(array, device=0, code=None):
    """It keeps the array's strides."""
    lengths = c_int64 * array.ndim
    managed = Managed(array.ctypes.data, CUDA, device, array.ndim, code or CODES[array.dtype.kind],
                      8 * array.itemsize, 1, lengths(*array.shape),
                      lengths(*(stride // array.itemsize for stride in array.strides)))
    return Tensor(managed, array.dtype, array)


def from_dlpack(exporter):
    capsule = exporter.__dlpack__(stream=1)
    managed = Managed.from_address(open_capsule(capsule, UNUSED))
    rename_capsule(capsule, USED)
    kind, = (kind for kind, code in CODES.items() if code == managed.code)
    return Tensor(managed, np.dtype(f"{kind}{managed.bits // 8}"))
