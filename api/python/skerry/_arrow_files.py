"""Parquet and Arrow files, and folders of Parquet, which pyarrow reads."""

from __future__ import annotations

import contextlib
import importlib
import os
from typing import Any, Iterator

from . import _arrow
from ._arrow import Source
from ._errors import SkerryError, malformed

PARQUET_MAGIC, FILE_MAGIC = b"PAR1", b"ARROW1"
STREAM_SUFFIXES = (".arrows", ".arrow")
# A log says which of these folders' files are still part of the table.
TABLES_WITH_A_LOG = {"_delta_log": "a Delta table", ".hoodie": "a Hudi table",
                     ".metadata.json": "an Iceberg table"}
ZARR_FILES = (".zarray", ".zgroup", "zarr.json")


def _check_folder(path: str) -> None:
    names = [name for _, folders, files in os.walk(path) for name in folders + files]
    for mark, what in TABLES_WITH_A_LOG.items():
        if any(name.endswith(mark) for name in names):
            raise malformed(f"{path} holds {what}, whose files include rows that have been "
                            "deleted. Open it with its own library, and pass that table.")
    if any(name in ZARR_FILES for name in names):
        raise SkerryError(f"{path} is a Zarr folder. Open it with zarr and pass the array, or use "
                          "skerry.dask.", 415, "unknown_format")
    if not any(name.endswith(".parquet") for name in names):
        raise IsADirectoryError(f"{path} is a folder with no Parquet files")


def file_kind(file: Any) -> str | None:
    """`parquet`, `file` or `stream`, if a path or a file's bytes are for pyarrow to read."""
    if isinstance(file, (str, os.PathLike)):
        path = os.path.expanduser(file)
        if os.path.isdir(path):  # as Spark and Dask write Parquet
            _check_folder(path)
            return "parquet"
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


@contextlib.contextmanager
def _as_bad_input() -> Iterator[None]:
    pa = _arrow.installed()
    try:
        yield
    except (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError) as error:
        raise malformed(f"The table cannot be read: {error}") from None


def _check_names(parts: list[Any]) -> None:
    def names(part: Any) -> list[str]:
        return [name for name in part.physical_schema.names if not _arrow.is_unnamed_level(name)]

    for part in parts[1:]:
        if set(names(part)) != set(names(parts[0])):
            raise malformed(f"The parts of this folder have different columns: {parts[0].path} "
                            f"has {names(parts[0])}, and {part.path} has {names(part)}.")


def _open_folder(path: str) -> Source:
    """Each part states its own types, and pyarrow by itself would use the first part's."""
    pa, datasets = _arrow.installed(), importlib.import_module("pyarrow.dataset")
    dataset = datasets.dataset(path, format="parquet", partitioning="hive")
    parts = list(dataset.get_fragments())
    _check_names(parts)

    def widest(name: str) -> Any:
        schemas = [dataset.schema, *(part.physical_schema for part in parts)]
        fields = [pa.schema([schema.field(name)]) for schema in schemas if name in schema.names]
        return pa.unify_schemas(fields, promote_options="permissive").field(0)

    def read(places: list[int]) -> list[Any]:
        with _as_bad_input():
            schema = dataset.schema
            for place in places:
                schema = schema.set(place, widest(schema.names[place]))
            widened = datasets.FileSystemDataset(parts, schema, dataset.format, dataset.filesystem)
            return list(widened.to_table([schema.names[place] for place in places]).columns)
    return _arrow.with_stored_index(dataset.schema, read, None)


def _open_parquet(origin: Any) -> Source:
    file = importlib.import_module("pyarrow.parquet").ParquetFile(origin)
    schema = file.schema_arrow

    def read(places: list[int]) -> list[Any]:
        with _as_bad_input():
            return list(file.read([schema.names[place] for place in places]).columns)
    return _arrow.with_stored_index(schema, read, file.metadata.num_rows)


def open_file(file: Any, kind: str) -> Source:
    pa = _arrow.required("reading Parquet or Arrow files")
    path = os.path.expanduser(file) if isinstance(file, (str, os.PathLike)) else None
    with _as_bad_input():
        if path and os.path.isdir(path):
            return _open_folder(path)
        origin = pa.memory_map(path) if path else pa.BufferReader(file)
        if kind == "parquet":
            return _open_parquet(origin)
        reader = pa.ipc.open_file if kind == "file" else pa.ipc.open_stream
        return _arrow.open_table(reader(origin).read_all())
