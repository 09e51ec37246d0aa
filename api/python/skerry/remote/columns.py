"""Tables to and from the columns format (docs/columns-format.md), with no copy of their data."""

from __future__ import annotations

import math
import struct
from typing import Any, Iterator

from numpy.typing import NDArray

from .._errors import DamagedReply
from .._inputs import TEXT, Bytes, Columns, Text

HEADER = struct.Struct("<8sII")
DESCRIPTION = struct.Struct("<cBBBHH")
CHUNK = struct.Struct("<IHHQ")
MAGIC, VERSION = b"\x93COLUMNS", 1


def _padded(*parts: bytes | NDArray[Any]) -> Iterator[bytes | NDArray[Any]]:
    for part in parts:
        yield part
        yield bytes(-(len(part) if isinstance(part, bytes) else part.nbytes) % 8)


def columns_parts(table: Columns) -> list[bytes | NDArray[Any]]:
    columns, names = table.columns, table.names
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
    return parts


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
