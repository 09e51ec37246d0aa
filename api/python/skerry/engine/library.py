"""libskerry, as api/skerry.h declares it. ctypes releases the GIL for each call."""

from __future__ import annotations

import ctypes
import functools
import os
from ctypes import POINTER, c_bool, c_char, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import SkerryError, Unreachable, refusal

PACKAGE = Path(__file__).parents[1]
WHY_MISSING = PACKAGE / "no_engine.txt"  # setup.py writes it in place of the library


class Error(ctypes.Structure):
    _fields_ = [("status", c_int), ("code", c_char_p), ("detail", c_char * 640)]

    def exception(self) -> SkerryError:
        return refusal(self.detail.decode(errors="replace"), self.status, self.code.decode())


class Output(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("is_text", c_bool), ("holds_positions", c_bool)]


ShouldStop = ctypes.CFUNCTYPE(c_int, c_void_p)
Release = ctypes.CFUNCTYPE(None, c_void_p)

SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result's type, and then the arguments'
    "skerry_open": (c_void_p, POINTER(c_char_p), POINTER(Error)),
    "skerry_close": (None, c_void_p),
    "skerry_trim": (None, c_void_p),
    "skerry_begin": (c_void_p, c_void_p, c_char_p),
    "skerry_end": (None, c_void_p),
    "skerry_set": (None, c_void_p, c_char_p, c_char_p),
    "skerry_set_stream": (None, c_void_p, c_void_p),
    "skerry_give_array": (None, c_void_p, c_char_p, c_void_p),
    "skerry_give_mask": (None, c_void_p, c_char_p, c_void_p),
    "skerry_give_table": (None, c_void_p, c_char_p, c_void_p, c_void_p),
    "skerry_give_file": (None, c_void_p, c_char_p, c_void_p, c_size_t),
    "skerry_watch": (None, c_void_p, ShouldStop, c_void_p),
    "skerry_run": (c_bool, c_void_p, POINTER(Error)),
    "skerry_summary": (c_char_p, c_void_p),
    "skerry_output": (POINTER(Output), c_void_p, c_size_t),
    "skerry_array": (c_void_p, c_void_p, c_char_p),
    "skerry_table": (c_bool, c_void_p, c_char_p, c_void_p, c_void_p),
}


@functools.lru_cache(maxsize=1)
def load() -> Any:
    try:
        loaded = ctypes.CDLL(os.environ.get("SKERRY_LIBRARY") or str(PACKAGE / "libskerry.so"))
    except OSError as error:
        cause = WHY_MISSING.read_text().strip() if WHY_MISSING.exists() else error
        raise Unreachable(f"the engine cannot be loaded: {cause}. To use a daemon instead, set "
                          "SKERRY_URL or use skerry.Client(url).") from None
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


class Lease:
    """Gives the library's memory back once the last array that views it has gone."""

    __slots__ = ("_release", "_what")

    def __init__(self, release: Any, what: Any) -> None:
        self._release, self._what = release, what

    def __del__(self) -> None:
        self._release(self._what)

    def view(self, address: int | None, shape: tuple[int, ...], typestr: str) -> NDArray[Any]:
        if 0 in shape:
            return np.empty(shape, typestr)
        return np.asarray(_View(self, {"version": 3, "data": (address, False), "shape": shape,
                                       "typestr": typestr}))


class _View:
    __slots__ = ("_lease", "__array_interface__")

    def __init__(self, lease: Lease, interface: dict[str, Any]) -> None:
        self._lease, self.__array_interface__ = lease, interface
