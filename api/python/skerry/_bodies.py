"""Arrays and files as request bodies, with no more copies than need be."""

from __future__ import annotations

import io
import os
import struct
from typing import Any, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from ._transport import Body

# A stack of smaller or more pages than this costs more to read than packing it saves.
SMALLEST_PAGE = 64 * 64
MOST_PAGES = 30_000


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


def _pack(mask: NDArray[Any]) -> NDArray[np.uint8]:
    """One bit a pixel, 1 for foreground, with each row starting on a byte."""
    if mask.itemsize > 1:
        mask = mask != 0
    return np.ascontiguousarray(np.packbits(mask, axis=-1))


def _pbm_body(mask: NDArray[Any]) -> Body:
    bits = _pack(mask)
    np.invert(bits, out=bits)  # PBM's 1 is black
    return memory_body(b"P4\n%d %d\n" % (mask.shape[1], mask.shape[0]), bits)


def _tiff_body(mask: NDArray[Any]) -> Body:
    """The packed volume in one piece, then a directory for each page that points into it."""
    bits = _pack(mask)
    depth, height, width = mask.shape
    page_size, padding = bits[0].size, bytes(bits.size % 2)
    short, long = 3, 4
    directories = bytearray()
    first = 8 + bits.size + len(padding)
    for page in range(depth):
        tags = [(256, long, width), (257, long, height),
                (258, short, 1), (259, short, 1), (262, short, 1),  # 1 bit, plain, 0 is black
                (273, long, 8 + page * page_size), (278, long, height), (279, long, page_size)]
        directories += struct.pack("<H", len(tags))
        for tag, kind, value in tags:
            directories += struct.pack("<HHII", tag, kind, 1, value)
        directories += struct.pack("<I", first + len(directories) + 4 if page + 1 < depth else 0)
    return memory_body(struct.pack("<2sHI", b"II", 42, first), bits, padding + directories)


def image_body(image: NDArray[Any], options: Mapping[str, Any]) -> tuple[Body, dict[str, Any]]:
    """The body, and the options that it needs. Masks go as bits where only zero matters."""
    if image.dtype.kind not in "biuf":
        raise TypeError(f"an image holds booleans, integers or floats, not {image.dtype}; "
                        "pass pairs of ids as edges=")
    is_mask = (image.dtype.kind != "f" and 0 < image.size < 2**31
               and options.get("mode", "binary") == "binary"
               and options.get("background", 0) == 0 and "threshold" not in options)
    if is_mask and image.ndim == 2:
        return _pbm_body(image), {"invert": False}  # saying so forestalls PBM's warning
    if is_mask and image.ndim == 3 and 1 < len(image) <= MOST_PAGES \
            and image[0].size >= SMALLEST_PAGE and image.shape[2] >= 8:
        return _tiff_body(image), {}
    return npy_body(image), {"input": "image"}
