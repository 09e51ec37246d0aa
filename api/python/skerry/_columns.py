"""Tables to and from the columns format (docs/columns-format.md), with no copy of their data."""

from __future__ import annotations

import math
import struct
from dataclasses import dataclass, field
from typing import Any, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ._bodies import memory_body
from ._buffers import Bytes
from ._errors import DamagedReply
from ._transport import Body

HEADER = struct.Struct("<8sII")
DESCRIPTION = struct.Struct("<cBBBHH")
CHUNK = struct.Struct("<IHHQ")
MAGIC, VERSION = b"\x93COLUMNS", 1
TEXT, LEFT_OUT = "t", "x"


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


@dataclass
class Column:
    kind: str = LEFT_OUT
    width: int = 0
    chunks: list[Chunk] = field(default_factory=list)

    def __len__(self) -> int:
        return sum(len(chunk.values) for chunk in self.chunks)

    def tolist(self) -> list[Any]:
        """With None for a missing value, and floats that print as their own type does."""
        cells: list[Any] = []
        for chunk in self.chunks:
            values: Any = chunk.values
            values = list(values) if self.kind == "f" else values.tolist()
            if chunk.validity is not None:
                valid = np.unpackbits(chunk.validity, bitorder="little")[chunk.first_bit:]
                values = [value if bit else None for value, bit in zip(values, valid.tolist())]
            cells += values
        return cells


def _padded(*parts: bytes | NDArray[Any]) -> Iterator[bytes | NDArray[Any]]:
    for part in parts:
        yield part
        yield bytes(-(len(part) if isinstance(part, bytes) else part.nbytes) % 8)


def columns_body(columns: Sequence[Column], names: Sequence[str] = ()) -> Body:
    parts: list[bytes | NDArray[Any]] = [HEADER.pack(MAGIC, VERSION, len(columns))]
    length = max(map(len, columns), default=0)
    for column, name in zip(columns, names or [""] * len(columns)):
        encoded = name.encode()
        parts += _padded(DESCRIPTION.pack(column.kind.encode(), column.width, 0, 1, 0, len(encoded))
                         + struct.pack("<Q", length) + encoded)
    for place, column in enumerate(columns):
        for chunk in column.chunks:
            values, validity = chunk.values, chunk.validity
            parts.append(CHUNK.pack(place, validity is not None, chunk.first_bit, len(values)))
            if validity is not None:
                parts += _padded(validity)
            parts += _padded(values.offsets, values.data) if isinstance(values, Text) else \
                _padded(values)
    return memory_body(*parts)


def view_columns(data: Bytes) -> dict[tuple[str, str], NDArray[Any] | Text]:
    """A reply's arrays in place, by their table and name."""
    position = 0

    def take(size: int) -> Bytes:
        nonlocal position
        if not 0 <= size <= len(data) - position:
            raise DamagedReply("a column runs past its end")
        start, position = position, position + size + -size % 8
        return data[start:start + size]

    magic, version, count = HEADER.unpack(take(HEADER.size).data)
    if (magic, version) != (MAGIC, VERSION):
        raise DamagedReply("it is not in the columns format")
    described = []
    for _ in range(count):
        kind, width, _, rank, table_size, name_size = DESCRIPTION.unpack(take(8).data)
        shape = tuple(take(8 * rank).view("<u8").tolist())
        names = take(table_size + name_size).tobytes()
        described.append(((names[:table_size].decode(), names[table_size:].decode()),
                          kind.decode(), width, shape))

    arrays: dict[tuple[str, str], NDArray[Any] | Text] = {}
    for _ in range(count):
        place, has_validity, _, length = CHUNK.unpack(take(CHUNK.size).data)
        if place >= count or has_validity or length != math.prod(described[place][-1]):
            raise DamagedReply("a chunk does not match its column")
        name, kind, width, shape = described[place]
        if kind == TEXT:
            offsets = take(8 * (length + 1)).view("<i8")
            arrays[name] = Text(offsets, take(int(offsets[-1])))
        else:
            arrays[name] = take(length * width).view(f"<{kind}{width}").reshape(shape)
    return arrays
