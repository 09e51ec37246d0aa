"""Memory for replies, and the arrays that lie in it."""

from __future__ import annotations

import collections
import io
import math
import struct
import threading
import weakref
import zipfile
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

from .._inputs import Bytes
from . import native

# Below this, malloc reuses freed memory by itself.
SMALLEST_RECYCLED = 16 << 20
CACHE_LINE = 64


class _Lease:
    """The base of every array that views a recycled block, so it dies with the last of them."""

    def __init__(self, block: Bytes) -> None:
        self.block = block
        self.__array_interface__ = block.__array_interface__


class Recycler:
    """Keeps the last large block that the caller dropped, for the next reply of about its size.

    Faulting in fresh pages can take as long as receiving the bytes that fill them.
    """

    def __init__(self) -> None:
        self._spare: collections.deque[Bytes] = collections.deque(maxlen=1)

    def take(self, size: int) -> Bytes:
        memory, is_new = self._lend(size)
        if is_new:
            native.touch(memory)
        return memory

    def reserve(self, size: int) -> Callable[[int], Bytes]:
        """Returns a `take` whose first block, if it has this size, is being made ready now."""
        memory, is_new = self._lend(size)
        toucher = threading.Thread(target=native.touch, args=(memory,)) if is_new else None
        if toucher:
            toucher.start()
        reserved = [memory]

        def take(wanted: int) -> Bytes:
            if toucher:
                toucher.join()
            return reserved.pop() if reserved and wanted == size else self.take(wanted)
        return take

    def _lend(self, size: int) -> tuple[Bytes, bool]:
        """Also says whether the memory is large and has no pages yet."""
        if size < SMALLEST_RECYCLED:
            return np.empty(size, np.uint8), False
        try:
            block = self._spare.pop()
        except IndexError:
            block = np.empty(0, np.uint8)
        is_new = not size <= block.size <= size + size // 4
        if is_new:
            block = np.empty(size + size // 64, np.uint8)  # headers and statistics vary a little
            block = block[-block.ctypes.data % CACHE_LINE:]
        lease = _Lease(block)
        weakref.finalize(lease, self._spare.append, block)
        return np.asarray(lease)[:size], is_new

    def clear(self) -> None:
        self._spare.clear()
        self._spare = collections.deque(maxlen=1)  # blocks still lent go to the old one, and die


# One for the process, or a worker that talks to many daemons would keep a block for each.
recycler = Recycler()


class _Reader(io.RawIOBase):
    """A file over memory that, unlike BytesIO, does not copy it first."""

    def __init__(self, data: Bytes) -> None:
        self._data = data.data
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, (0, self._position, len(self._data))[whence] + offset)
        return self._position

    def readinto(self, buffer: Any) -> int:
        piece = self._data[self._position:self._position + len(buffer)]
        buffer[:len(piece)] = piece
        self._position += len(piece)
        return len(piece)


def view_npy(data: Bytes) -> NDArray[Any]:
    """The array of an npy file, in place."""
    file = _Reader(data)
    formats: Any = np.lib.format
    major, _ = formats.read_magic(file)
    read_header = formats.read_array_header_1_0 if major == 1 else formats.read_array_header_2_0
    shape, fortran, dtype = read_header(file)
    values = np.frombuffer(data.data, dtype, math.prod(shape), file.tell())
    return np.require(values.reshape(shape, order="F" if fortran else "C"), requirements="A")


def view_npz(data: Bytes) -> dict[str, NDArray[Any]]:
    """The arrays of an npz file, in place where they are stored whole."""
    arrays = {}
    with zipfile.ZipFile(io.BufferedReader(_Reader(data))) as archive:
        for member in archive.infolist():
            if member.compress_type == zipfile.ZIP_STORED:
                # A local header is 30 bytes, ending in the lengths of the two fields after it.
                lengths = struct.unpack_from("<HH", data.data, member.header_offset + 26)
                start = member.header_offset + 30 + sum(lengths)
                content = data[start:start + member.file_size]
            else:
                content = np.frombuffer(bytearray(archive.read(member)), np.uint8)
            arrays[member.filename.removesuffix(".npy")] = view_npy(content)
    return arrays
