"""Tables of every library as typed columns. The core chooses which of them hold the edges."""

from __future__ import annotations

import contextlib
import re
from dataclasses import dataclass, field
from typing import Any, Collection, Mapping, Sequence

import numpy as np

from . import _arrow
from ._arrow import Source
from ._cells import Draft, StandIns, as_codes, from_numbers, from_objects
from ._errors import ambiguous
from ._inputs import LEFT_OUT, Column, Columns, is_masked
from ._options import as_list

END_OPTIONS = ("columns", "source_columns", "target_columns")
USUAL_ENDS = ("source", "target", "src", "dst", "from", "to")
POLARS_TYPES_THAT_ARROW_LACKS = ("Int128", "UInt128", "Object")


def _is_left_out(draft: Draft) -> bool:
    return isinstance(draft, Column) and draft.kind == LEFT_OUT


@dataclass
class Table:
    drafts: list[Draft]
    names: list[str] = field(default_factory=list)  # or none, for no header
    # If they are known here, the columns of the sources and those of the targets; or for records,
    # the one of their ids.
    ends: list[list[int]] | None = None
    is_rows: bool = False  # of (u, v) or (u, v, weight)

    def id_places(self) -> Sequence[int]:
        """Of the columns that may hold ids."""
        return range(len(self.drafts)) if self.ends is None else sum(self.ends, [])

    def has_typed_ids(self) -> bool:
        drafts = (self.drafts[place] for place in self.id_places())
        return any(isinstance(draft, Column) and not _is_left_out(draft) for draft in drafts)

    def objects(self) -> list[Sequence[Any]]:
        return [draft for draft in self.drafts if not isinstance(draft, Column)]

    def columns(self, stand_ins: StandIns) -> Columns:
        return Columns([draft if isinstance(draft, Column) else from_objects(draft, stand_ins)
                        for draft in self.drafts], self.names)


def _is_pandas(data: Any) -> bool:
    return hasattr(data, "iloc")


def _is_named_rows(data: Any) -> bool:
    """Whether it is a list of dictionaries, or of the rows that pandas' itertuples() gives."""
    return isinstance(data, (list, tuple)) and len(data) > 0 and (
        isinstance(data[0], Mapping) or getattr(data[0], "_fields", ())[:1] == ("Index",))


def is_table(data: Any) -> bool:
    kind = type(data)  # asking a lazy table itself for its columns could set it to work
    return (hasattr(kind, "columns") and (hasattr(kind, "iloc") or hasattr(kind, "get_column"))
            or hasattr(kind, "__arrow_c_stream__") and (hasattr(kind, "columns")
                                                        or hasattr(kind, "schema"))
            or hasattr(kind, "collect_schema") or hasattr(kind, "to_table") or _is_named_rows(data))


def is_indexed(data: Any) -> bool:
    """Whether it is a pandas MultiIndex, or a Series whose index has columns of its own."""
    index = data.index if _is_pandas(data) else data
    return hasattr(type(index), "nlevels") and (index.nlevels > 1 or index is not data
                                                and index.name is not None)


def _open_pandas(data: Any) -> Source:
    if not _is_pandas(data):
        data = data.to_frame()[[]]
    elif data.ndim == 1:
        data = data.to_frame("weight" if data.name is None else data.name)
    columns = Source(list(data.columns), lambda places: [data.iloc[:, place] for place in places])
    return columns.after_index(list(data.index.names),
                               lambda level: data.index.get_level_values(level).to_series())


def _polars_cells(series: Any) -> Any:
    if str(series.dtype) in POLARS_TYPES_THAT_ARROW_LACKS or _arrow.installed() is None:
        return series.to_list()
    return _arrow.installed().chunked_array([series.to_arrow()])


def _open_polars(data: Any) -> Source:
    is_lazy = hasattr(type(data), "collect")
    names = data.collect_schema().names() if is_lazy else data.columns

    def read(places: list[int]) -> list[Any]:
        frame = data.select([names[place] for place in places]).collect() if is_lazy else data
        return [_polars_cells(frame.get_column(names[place])) for place in places]
    return Source(names, read)


def _open_named_rows(rows: Sequence[Any]) -> Source:
    if not isinstance(rows[0], Mapping):
        return Source(list(rows[0]._fields[1:]),
                      lambda places: [[row[1 + place] for row in rows] for place in places])
    names = list(dict.fromkeys(name for row in rows for name in row))
    return Source(names,
                  lambda places: [[row.get(names[place]) for row in rows] for place in places])


def open_table(data: Any) -> Source:
    kind = type(data)
    if _is_named_rows(data):
        return _open_named_rows(data)
    if _is_pandas(data) or is_indexed(data):
        return _open_pandas(data)
    if hasattr(kind, "get_column") or hasattr(kind, "collect_schema"):
        return _open_polars(data)
    if hasattr(kind, "to_table") and not hasattr(kind, "__arrow_c_stream__"):
        data = data.to_table()  # a pyarrow dataset
    return _arrow.open_table(data)


def _numpy_draft(cells: Any) -> Draft:
    if is_masked(cells):
        return list(cells.tolist())
    if cells.dtype.kind in "biuf":
        return from_numbers(cells)
    if cells.dtype.kind in "Mm":  # tolist() would make integers of some
        return [None if cell != cell else cell for cell in cells]
    column = _arrow.text_from_objects(cells) if cells.dtype.kind in "OUT" else None
    return cells.tolist() if column is None else column


