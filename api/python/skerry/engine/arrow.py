"""Columns as the structs of Arrow's C data interface, and back, with no need of pyarrow."""

from __future__ import annotations

import ctypes
import itertools
from ctypes import POINTER, c_char_p, c_int64, c_void_p
from typing import Any, Iterator

import numpy as np

from .._inputs import LEFT_OUT, TEXT, Chunk, Column, Columns, Text
from .library import Lease, Release

NULLABLE = 2
FORMATS = {("i", 1): b"c", ("i", 2): b"s", ("i", 4): b"i", ("i", 8): b"l",
           ("u", 1): b"C", ("u", 2): b"S", ("u", 4): b"I", ("u", 8): b"L",
           ("f", 2): b"e", ("f", 4): b"f", ("f", 8): b"g",
           ("b", 1): b"b", (TEXT, 4): b"u", (TEXT, 8): b"U",
           (LEFT_OUT, 0): b"+s"}  # a struct with no fields, which the library passes over


class Schema(ctypes.Structure):
    _fields_ = [("format", c_char_p), ("name", c_char_p), ("metadata", c_char_p),
                ("flags", c_int64), ("n_children", c_int64), ("children", POINTER(c_void_p)),
                ("dictionary", c_void_p), ("release", Release), ("private_data", c_void_p)]


class Array(ctypes.Structure):
    _fields_ = [("length", c_int64), ("null_count", c_int64), ("offset", c_int64),
                ("n_buffers", c_int64), ("n_children", c_int64), ("buffers", POINTER(c_void_p)),
                ("children", POINTER(c_void_p)), ("dictionary", c_void_p), ("release", Release),
                ("private_data", c_void_p)]


# A struct with no release counts as released. Python frees these, and the library never calls it.
KEEP = Release(lambda _: None)


def _pointers(addresses: list[Any]) -> Any:
    return (c_void_p * len(addresses))(*addresses)


def _with_children(parent: Any, children: list[Any]) -> Any:
    parent.n_children, parent.kept = len(children), children
    parent.children = _pointers(list(map(ctypes.addressof, children)))
    return parent


def schema_of(table: Columns) -> Schema:
    names = table.names or [""] * len(table.columns)
    return _with_children(Schema(b"+s", b"", release=KEEP), [
        Schema(FORMATS[column.kind, column.width], name.encode(), flags=NULLABLE, release=KEEP)
        for column, name in zip(table.columns, names)])


def _slice(chunk: Chunk, start: int, length: int) -> Array:
    """Arrow has one offset for all buffers, so the values are said to start with the validity."""
    values = chunk.values
    numbers = values.offsets if isinstance(values, Text) else values
    buffers = [None if chunk.validity is None else chunk.validity.ctypes.data,
               numbers.ctypes.data - chunk.first_bit * numbers.itemsize]
    if isinstance(values, Text):
        buffers.append(values.data.ctypes.data - int(values.offsets[0]))
    offset, bits = chunk.first_bit + start, None
    if numbers.dtype == bool:  # Arrow's booleans are bits
        bits = np.packbits(np.pad(numbers[start:start + length], (offset % 8, 0)), None, "little")
        buffers[1] = bits.ctypes.data - offset // 8
    array = Array(length, 0 if chunk.validity is None else -1, offset, len(buffers),
                  buffers=_pointers(buffers), release=KEEP)
    array.kept = bits
    return array


def _slices(column: Column, lengths: list[int]) -> Iterator[Array]:
    chunks = (chunk for chunk in column.chunks if len(chunk.values))
    chunk, start = None, 0
    for length in lengths:
        if column.kind == LEFT_OUT:
            yield Array(length, n_buffers=1, buffers=_pointers([None]), release=KEEP)
        elif not length:
            yield Array(n_buffers=2 + (column.kind == TEXT), buffers=_pointers([None] * 3),
                        release=KEEP)
        else:
            if chunk is None or start == len(chunk.values):
                chunk, start = next(chunks), 0
            yield _slice(chunk, start, length)
            start += length


def batches_of(table: Columns) -> list[Array]:
    """A batch ends wherever a chunk of any column does. The table must outlive them."""
    ends = sorted({0}.union(*(itertools.accumulate(len(chunk.values) for chunk in column.chunks)
                              for column in table.columns)))
    lengths = [end - start for start, end in zip(ends, ends[1:])] or [0]
    slices = [_slices(column, lengths) for column in table.columns]
    return [_with_children(Array(length, n_buffers=1, buffers=_pointers([None]), release=KEEP),
                           [next(column) for column in slices]) for length in lengths]


def adopt_text(schema: Schema, array: Array) -> Text:
    """Takes over an array of large_utf8 with no nulls."""
    schema.release(ctypes.byref(schema))
    lease = Lease(array.release, ctypes.byref(array))
    offsets = lease.view(array.buffers[1] + 8 * array.offset, (array.length + 1,), "<i8")
    first, end = int(offsets[0]), int(offsets[-1])
    return Text(offsets, lease.view((array.buffers[2] or 0) + first, (end - first,), "|u1"))
