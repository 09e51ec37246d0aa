"""Arrow's tables and arrays as columns, where pyarrow is installed."""

from __future__ import annotations

import contextlib
import functools
import importlib
from dataclasses import dataclass
from typing import Any, Callable

import numpy as np

from ._errors import malformed
from ._inputs import TEXT, Chunk, Column, Text

Reader = Callable[[list[int]], list[Any]]  # gives the columns at some places


@dataclass
class Source:
    """A table of any library, whose columns are yet to be read."""

    names: list[Any]
    read: Reader
    index_may_be_ends: bool = False

    def after_index(self, levels: list[Any], read_level: Callable[[int], Any]) -> Source:
        """With the named levels of a pandas index as its first columns, as in to_csv()."""
        is_pair = levels == [None, None]
        if is_pair and len(self.names) < 2:
            levels = ["source", "target"]
        kept = [level for level, name in enumerate(levels)
                if name is not None and name not in self.names]

        def read(places: list[int]) -> list[Any]:
            own = iter(self.read([place - len(kept) for place in places if place >= len(kept)]))
            return [read_level(kept[place]) if place < len(kept) else next(own) for place in places]

        names_ends = {"source", "target"} <= {str(name).lower() for name in self.names}
        return Source([levels[level] for level in kept] + self.names, read,
                      is_pair and not kept and not names_ends)


@functools.lru_cache(maxsize=1)
def installed() -> Any:
    """pyarrow, or None."""
    try:
        return importlib.import_module("pyarrow")
    except ImportError:
        return None


def required(purpose: str) -> Any:
    if installed() is None:
        raise ImportError(f"{purpose} needs pyarrow, which the extra skerry[arrow] installs")
    return installed()


def is_unnamed_level(name: str) -> bool:
    """Whether pandas stored a level of an index under this name, for want of one of its own."""
    return name.startswith("__index_level_")


def with_stored_index(schema: Any, read: Reader, length: int | None) -> Source:
    """pandas stores an index after the columns, or only describes it if it is a range."""
    stored = (schema.pandas_metadata or {}).get("index_columns", [])
    levels = [level for level in stored if level in schema.names
              or isinstance(level, dict) and level["name"] is not None]
    kept = [place for place, name in enumerate(schema.names)
            if name not in levels and not is_unnamed_level(name)]

    def read_level(number: int) -> Any:
        level = levels[number]
        if not isinstance(level, dict):
            return read([schema.names.index(level)])[0]
        numbers = np.arange(level["start"], level["stop"], level["step"])
        if len(numbers) != length:
            raise malformed(f"The index `{level['name']}` was stored as a range that does not "
                            "cover these rows. Store it as a column, with index=True.")
        return numbers

    names = [level["name"] if isinstance(level, dict) else
             None if is_unnamed_level(level) else level for level in levels]
    columns = Source([schema.names[place] for place in kept],
                     lambda places: read([kept[place] for place in places]))
    return columns.after_index(names, read_level)


def open_table(data: Any) -> Source:
    """Of anything with the Arrow C stream interface."""
    table = required(f"reading a {type(data).__name__}").table(data)
    return with_stored_index(table.schema, lambda places: [table[place] for place in places],
                             len(table))


def may_hold_ids(array: Any) -> bool:
    """Of those that are neither numbers nor text: bytes, UUIDs and integers past 64 bits."""
    types = installed().types
    kind = array.type.value_type if types.is_dictionary(array.type) else array.type
    return not (types.is_temporal(kind) or types.is_nested(kind))


def ticks_of(array: Any) -> Column | None:
    """Dates and times as the integers that they are stored as."""
    pa = installed()
    if not pa.types.is_temporal(array.type) or array.type.bit_width > 64:
        return None
    return from_array(array.cast(pa.int32() if array.type.bit_width == 32 else pa.int64()))


def is_array(cells: Any) -> bool:
    return type(cells).__module__.startswith("pyarrow")


def _chunk(array: Any, dtype: np.dtype[Any], is_text: bool) -> Chunk:
    validity, values, *text = array.buffers()
    first, end = array.offset, array.offset + len(array)
    chunk = Chunk(np.frombuffer(values, dtype, len(array) + is_text, first * dtype.itemsize))
    if is_text:
        offsets: Any = chunk.values
        chunk.values = Text(offsets,
                            np.frombuffer(text[0] or b"", np.uint8)[offsets[0]:offsets[-1]])
    if array.null_count:
        chunk.validity = np.frombuffer(validity, np.uint8)[first // 8:-(-end // 8)]
        chunk.first_bit = first % 8
    return chunk


def _in_a_plain_type(array: Any) -> Any:
    pa = installed()
    if pa.types.is_dictionary(array.type):
        chunks = [_in_a_plain_type(chunk.dictionary).take(chunk.indices) for chunk in array.chunks]
        return pa.chunked_array(chunks) if chunks else pa.chunked_array([], pa.int64())
    if str(array.type) == "string_view":
        return array.cast(pa.large_string())
    if pa.types.is_null(array.type):
        return array.cast(pa.int64())
    if pa.types.is_boolean(array.type):
        return array.cast(pa.uint8())
    if pa.types.is_decimal(array.type):
        if array.type.scale:  # by way of its digits, so that 0.7 is the float nearest to 0.7
            return array.cast(pa.large_string()).cast(pa.float64())
        with contextlib.suppress(pa.ArrowInvalid):
            return array.cast(pa.int64())
    return array


def from_array(array: Any) -> Column | None:
    """None if it holds neither numbers nor text."""
    pa = installed()
    array = _in_a_plain_type(array if hasattr(array, "chunks") else pa.chunked_array([array]))
    is_text = array.type in (pa.string(), pa.large_string())
    if is_text:
        dtype = np.dtype(np.int32 if array.type == pa.string() else np.int64)
    elif pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
        dtype = np.dtype(array.type.to_pandas_dtype())
    else:
        return None
    return Column(TEXT if is_text else dtype.kind, dtype.itemsize,
                  [_chunk(chunk, dtype, is_text) for chunk in array.chunks if len(chunk)])


def text_from_objects(cells: Any) -> Column | None:
    """Quickly, if pyarrow is there and every cell is a string or missing."""
    pa = installed()
    if pa is None:
        return None
    try:
        array = pa.array(cells, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, ValueError):
        return None
    return from_array(array) if array.type == pa.string() else None


def text_array(text: Text) -> Any:
    pa = installed()
    array = pa.LargeStringArray.from_buffers(len(text), pa.py_buffer(text.offsets),
                                             pa.py_buffer(text.data))
    array.validate(full=True)  # Arrow would follow a damaged offset anywhere
    return array
