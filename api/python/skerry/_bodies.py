"""Arrays and files as request bodies, with no more copies than need be."""

from __future__ import annotations

import io
import os
import uuid
from typing import Any, Mapping

import numpy as np
from numpy.typing import NDArray

from ._http import File, Part
from ._transport import Body


def memory_body(*parts: bytes | NDArray[Any]) -> Body:
    """Arrays must be C-contiguous."""
    return Body([part if isinstance(part, bytes) else part.reshape(-1).view(np.uint8).data
                 for part in parts])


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
        return Body([File(path, os.fstat(opened.fileno()).st_size)])


def npy_body(array: NDArray[Any]) -> Body:
    array = np.asarray(array, order="C")
    header = io.BytesIO()
    formats: Any = np.lib.format
    formats.write_array_header_1_0(
        header, {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape})
    return memory_body(header.getvalue(), array)


def multipart_body(main: Body | None, named: Mapping[str, Body]) -> Body:
    boundary = uuid.uuid4().hex
    parts: list[Part] = []
    for name, body in ({"input": main, **named} if main else named).items():
        # With its length, the daemon need not search the part for the boundary.
        head = (f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"\r\n'
                f"Content-Length: {sum(map(len, body.parts))}\r\n\r\n")
        parts += [head.encode(), *body.parts, b"\r\n"]
    parts.append(f"--{boundary}--\r\n".encode())
    return Body(parts, f"multipart/form-data; boundary={boundary}")
