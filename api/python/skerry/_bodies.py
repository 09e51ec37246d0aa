"""Arrays and files as request bodies, with no more copies than need be."""

from __future__ import annotations

import io
import itertools
import os
import uuid
from typing import Any, Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from ._transport import Body

# Copying this much costs less than a system call of its own.
LARGEST_JOINED = 64 << 10


def memory_body(*parts: bytes | NDArray[Any]) -> Body:
    """Arrays must be C-contiguous."""
    views = [memoryview(part) if isinstance(part, bytes) else part.reshape(-1).view(np.uint8).data
             for part in parts]
    joined: list[bytes | memoryview] = []
    for small, group in itertools.groupby(views, lambda view: len(view) <= LARGEST_JOINED):
        joined += [b"".join(group)] if small else group
    return Body(joined, sum(map(len, joined)))


class _FileParts:
    def __init__(self, path: str) -> None:
        self._path = path

    def __iter__(self) -> Iterator[bytes]:
        with open(self._path, "rb") as file:
            while block := file.read(1 << 20):
                yield block


def is_file(data: Any) -> bool:
    return isinstance(data, (str, os.PathLike, bytes, bytearray, memoryview))


def file_body(file: Any) -> Body:
    """Of a path, or of a file's bytes."""
    if not isinstance(file, (str, os.PathLike)):
        return memory_body(bytes(file))
    path = os.path.expanduser(file)
    # Opened here so that a missing file raises its own error, not one about the connection.
    with open(path, "rb") as opened:
        if not os.path.isfile(path):  # a pipe has no size, and cannot be read twice
            return memory_body(opened.read())
        return Body(_FileParts(path), os.fstat(opened.fileno()).st_size)


def npy_body(array: NDArray[Any]) -> Body:
    array = np.asarray(array, order="C")
    header = io.BytesIO()
    formats: Any = np.lib.format
    formats.write_array_header_1_0(
        header, {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape})
    return memory_body(header.getvalue(), array)


class _Chain:
    def __init__(self, bodies: Iterable[Body]) -> None:
        self._bodies = bodies

    def __iter__(self) -> Iterator[bytes | memoryview]:
        return itertools.chain.from_iterable(body.parts for body in self._bodies)


def multipart_body(main: Body | None, named: Mapping[str, Body]) -> Body:
    boundary = uuid.uuid4().hex
    bodies: list[Body] = []
    for name, body in ({"input": main, **named} if main else named).items():
        head = f'\r\n--{boundary}\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n'
        bodies += [memory_body((head if bodies else head.lstrip()).encode()), body]
    bodies.append(memory_body(f"\r\n--{boundary}--\r\n".encode()))
    return Body(_Chain(bodies), sum(body.size for body in bodies),
                f"multipart/form-data; boundary={boundary}")
