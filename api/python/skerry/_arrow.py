"""Arrow's arrays as columns, and the tables and files that pyarrow can make them from."""

from __future__ import annotations

import functools
import importlib
import os
from typing import Any, Callable

import numpy as np

from ._columns import TEXT, Chunk, Column, Text

PARQUET_MAGIC, FILE_MAGIC = b"PAR1", b"ARROW1"
STREAM_SUFFIXES = (".arrows", ".arrow")

# The columns' names, and a function that reads those at some places.
Source = tuple[list[Any], Callable[[list[int]], list[Any]]]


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


def file_kind(file: Any) -> str | None:
    """`parquet`, `file` or `stream`, if a path or a file's bytes are for pyarrow to read."""
    if isinstance(file, (str, os.PathLike)):
        path = os.path.expanduser(file)
        if os.path.isdir(path):  # as Spark and Dask write Parquet
            names = (name for *_, names in os.walk(path) for name in names)
            return "parquet" if any(name.endswith(".parquet") for name in names) else None
        if not os.path.isfile(path):
            return None
        with open(path, "rb") as opened:
            start = opened.read(8)
        if path.endswith(STREAM_SUFFIXES) and not start.startswith(FILE_MAGIC):
            return "stream"
    else:
        start = bytes(file[:8])
    # A table in text may start with these letters too, but not with a control byte after them.
    if start.startswith(PARQUET_MAGIC) and start[4:5] == b"\x15":
        return "parquet"
    return "file" if start == FILE_MAGIC + b"\0\0" else None


def open_file(file: Any, kind: str) -> Source:
    pa = required("reading Parquet or Arrow files")
    is_path = isinstance(file, (str, os.PathLike))
    origin = os.path.expanduser(file) if is_path else pa.BufferReader(file)
    if kind != "parquet":
        reader = pa.ipc.open_file if kind == "file" else pa.ipc.open_stream
        return open_table(reader(pa.memory_map(origin) if is_path else origin).read_all())
    dataset = importlib.import_module("pyarrow.parquet").ParquetDataset(origin, memory_map=is_path)
    names = _without_index(dataset.schema.names)
    return names, lambda places: list(dataset.read([names[place] for place in places]).columns)


def open_table(data: Any) -> Source:
    """Of anything with the Arrow C stream interface."""
    table = required(f"reading a {type(data).__name__}").table(data)
    return _without_index(table.column_names), lambda places: [table[place] for place in places]


def _without_index(names: list[str]) -> list[str]:
    """pandas stores an index that is not a plain range as further columns, at the end."""
    return [name for name in names if not name.startswith("__index_level_")]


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
        try:
            return array.cast(pa.int64())
        except pa.ArrowInvalid:
            return array.cast(pa.large_string())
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
