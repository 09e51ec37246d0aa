"""Arrays and files as request bodies, with no more copies than need be."""

from __future__ import annotations

import io
import os
from typing import Any, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from ._transport import Body

SMALLEST_SLICE = 256


def memory_body(*parts: bytes | NDArray[Any]) -> Body:
    """Arrays must be C-contiguous."""
    views = [memoryview(part) if isinstance(part, bytes) else part.reshape(-1).view(np.uint8).data
             for part in parts]
    return Body(views, sum(map(len, views)))


class _FileParts:
    def __init__(self, path: str) -> None:
        self._path = path

    def __iter__(self) -> Iterator[bytes]:
        with open(self._path, "rb") as file:
            while block := file.read(1 << 20):
                yield block


def file_body(path: str | os.PathLike[str]) -> Body:
    path = os.path.expanduser(path)
    # Opened here so that a missing file raises its own error, not one about the connection.
    with open(path, "rb") as file:
        if not os.path.isfile(path):  # a pipe has no size, and cannot be read twice
            return memory_body(file.read())
        return Body(_FileParts(path), os.fstat(file.fileno()).st_size)


def npy_body(array: NDArray[Any]) -> Body:
    array = np.asarray(array, order="C")
    header = io.BytesIO()
    formats: Any = np.lib.format
    formats.write_array_header_1_0(
        header, {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape})
    return memory_body(header.getvalue(), array)


def _pbm_body(mask: NDArray[Any]) -> Body:
    """One bit a pixel. A volume is its slices as PBM files, one after another."""
    bits = np.packbits(mask != 0 if mask.itemsize > 1 else mask, axis=-1)
    header = np.frombuffer(b"P4\n%d %d\n" % (mask.shape[-1], mask.shape[-2]), np.uint8)
    slices = bits.reshape(len(mask) if mask.ndim == 3 else 1, -1)
    files = np.empty((len(slices), len(header) + slices.shape[1]), np.uint8)
    files[:, :len(header)] = header
    np.invert(slices, out=files[:, len(header):])  # PBM's 1 is black
    return memory_body(files)


def image_body(image: NDArray[Any], options: Mapping[str, Any]) -> tuple[Body, dict[str, Any]]:
    """The body, and the options that it needs. Masks go as bits where only zero matters."""
    if image.dtype.kind not in "biuf":
        raise TypeError(f"an image holds booleans, integers or floats, not {image.dtype}; "
                        "pass pairs of ids as edges=")
    is_mask = (image.dtype.kind != "f" and image.size > 0
               and options.get("mode", "binary") == "binary"
               and options.get("background", 0) == 0 and "threshold" not in options)
    # A volume of one slice would arrive as an image, and tiny slices would be mostly header.
    stacks = image.ndim == 3 and len(image) > 1 and image[0].size >= SMALLEST_SLICE
    if is_mask and (image.ndim == 2 or stacks):
        return _pbm_body(image), {"invert": False}  # saying so forestalls PBM's warning
    return npy_body(image), {"input": "image"}
