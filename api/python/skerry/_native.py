"""The C library that native/runs.h declares, and how many threads it may use.

ctypes releases the GIL for each call. `library` is None where pip had no compiler.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import math
import os
from ctypes import c_bool, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

BYTES_PER_THREAD = 1 << 20  # less than this is done sooner than a thread is woken
CGROUP_ROOT = Path("/sys/fs/cgroup")


class Layout(ctypes.Structure):
    _fields_ = [("index", c_void_p), ("mask", c_void_p), ("breaks", c_void_p),
                ("pixel_count", c_size_t), ("row", c_size_t), ("run_count", c_size_t)]


class Canvas(ctypes.Structure):
    _fields_ = [("layout", Layout), ("pixels", c_void_p), ("size", c_uint), ("value_size", c_uint),
                ("threads", c_uint), ("damaged", c_bool), ("band", c_void_p)]


SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result's type, and then the arguments'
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
        loaded = ctypes.CDLL(str(Path(__file__).with_name("libruns.so")))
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
def _quota() -> float:
    """The cores' worth of time that this process's control group, and those above it, allow."""
    folders = [CGROUP_ROOT, CGROUP_ROOT / "cpu"]
    with contextlib.suppress(OSError):
        own = Path(Path("/proc/self/cgroup").read_text().rpartition("0::/")[2].strip())
        folders += [CGROUP_ROOT / folder for folder in (own, *own.parents)]
    quotas = [math.inf]
    for folder in folders:
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with contextlib.suppress(OSError, ValueError):  # no limit is written as max or -1
                time, period = " ".join((folder / name).read_text() for name in names).split()
                quotas.append(int(time) / int(period))
    return min(quota for quota in quotas if quota > 0)


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    cores = min(len(affinity(0)) if affinity else os.cpu_count() or 1, _quota())
    # Dask and other pools of processes set OMP_NUM_THREADS to share out the cores.
    wanted = os.environ.get("SKERRY_THREADS") or os.environ.get("OMP_NUM_THREADS") or ""
    return max(1, int(min(cores, int(wanted)) if wanted.isdecimal() else cores))


def threads_for(size: int) -> int:
    """For work on this many bytes. A quarter of the cores is left for the transfer."""
    if size < 2 * BYTES_PER_THREAD:
        return 1
    cores = usable_cores()
    return min(size // BYTES_PER_THREAD, cores - cores // 4)


def touch(memory: NDArray[Any]) -> None:
    """Faults in new memory on all cores, sooner than whatever fills it would."""
    if library is not None and (threads := threads_for(memory.nbytes)) > 1:
        library.runs_touch(address(memory), memory.nbytes, threads)
