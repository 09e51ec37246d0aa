"""The small C library that api/core/runs/runs.h declares.

ctypes releases the GIL for each call. `library` is None where pip had no compiler.
"""

from __future__ import annotations

import ctypes
import functools
import sys
from ctypes import c_bool, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any

from numpy.typing import NDArray


class Layout(ctypes.Structure):
    _fields_ = [("index", c_void_p), ("mask", c_void_p), ("breaks", c_void_p),
                ("pixel_count", c_size_t), ("row", c_size_t), ("run_count", c_size_t)]


class Canvas(ctypes.Structure):
    _fields_ = [("layout", Layout), ("pixels", c_void_p), ("size", c_uint), ("value_size", c_uint),
                ("threads", c_uint), ("damaged", c_bool), ("band", c_void_p)]


SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result's type, and then the arguments'
    "runs_threads": (c_uint, c_size_t),
    "runs_flatten": (None, c_void_p, c_void_p, c_void_p, c_uint, c_void_p, c_uint),
    "runs_pack_mask": (None, c_void_p, c_size_t, c_uint, c_bool, c_void_p, c_uint),
    "runs_pack_breaks": (c_size_t, c_void_p, c_size_t, c_uint, c_size_t, c_void_p, c_void_p,
                         c_uint),
    "runs_pack_values": (None, c_void_p, c_size_t, c_uint, c_void_p, c_void_p, c_void_p, c_uint),
    "runs_touch": (None, c_void_p, c_size_t, c_uint),
    "runs_paint": (None, ctypes.POINTER(Canvas), c_size_t, c_size_t, c_void_p, c_size_t),
    "runs_finish": (c_bool, ctypes.POINTER(Canvas)),
    "runs_of_pixels": (c_bool, ctypes.POINTER(Layout), c_void_p, c_size_t),
    "runs_first_pixels": (c_bool, ctypes.POINTER(Layout), c_void_p, c_size_t),
}


def _load() -> Any:
    try:
        loaded = ctypes.CDLL(str(Path(__file__).parents[1] / "libruns.so"))
    except OSError:
        return None
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


library = _load()


def address(array: NDArray[Any] | None) -> int | None:
    return None if array is None else array.ctypes.data


@functools.lru_cache(maxsize=1)
def _most_threads() -> int:
    cores = int(library.runs_threads(sys.maxsize))
    return cores - cores // 4


def threads_for(size: int) -> int:
    """For work on this many bytes. Workers spin between packing and painting, so a quarter of the
    cores is left for the transfer and for a daemon on this host."""
    return min(int(library.runs_threads(size)), _most_threads())


def touch(memory: NDArray[Any]) -> None:
    """Faults in new memory on all cores, sooner than whatever fills it would."""
    if library is not None and (threads := threads_for(memory.nbytes)) > 1:
        library.runs_touch(address(memory), memory.nbytes, threads)
