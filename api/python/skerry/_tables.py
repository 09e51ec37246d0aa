"""Tables of every library as typed columns. Which hold the edges is for the daemon to say."""

from __future__ import annotations

import contextlib
import csv
import io
import re
from dataclasses import dataclass, field
from typing import Any, Sequence, Union

import numpy as np

from . import _arrow
from ._arrow import Source
from ._bodies import memory_body
from ._cells import StandIns, from_numbers, from_objects, is_masked
from ._columns import LEFT_OUT, TEXT, Column
from ._options import as_list
from ._transport import Body

END_OPTIONS = ("columns", "source_columns", "target_columns")

# Cells that are still Python objects get their type once the stand-ins for all of them are known.
Draft = Union[Column, Sequence[Any]]


@dataclass
class Table:
    drafts: list[Draft]
    names: list[str] = field(default_factory=list)  # or none, for no header
    id_columns: int | None = None  # how many of the first may hold ids, if not all

    def has_typed_ids(self) -> bool:
        return any(isinstance(draft, Column) and draft.kind != LEFT_OUT
                   for draft in self.drafts[:self.id_columns])

    def objects(self) -> list[Sequence[Any]]:
        return [draft for draft in self.drafts if not isinstance(draft, Column)]

    def columns(self, stand_ins: StandIns) -> list[Column]:
        return [draft if isinstance(draft, Column) else from_objects(draft, stand_ins)
                for draft in self.drafts]


def _is_pandas(data: Any) -> bool:
    return hasattr(data, "iloc")


def is_table(data: Any) -> bool:
    kind = type(data)  # asking a lazy table itself for its columns could set it to work
    return (hasattr(kind, "columns") and (hasattr(kind, "iloc") or hasattr(kind, "get_column"))
            or hasattr(kind, "__arrow_c_stream__") and (hasattr(kind, "columns")
                                                        or hasattr(kind, "schema"))
            or hasattr(kind, "collect_schema") or hasattr(kind, "to_table"))


def open_table(data: Any) -> Source:
    if _is_pandas(data):
        return list(data.columns), lambda places: [data.iloc[:, place] for place in places]
    if hasattr(type(data), "to_table") and not hasattr(type(data), "__arrow_c_stream__"):
        data = data.to_table()  # a pyarrow dataset
    elif hasattr(type(data), "collect"):
        data = data.collect()  # a lazy Polars frame
    if hasattr(type(data), "get_column") and _arrow.installed() is None:
        return data.columns, lambda places: [data[:, place].to_list() for place in places]
    return _arrow.open_table(data)


def draft_of(cells: Any, needed: bool = True) -> Draft:
    """Dates and the like are left out unless they are `needed`: they take an object a row."""
    if _is_pandas(cells):
        is_numpy = isinstance(cells.dtype, np.dtype) and cells.dtype.kind not in "Mm"
        cells = cells.to_numpy() if is_numpy else cells.array
    if isinstance(cells, np.ndarray):
        if is_masked(cells):
            return list(cells.tolist())
        if cells.dtype.kind in "biuf":
            return from_numbers(cells)
        column = _arrow.text_from_objects(cells) if cells.dtype.kind in "OUT" else None
        return cells.tolist() if column is None else column
    if hasattr(cells, "isna"):  # one of pandas' own arrays
        if cells.dtype.kind in "biuf" and hasattr(cells.dtype, "numpy_dtype"):
            return from_numbers(cells.to_numpy(cells.dtype.numpy_dtype, na_value=0), ~cells.isna())
        if cells.dtype.kind in "Mm" and not needed:
            return Column()
        column = None
        if (pa := _arrow.installed()) is not None:
            with contextlib.suppress(pa.ArrowException, OverflowError):
                column = _arrow.from_array(pa.array(cells))
        return list(cells) if column is None else column
    if hasattr(cells, "__arrow_c_stream__") and not _arrow.is_array(cells) and _arrow.installed():
        cells = _arrow.installed().chunked_array(cells)
    if _arrow.is_array(cells):
        column = _arrow.from_array(cells)
        return column if column is not None else cells.to_pylist() if needed else Column()
    return list(cells)


def _place_of(name: Any, names: list[Any]) -> int | None:
    texts = list(map(str, names))
    if str(name) in texts:
        return texts.index(str(name))
    return int(name) if str(name).isdecimal() and int(name) < len(names) else None


def chosen_place(name: Any, names: list[str]) -> int | None:
    """Of a column in an option that `read_table` has rewritten, where digits are a position."""
    return int(name) if str(name).isdecimal() else _place_of(name, names)


def _named_places(names: list[Any], options: dict[str, Any], weighted: bool) -> list[int] | None:
    """Every column that the daemon will read, if the options leave it none to choose."""
    chosen = {option: as_list(options[option]) for option in END_OPTIONS if option in options}
    if "weight_column" in options:
        chosen["weight_column"] = [options["weight_column"]]
    places = []
    for option, listed in chosen.items():
        found = [_place_of(name, names) for name in listed]
        places += found
        # In an option, a comma would cut a name in two, and digits would be a position.
        options[option] = [place if place is not None and re.search(r",|^\d+$", str(name)) else name
                           for name, place in zip(listed, found)]
    has_ends = "columns" in chosen or {"source_columns", "target_columns"} <= chosen.keys()
    has_weight = "weight_column" in chosen or len(chosen.get("columns", ())) > 2
    if not has_ends or weighted and not has_weight or None in places:
        return None
    return sorted({place for place in places if place is not None})


def read_table(source: Source, options: dict[str, Any], weighted: bool) -> Table:
    names, read = source
    named = _named_places(names, options, weighted)
    places = list(range(len(names))) if named is None else named
    drafts: list[Draft] = [Column() for _ in names]
    for place, cells in zip(places, read(places)):
        drafts[place] = draft_of(cells, needed=named is not None or len(names) <= 2)
    unnamed = names == list(range(len(names)))  # pandas numbers the columns that have no names
    return Table(drafts, [] if unnamed else list(map(str, names)))


def csv_body(columns: list[Column], names: list[str], vertices: Column | None,
             options: dict[str, Any]) -> Body:
    """For a daemon that reads neither columns nor a list of vertices. Adds to `options`."""
    options.update(format="edges", header=bool(names))
    kinds = [column.kind for column in columns if column.kind != LEFT_OUT]
    if TEXT in kinds and len(kinds) - kinds.count(TEXT) < 2:
        options.setdefault("ids", "string")
    length = max(map(len, columns))
    cells = [[""] * length if column.kind == LEFT_OUT else
             ["" if cell is None or cell != cell else str(+cell if column.kind == "b" else cell)
              for cell in column.tolist()] for column in columns]
    lowered = [name.lower() for name in names]
    source = next((lowered.index(name) for name in ("source", "src", "from") if name in lowered), 0)
    if "columns" in options:
        places = [chosen_place(name, names) for name in as_list(options["columns"])]
        if None not in places:
            options["columns"], source = places, places[0] or 0
    if vertices is not None:  # each is a row with no target
        for place, listed in enumerate(cells):
            listed += vertices.tolist() if place == source else [""] * len(vertices)
    # A row that repeated the header would be skipped.
    header = [name + " " * (name in listed) for name, listed in zip(names, cells)]
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([*[header] * bool(names), *zip(*cells)])
    return memory_body(text.getvalue().encode())