def draft_of(cells: Any, needed: bool = True) -> Draft:
    """Dates and times are left out unless they are `needed`: they take an object a row."""
    if _is_pandas(cells):
        is_numpy = isinstance(cells.dtype, np.dtype) and cells.dtype.kind not in "Mm"
        cells = cells.to_numpy() if is_numpy else cells.array
    if isinstance(cells, np.ndarray):
        return _numpy_draft(cells)
    if hasattr(cells, "isna") and not is_indexed(cells):  # one of pandas' own arrays
        if cells.dtype.kind in "biuf" and hasattr(cells.dtype, "numpy_dtype"):
            return from_numbers(cells.to_numpy(cells.dtype.numpy_dtype, na_value=0), ~cells.isna())
        if cells.dtype.kind in "Mm" and not needed:
            return Column()
        column = None
        if (pa := _arrow.installed()) is not None:
            with contextlib.suppress(pa.ArrowException, OverflowError):
                column = _arrow.from_array(pa.array(cells))
        return list(cells) if column is None else column
    if hasattr(type(cells), "to_list") and hasattr(cells, "__arrow_c_stream__"):
        cells = _polars_cells(cells)
    if hasattr(cells, "__arrow_c_stream__") and not _arrow.is_array(cells) and _arrow.installed():
        cells = _arrow.installed().chunked_array(cells)
    if not _arrow.is_array(cells):
        return list(cells)
    if (column := _arrow.from_array(cells)) is not None:
        return column
    return cells.to_pylist() if needed or _arrow.may_hold_ids(cells) else Column()


def _link_draft(cells: Any) -> Draft:
    """The values that link records are never given back, so numbers may stand for them."""
    if _is_pandas(cells) and cells.dtype.kind in "Mm":
        codes = cells.factorize()[0]
        return from_numbers(codes, codes >= 0)
    if _arrow.is_array(cells) and (ticks := _arrow.ticks_of(cells)) is not None:
        return ticks
    draft = draft_of(cells)
    return draft if isinstance(draft, Column) else as_codes(draft)


def _place_of(name: Any, names: list[Any]) -> int | None:
    texts = list(map(str, names))
    if str(name) in texts:
        return texts.index(str(name))
    return int(name) if str(name).isdecimal() and int(name) < len(names) else None


def _links(value: Any, names: list[Any]) -> list[list[Any]]:
    """Each link's columns. A tuple is one link, and so is `a:b` unless a column has that name."""
    return [list(link) if isinstance(link, (tuple, list)) else
            link.split(":") if isinstance(link, str) and link not in names else [link]
            for link in as_list(value)]


def _named_places(names: list[Any], options: dict[str, Any]) -> dict[str, list[Any]]:
    """The places of the columns that each option names, with None for an unknown name."""
    places: dict[str, list[Any]] = {}

    def spelled(option: str, name: Any) -> Any:
        place = _place_of(name, names)
        places.setdefault(option, []).append(place)
        # In an option, a comma or a colon would cut a name in two, and digits would be a position.
        return place if place is not None and re.search(r"[,:]|^\d+$", str(name)) else name

    for option in options.keys() & set(END_OPTIONS):
        options[option] = [spelled(option, name) for name in as_list(options[option])]
    if "weight_column" in options:
        options["weight_column"] = spelled("weight_column", options["weight_column"])
    if "link_by" in options:
        if "id_column" in options:
            options["id_column"] = spelled("id_column", options["id_column"])
        options["link_by"] = [":".join(str(spelled("link_by", name)) for name in link)
                              for link in _links(options["link_by"], names)]
    return places


def _named_ends(places: dict[str, list[Any]]) -> list[list[int]] | None:
    if any(None in listed for listed in places.values()):
        return None
    if "link_by" in places:
        return [places.get("id_column", [])]
    if len(places.get("columns", ())) > 1:
        return [places["columns"][:1], places["columns"][1:2]]
    if "source_columns" in places and "target_columns" in places:
        return [places["source_columns"], places["target_columns"]]
    return None


def _drafted(source: Source, places: list[int], needed: Collection[int] = (),
             links: Collection[int] = ()) -> Table:
    names = source.names
    drafts: list[Draft] = [Column() for _ in names]
    for place, cells in zip(places, source.read(places)):
        is_needed = place in needed or len(names) <= 2 or str(names[place]).lower() in USUAL_ENDS
        drafts[place] = _link_draft(cells) if place in links else draft_of(cells, is_needed)
    unnamed = names == list(range(len(names)))  # pandas numbers the columns that have no names
    return Table(drafts, [] if unnamed else list(map(str, names)))


def read_ids(source: Source, id_column: Any) -> Table:
    """Only one column is read, if `id_column` names it."""
    place = None if id_column is None else _place_of(id_column, source.names)
    if place is None:
        return _drafted(source, list(range(len(source.names))))
    table = _drafted(source, [place], needed=[place])
    table.ends = [[place]]
    return table


def read_edges(source: Source, options: dict[str, Any], weighted: bool) -> Table:
    """Reads only the columns that the options name, if they leave the core none to choose."""
    named = _named_places(source.names, options)
    ends = _named_ends(named)
    if source.index_may_be_ends and not named.keys() & {*END_OPTIONS, "link_by"}:
        raise ambiguous("The ends of the edges could be this table's columns or the two unnamed "
                        "levels of its index. Name them with columns=, after reset_index() if "
                        "they are the levels.")
    needed = sorted({place for listed in named.values() for place in listed} - {None})
    has_weight = "weight_column" in named or len(named.get("columns", ())) > 2
    is_all_named = ends is not None and (has_weight or not weighted or "link_by" in named)
    # Gephi's column of directions is never named.
    kept = [place for place, name in enumerate(source.names)
            if not is_all_named or place in needed or str(name).lower() == "type"]
    table = _drafted(source, kept, needed,
                     set(named.get("link_by", ())) - set(named.get("id_column", ())))
    sent = [place for place in kept if not _is_left_out(table.drafts[place])]
    table.ends = ends or ([sent[:1], sent[1:]] if len(sent) == 2 and not named else None)
    return table
