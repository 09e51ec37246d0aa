"""A result's arrays as tables, with the columns that its CSV has."""

from __future__ import annotations

from typing import Any, Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from . import _arrow, _ids
from ._ids import Ids, Picked, split
from ._options import AXES, as_list, as_text

Fields = dict[str, Any]
Columns = dict[str, Ids]

PER_VERTEX_HEADINGS = {"labels": "label", "representatives": "representative",
                       "degrees": "degree", "distances": "distance",
                       "predecessors": "predecessor", "nearest": "nearest"}
POSITIONS = ("representatives", "predecessors", "nearest")  # each entry names another vertex


class _OnHost(dict[str, Any]):
    """Fetches a tensor from its GPU only if the table needs it."""

    def __getitem__(self, name: str) -> Any:
        return _ids.on_host(super().__getitem__(name))


def _side_by_side(name: str, array: NDArray[Any], suffixes: Iterable[Any]) -> Columns:
    return {f"{name}_{suffix}".lstrip("_"): column for suffix, column in zip(suffixes, array.T)}


def _places(name: str, places: Any) -> Columns:
    """Pixels have a column for each axis."""
    if isinstance(places, np.ndarray) and places.ndim == 2:
        return _side_by_side("", places, AXES[-places.shape[1]:])
    return split(name, places)


def _vertices(fields: Fields, options: Fields) -> Columns:
    ids = fields["vertices"] if "vertices" in fields else np.arange(fields["num_vertices"])
    columns = split("vertex", ids)
    for name, heading in PER_VERTEX_HEADINGS.items():
        if name not in fields:
            continue
        values = fields[name].positions if isinstance(fields[name], Picked) else fields[name]
        rows = {heading: values} if values.ndim == 1 else \
            _side_by_side(heading, values.T, map(as_text, as_list(options["min_weight"])))
        for title, row in rows.items():
            columns.update(split(title, Picked(ids, row)) if name in POSITIONS else {title: row})
    return columns


def _stats(fields: Fields, _: Fields) -> Columns:
    stats = fields["stats"]
    labels = np.arange(len(stats["size"]), dtype=np.int32) + ("shape" in fields)
    if "image" in stats:  # each is numbered from 1
        labels -= np.searchsorted(stats["image"], stats["image"]).astype(np.int32)
    columns: Columns = {} if "label" in stats else {"label": labels}
    for name, column in stats.items():
        if isinstance(column, np.ndarray) and column.ndim == 2:
            width = column.shape[1]
            suffixes: Iterable[str] = AXES[-width:]
            if name == "axis_lengths":
                name, suffixes = "axis_length", ["major", *["middle"] * (width - 2), "minor"]
            columns.update(_side_by_side(name, column, suffixes))
        else:
            columns.update(split(name, column))
    if "unit" in fields:
        columns["unit"] = np.full(len(labels), fields["unit"], object)
    return columns


def _search_numbers(offsets: NDArray[Any] | None) -> Columns:
    if offsets is None:
        return {}
    return {"search": np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))}


def _visited(fields: Fields, _: Fields) -> Columns:
    return {**_search_numbers(fields.get("visited_offsets")),
            **_places("vertex", fields["visited"]), "distance": fields["visited_distances"]}


def _path(fields: Fields, _: Fields) -> Columns:
    places, offsets = _places("vertex", fields["path"]), fields.get("path_offsets")
    first: Any = next(iter(places.values()))
    steps = np.arange(len(first))
    if offsets is not None:
        steps -= np.repeat(offsets[:-1], np.diff(offsets))
    return {**_search_numbers(offsets), "distance": steps, **places}


def _plain(table: str) -> Callable[[Fields, Fields], Columns]:
    return lambda fields, _: {heading: part for name, column in fields[table].items()
                              for heading, part in split(name, column).items()}


TABLES: dict[str, Callable[[Fields, Fields], Columns]] = {
    "vertices": _vertices,
    "stats": _stats,
    **{table: _plain(table) for table in ("contacts", "overlaps", "bridges", "edges")},
    "visited": _visited,
    "path": _path,
    "searches": lambda fields, _: {"search": np.arange(fields["count"]), **fields["searches"]},
    "levels": lambda fields, _: {"distance": np.arange(len(fields["levels"])),
                                 "count": fields["levels"]},
}


def columns_of(fields: Fields, options: Fields, table: str | None) -> Columns:
    by_vertex = "num_vertices" in fields and bool(fields.keys() & PER_VERTEX_HEADINGS.keys())
    present = [name for name in TABLES if (by_vertex if name == "vertices" else name in fields)]
    if not present:
        raise ValueError("this result has no table; ask for one, as with fields=\"stats\"")
    if table not in (None, *present):
        raise ValueError(f"this result has no table {table!r}, only {', '.join(present)}")
    return TABLES[table or present[0]](_OnHost(fields), options)


def to_arrow(columns: Columns) -> Any:
    pa = _arrow.required("to_arrow()")
    return pa.table({name: _ids.to_arrow(column) for name, column in columns.items()})


def to_pandas(columns: Columns) -> Any:
    import pandas

    def converted(column: Ids) -> Any:
        if _ids.is_text(column) and _arrow.installed() is not None:
            return _ids.to_arrow(column).to_pandas()
        array = _ids.to_numpy(column)
        if isinstance(array, np.ma.MaskedArray):  # as floats, large ids would be rounded
            return pandas.arrays.IntegerArray(array.data, array.mask)
        return array

    return pandas.DataFrame({name: converted(column) for name, column in columns.items()})
