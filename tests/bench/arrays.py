"""The optional libraries, and the one that builds inputs and checks answers: CuPy, else NumPy."""

import functools
import importlib
import sys
from pathlib import Path
from typing import Any

import numpy as np

from workloads import Array

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "tests" / "support"), str(ROOT / "api" / "python")]


@functools.cache
def optional(name: str) -> Any:
    """A module, or None where it is not installed."""
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


@functools.cache
def cupy() -> Any:
    """CuPy, if it is installed and has a GPU to run on."""
    module = optional("cupy")
    return module if module and module.cuda.is_available() else None


def library() -> Any:
    return cupy() or np


def ndimage() -> Any:
    return importlib.import_module("cupyx.scipy.ndimage" if cupy() else "scipy.ndimage")


def to_host(array: Array) -> Array:
    return cupy().asnumpy(array) if cupy() else array


def receive_buffer(size: int) -> memoryview:
    """Memory whose pages exist already. Pinned, it reaches the checks on the GPU sooner."""
    array = optional("cupyx").empty_pinned(size, np.uint8) if cupy() else np.empty(size, np.uint8)
    array.fill(0)
    return memoryview(array)
