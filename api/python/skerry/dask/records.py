"""Tables of records in parts, whose rows are joined by the values that they share.

Each part is linked by itself. One of its records for each value then goes, by a shuffle, to meet
those of the other parts. With `max_shared`, enough records go to show whether a value has more.
"""

from __future__ import annotations

import itertools
import numbers
from typing import Any, NamedTuple, Sequence

import numpy as np
import pandas as pd
from dask.delayed import Delayed

from .. import _arrow
from .._arrow_files import file_kind, open_file
from .._inputs import is_file
from .._tables import _links, _place_of, is_table, open_table
from . import forests, ids, parts
from .contraction import partitions_for
from .forests import Work
from .parts import Read, Reader
from .scheduling import gather, item, keep, lengths, shuffle, task

RECORD_OPTIONS = ("link_by", "id_column", "max_shared", "ids", "missing")
ID = "id"


class Records(NamedTuple):
    table: pd.DataFrame  # of `ID`, unless rows are yet to be numbered, and of the links' columns
    links: list[list[str]]


def _series(cells: Any) -> pd.Series:
    if _arrow.is_array(cells):
        return cells.to_pandas(integer_object_nulls=True)
    return cells if isinstance(cells, pd.Series) else pd.Series(list(cells), dtype=object)


def _open(options: dict[str, Any], part: Any) -> Records:
    kind = file_kind(part) if is_file(part) else None
    if not kind and not is_table(part):
        raise TypeError("across parts, link_by takes tables, or files of Parquet or Arrow; read "
                        "others with dask.dataframe first")
    source = open_file(part, kind) if kind else open_table(part)

    def place(name: Any) -> int:
        if (found := _place_of(name, source.names)) is None:
            raise ValueError(f"a part has no column {name!r}, only {source.names}")
        return found

    def heading(name: Any) -> str:
        return f"column {place(name)}"

    links = _links(options["link_by"], source.names)
    wanted = {heading(name): place(name) for link in links for name in link}
    if "id_column" in options:
        wanted[ID] = place(options["id_column"])
    places = sorted(set(wanted.values()))
    cells = dict(zip(places, map(_series, source.read(places))))
    table = pd.DataFrame({name: cells[place].reset_index(drop=True)
                          for name, place in wanted.items()})
    return Records(table, [list(map(heading, link)) for link in links])


def _numbered(start: int, records: Records) -> Records:
    numbers = np.arange(start, start + len(records.table))
    return records._replace(table=records.table.assign(**{ID: numbers}))


def opened(options: dict[str, Any], tables: Sequence[Delayed]) -> list[Delayed]:
    records = keep([task(_open, options)(part) for part in tables])
    if "id_column" in options:
        return records
    starts = itertools.accumulate([0, *lengths(item(0, records))])
    return [task(_numbered, start)(part) for start, part in zip(starts, records)]


def _linked(reader: Reader, turn: int, table: pd.DataFrame, owner: str,
            links: list[list[str]]) -> Read:
    """Row numbers, which must ascend, are not sent as ids, since `missing` may list some."""
    if "id_column" in reader.options:
        return reader.label(turn, table, id_column=owner, link_by=links)
    numbers = ids.column_of(table[owner].to_numpy())
    return reader.label(turn, table, link_by=links)._replace(vertices={"vertex": numbers})


def read(reader: Reader, turn: int, most: int, records: Records) -> list[Read]:
    reads = [_linked(reader, turn, rows, ID, records.links)
             for rows in forests.slices(records.table, max(1, most // len(records.links)))]
    if "max_shared" not in reader.options:
        return reads
    # No part can tell by itself which values count.
    return [each._replace(firsts=[np.arange(len(each.firsts[0]), dtype=np.int32)])
            for each in reads]


def _text(cell: Any) -> str:
    """A part with a missing value may have floats where another has integers."""
    is_whole = isinstance(cell, (numbers.Real, np.bool_)) and cell % 1 == 0
    return str(int(cell) if is_whole else cell)


def _as_text(column: pd.Series) -> pd.Series:
    return pd.Series(list(map(_text, column.tolist())), dtype=object)


def _id_column(form: ids.Form, column: pd.Series, as_text: bool) -> pd.Series:
    if as_text:
        return form.encoded([_as_text(column)])[0]
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu":
        return form.encoded([column])[0]
    cells = [int(cell) if isinstance(cell, float) and cell.is_integer() else cell
             for cell in column.tolist()]
    return form.encoded([pd.Series(cells, dtype=object)])[0]


def _values(link: Sequence[str]) -> list[str]:
    return [f"value {place}" for place in range(len(link))]


def _holders(form: ids.Form, options: dict[str, Any], number: int,
             records: Records) -> pd.DataFrame:
    """The values of one link as text, each with the records that go for it."""
    link, table = records.links[number], records.table
    table = table[table[link].notna().all(axis=1)]
    owners = _id_column(form, table[ID], options.get("ids") == "string")
    values = ids.columns(table, link)
    rows = ids.first_rows(ids.codes([owners, *values]))
    shared = pd.Series(ids.codes(ids.taken(values, rows)))
    rows = rows[shared.groupby(shared).cumcount() <= int(options.get("max_shared", 0))]
    return forests.routed(_values(link), ids.table_of(
        [*form.names, *_values(link)],
        [*ids.taken([owners], rows), *map(_as_text, ids.taken(values, rows))]))


def _link(work: Work, options: dict[str, Any], turn: int, holders: pd.DataFrame) -> pd.DataFrame:
    """In requests that keep each value's records together."""
    form = work.form
    if not len(holders):
        return form.empty(form.names, first=np.int32)
    routes = holders["route"].to_numpy()
    if len(holders) > work.most_edges and routes.min() < routes.max():
        lower = routes <= (int(routes.min()) + int(routes.max())) // 2
        return forests.side_by_side([_link(work, options, turn, holders[half])
                                     for half in (lower, ~lower)])
    table = holders.drop(columns="route").reset_index(drop=True)
    if "id_column" not in options:
        table = table.sort_values("vertex")
    found = _linked(Reader(work.fleet, options), turn, table, "vertex", [list(table.columns[1:])])
    return parts.forest(form, 0, [found])


def across_parts(work: Work, options: dict[str, Any], records: Sequence[Delayed]) -> list[Delayed]:
    """The forests that the shared values make."""
    found = []
    for number, link in enumerate(gather(item(1, records[:1]))[0]):
        holders = keep([task(_holders, work.form, options, number)(part) for part in records])
        empty = work.form.empty(work.form.names, **dict.fromkeys(_values(link), object))
        met = shuffle(holders, empty, partitions_for(work, sum(lengths(holders))))
        found += keep([task(_link, work, options, turn)(part) for turn, part in enumerate(met)])
    return found
