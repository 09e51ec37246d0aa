"""The three kinds of input that an engine or a daemon is given: arrays, tables and files."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Any, Union

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
TEXT, LEFT_OUT = "t", "x"  # the other kinds of column are NumPy's b, u, i and f


@dataclass
class Text:
    """Strings as Arrow lays them out. `data` starts at the first offset."""

    offsets: NDArray[Any]
    data: Bytes

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def tolist(self) -> list[str]:
        data, ends = self.data.tobytes(), (self.offsets - self.offsets[0]).tolist()
        return [data[start:end].decode() for start, end in zip(ends, ends[1:])]


@dataclass
class Chunk:
    values: NDArray[Any] | Text
    validity: Bytes | None = None  # a bit for each value, from `first_bit`
    first_bit: int = 0

    def head(self) -> Chunk:
        values = self.values
        if isinstance(values, Text):
            offsets = values.offsets[:2]
            values = Text(offsets, values.data[:offsets[-1] - offsets[0]])
        else:
            values = values[:1]
        return Chunk(values, None if self.validity is None else self.validity[:1], self.first_bit)


@dataclass
class Column:
    kind: str = LEFT_OUT
    width: int = 0  # of a value, or of an offset into text
    chunks: list[Chunk] = field(default_factory=list)

    def __len__(self) -> int:
        return sum(len(chunk.values) for chunk in self.chunks)


@dataclass
class Columns:
    columns: list[Column]
    names: list[str]  # or none, for a table with no header

    def head(self) -> Columns:
        """Its first row."""
        return Columns([Column(column.kind, column.width, list(map(Chunk.head, column.chunks[:1])))
                        for column in self.columns], self.names)


@dataclass
class File:
    source: str | bytes  # a regular file's path, or any file's bytes


Input = Union[NDArray[Any], Columns, File]  # the array may be masked, or a CUDA tensor


def is_file(data: Any) -> bool:
    return isinstance(data, (str, os.PathLike, bytes, bytearray, memoryview))


def is_masked(data: Any) -> bool:
    """Naming np.ma would import it, which takes many times as long as a small call."""
    return hasattr(type(data), "mask") and isinstance(data, np.ma.MaskedArray)


def type_name(dtype: Any) -> str:
    """NumPy's name for a type of its own or of PyTorch's."""
    if type(dtype).__module__ == "torch":
        return str(dtype).removeprefix("torch.")
    return np.dtype(dtype).name


def file_input(file: Any) -> File:
    """Of a path, or of a file's bytes."""
    if not isinstance(file, (str, os.PathLike)):
        return File(bytes(file))
    path = os.fsdecode(os.path.expanduser(file))
    # Opened here so that a missing file raises its own error, not one about the connection.
    with open(path, "rb") as opened:
        # A pipe has no size, and cannot be read twice.
        return File(path if os.path.isfile(path) else opened.read())
