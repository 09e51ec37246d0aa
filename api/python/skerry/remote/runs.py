"""Images to and from the runs format (docs/runs-format.md). The C library does the pixels' work."""

from __future__ import annotations

import ctypes
import math
import struct
from dataclasses import dataclass
from typing import Any, Callable

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .._errors import DamagedReply
from .._images import first_places
from .._inputs import Bytes
from . import native
from .buffers import recycler
from .native import address
from .transport import Incoming

HEADER = struct.Struct("<6sHBcBBI4III")
MAGIC, VERSION = b"SKRUNS", 1
HAS_INDEX, HAS_MASK, HAS_BREAKS, HAS_REQUEST_RUNS = 1, 2, 4, 8
BLOCK_PIXELS = 32768
MAX_RANK = 4

# Values are received a band at a time, while the band before is painted.
BAND_BYTES = 1 << 20
SLAB_BYTES = 8 << 20
# With more values than this, the pixels are sent from where they lie, which takes no memory.
MOST_VALUE_BYTES_PER_PIXEL = 0.5


def _dimensions(shape: tuple[int, ...]) -> tuple[int, ...]:
    """As a header has them."""
    return len(shape), *shape, *(0,) * (MAX_RANK - len(shape))


def _plane_size(shape: tuple[int, ...]) -> int:
    return -(-math.prod(shape) // 64) * 8


def _block_count(shape: tuple[int, ...]) -> int:
    return -(-math.prod(shape) // BLOCK_PIXELS)


@dataclass
class Runs:
    """An image as runs. A request has no `index`, and a reply's `values` may be still to come."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    row: int
    mask: Bytes | None = None
    breaks: Bytes | None = None
    index: NDArray[np.uint32] | None = None
    run_count: int = 0
    value_size: int = 0
    values: NDArray[Any] | None = None

    def parts(self) -> list[bytes | NDArray[Any]]:
        """As a request's body."""
        flags = HAS_MASK * (self.mask is not None) | HAS_BREAKS * (self.breaks is not None)
        header = HEADER.pack(MAGIC, VERSION, flags, self.dtype.kind.encode(), self.dtype.itemsize,
                             self.value_size, *_dimensions(self.shape), self.row, self.run_count)
        arrays = [array for array in (self.mask, self.breaks, self.values) if array is not None]
        return [header, *arrays, bytes(-self.run_count * self.value_size % 8)]

    def paint(self, table: NDArray[Any] | None = None, dtype: DTypeLike = None) -> NDArray[Any]:
        """The dense array, with each value v written as table[v]. table[0] must be 0."""
        assert self.values is not None
        dtype = np.dtype(dtype or (self.dtype if table is None else table.dtype))
        values = np.zeros(1 + self.run_count, dtype)
        values[1:] = self.values if table is None else table.take(self.values)

        def feed(canvas: native.Canvas) -> None:
            native.library.runs_paint(canvas, 0, _block_count(self.shape), address(values),
                                      self.run_count)
        return self._paint(recycler.take, dtype, dtype.itemsize, feed)

    def at(self, pixels: ArrayLike) -> NDArray[Any]:
        """The values at these row-major numbers. It is quickest if they ascend."""
        assert self.values is not None
        numbers = np.array(pixels, np.int64, order="C")
        if not native.library.runs_of_pixels(self._layout(), address(numbers), numbers.size):
            raise IndexError("a pixel lies outside the image")
        found = np.zeros(numbers.shape, self.dtype)
        inside = numbers > 0
        found[inside] = self.values[numbers[inside] - 1]
        return found

    def first_pixels(self, count: int) -> NDArray[np.int64]:
        """The row-major number of the first pixel of each label from 1 to `count`."""
        assert self.values is not None
        numbers = first_places(self.values, count)
        if not native.library.runs_first_pixels(self._layout(), address(numbers), count):
            raise IndexError(f"there are fewer than {count} labels")
        return numbers

    def receive_values(self, incoming: Incoming) -> None:
        self.values = incoming.take(self.run_count * self.value_size).view(f"<u{self.value_size}")
        incoming.take(-self.values.nbytes % 8)

    def receive_pixels(self, incoming: Incoming, take: Callable[[int], Bytes]) -> NDArray[Any]:
        """Paints the values as they arrive, and never holds more than two bands of them."""
        size, bands = self.value_size, self._bands()
        room = size * (1 + max(count for *_, count in bands))
        buffers = np.empty((min(2, len(bands)), room), np.uint8)  # must outlive the painting

        def feed(canvas: native.Canvas) -> None:
            last: Any = 0
            for number, (first_block, end_block, count) in enumerate(bands):
                band = buffers[number % 2, :size * (1 + count)]
                band[:size] = last
                incoming.fill(band[size:])
                last = band[-size:]
                native.library.runs_paint(canvas, first_block, end_block, address(band), count)

        pixels = self._paint(take, self.dtype, size, feed)
        incoming.take(-self.run_count * size % 8)
        return pixels

    def _bands(self) -> list[tuple[int, int, int]]:
        """The first block, the end block and the count of values of each."""
        assert self.index is not None
        if self.run_count * self.value_size <= BAND_BYTES:
            return [(0, len(self.index), self.run_count)]
        before = np.append(self.index, self.run_count).astype(np.int64)
        steps = np.diff(before)
        if before[0] or steps.min() < 0 or steps.max() > BLOCK_PIXELS:
            raise DamagedReply("its index of runs is out of order")
        cuts = np.flatnonzero(np.diff(before[:-1] * self.value_size // BAND_BYTES)) + 1
        edges = [0, *cuts.tolist(), len(self.index)]
        return list(zip(edges, edges[1:], np.diff(before[edges]).tolist()))

    def _layout(self) -> native.Layout:
        return native.Layout(address(self.index), address(self.mask), address(self.breaks),
                             math.prod(self.shape), self.row, self.run_count)

    def _paint(self, take: Callable[[int], Bytes], dtype: np.dtype[Any], value_size: int,
               feed: Callable[[native.Canvas], None]) -> NDArray[Any]:
        memory = take(math.prod(self.shape) * dtype.itemsize)
        canvas = native.Canvas(self._layout(), address(memory), dtype.itemsize, value_size,
                               native.threads_for(memory.size))
        try:
            if memory.size:
                feed(canvas)
        finally:
            whole = native.library.runs_finish(canvas)
        if not whole:
            raise DamagedReply("its runs do not agree with its index")
        return memory.view(dtype).reshape(self.shape)


def can_pack(image: NDArray[Any]) -> bool:
    return (native.library is not None and 2 <= image.ndim <= MAX_RANK and image.itemsize <= 8
            and 0 < image.size < 2**32)


def _is_flat(image: NDArray[Any]) -> bool:
    return bool(image.flags.c_contiguous and image.flags.aligned)


def flattened(image: NDArray[Any]) -> NDArray[Any]:
    """The same pixels, aligned and in row-major order."""
    if _is_flat(image):
        return image
    if not can_pack(image):
        return image.copy("C")
    pixels, spare = np.empty(image.shape, image.dtype), MAX_RANK - image.ndim
    shape = (ctypes.c_size_t * MAX_RANK)(*(1,) * spare, *image.shape)
    strides = (ctypes.c_ssize_t * MAX_RANK)(*(0,) * spare, *image.strides)
    native.library.runs_flatten(address(image), shape, strides, image.itemsize, address(pixels),
                                _packing_threads(pixels))
    return pixels


def _row(shape: tuple[int, ...]) -> int:
    return next((length for length in reversed(shape) if length > 1), 1)


def _packing_threads(pixels: NDArray[Any]) -> int:
    """At least as many as will paint the labels, so that they are still awake then."""
    return native.threads_for(pixels.size * max(pixels.itemsize, 4))


def pack_mask(image: NDArray[Any]) -> Runs:
    """The pixels that are neither zero nor NaN."""
    mask = np.empty(_plane_size(image.shape), np.uint8)
    is_float, threads = image.dtype.kind == "f", _packing_threads(image)
    dtype = image.dtype.newbyteorder("=") if is_float else image.dtype
    per_line = image.size // len(image)
    # What must be copied first is copied a slab at a time. Each has whole words of the mask.
    lines = len(image) if _is_flat(image) and dtype == image.dtype else \
        64 * -(-SLAB_BYTES // (64 * per_line * image.itemsize))
    for line in range(0, len(image), lines):
        slab = flattened(image[line:line + lines].astype(dtype, copy=False))
        native.library.runs_pack_mask(address(slab), slab.size, slab.itemsize, is_float,
                                      address(mask[line * per_line // 8:]), threads)
    return Runs(image.shape, np.dtype(bool), _row(image.shape), mask=mask)


def pack_values(pixels: NDArray[Any]) -> Runs | None:
    """Every pixel of a flattened image exactly, unless its runs are too short to be worth it."""
    row, threads = _row(pixels.shape), _packing_threads(pixels)
    source = address(pixels), pixels.size, pixels.itemsize
    breaks = np.empty(_plane_size(pixels.shape), np.uint8)
    index = np.empty(_block_count(pixels.shape), np.uint32)
    count = native.library.runs_pack_breaks(*source, row, address(breaks), address(index), threads)
    if count * pixels.itemsize > pixels.size * MOST_VALUE_BYTES_PER_PIXEL:
        return None
    values = np.empty(count, pixels.dtype)
    native.library.runs_pack_values(*source, address(breaks), address(index), address(values),
                                    threads)
    values = values.astype(values.dtype.newbyteorder("<"), copy=False)
    return Runs(pixels.shape, values.dtype, row, breaks=breaks, run_count=count,
                value_size=values.itemsize, values=values)


def receive_layout(incoming: Incoming, shape: tuple[int, ...], request: Runs | None) -> Runs:
    """Reads a reply of labels of this shape up to its values."""
    magic, version, flags, kind, size, value_size, rank, *lengths, row, run_count = \
        HEADER.unpack(incoming.take(HEADER.size).data)
    if (magic, version) != (MAGIC, VERSION) or kind not in (b"i", b"u") or size not in (1, 2, 4) \
            or value_size not in (1, 2, 4) or value_size > size or not flags & HAS_INDEX \
            or flags >= 2 * HAS_REQUEST_RUNS or not row or (rank, *lengths) != _dimensions(shape) \
            or run_count > math.prod(shape):
        raise DamagedReply("its header is not that of these labels as runs")
    runs = Runs(shape, np.dtype(f"{kind.decode()}{size}"), row, run_count=run_count,
                value_size=value_size)
    blocks = _block_count(shape)
    runs.index = incoming.take((blocks + blocks % 2) * 4).view(np.uint32)[:blocks]
    if flags & HAS_REQUEST_RUNS:
        if request is None or (request.shape, request.row) != (shape, row):
            raise DamagedReply("it refers to runs that were not sent")
        runs.mask, runs.breaks = request.mask, request.breaks
    else:
        runs.mask = incoming.take(_plane_size(shape)) if flags & HAS_MASK else None
        runs.breaks = incoming.take(_plane_size(shape)) if flags & HAS_BREAKS else None
    return runs
