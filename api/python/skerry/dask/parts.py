"""The parts of a graph as the caller has them, and their first reading, which the engine does."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator, NamedTuple, Sequence

import dask.array as da
import numpy as np
import pandas as pd
from dask.delayed import Delayed, delayed

from .._arrow import is_array
from .._arrow_files import file_kind, open_file
from .._inputs import is_file
from .._tables import is_table
from . import forests, ids
from .fleet import Fleet
from .forests import Work
from .ids import Array, Form, Seen
from .scheduling import gather, shuffle, task

# Options whose meaning within a part is their meaning in the whole.
READING_OPTIONS = ("columns", "source_columns", "target_columns", "weight_column", "min_weight",
                   "bipartite", "format", "header", "ids", "missing", "delimiter", "decimal",
                   "directed")
PART_SIZE = 1 << 25
FEWEST_EDGES = 16  # in a request, below which rounds would make little headway


class Read(NamedTuple):
    """What the engine found in one request, with the ids in the types that they had there."""

    vertices: dict[str, pd.Series]
    is_typed: bool  # or from a text file, where digits may be a number or text
    firsts: Sequence[Array] = ()  # as a forest has them, for each threshold
    ends: Sequence[Sequence[pd.Series]] = ()  # for each way along the edges, a pair's columns


class Summary(NamedTuple):
    rows: int
    names: set[tuple[str, ...]]
    seen: set[Seen]


@dataclass(frozen=True)
class Reader:
    fleet: Fleet
    options: dict[str, Any]

    def slices(self, part: Any, most: int) -> Iterator[Any]:
        """Of what has rows to cut. A file that only the engine can read stays whole."""
        if is_file(part) and file_kind(part):
            part = _rows_of_file(part, most)
        elif isinstance(part, np.ndarray) and part.ndim == len(part) == 2 and part.shape[1] > 3:
            part = part.T
        is_rows = isinstance(part, (np.ndarray, list, pd.DataFrame, pd.Series)) or \
            hasattr(type(part), "slice") and hasattr(type(part), "__len__")
        for rows in forests.slices(part, most) if is_rows else [part]:
            # These are always rows, even when they could be read as columns.
            yield rows.tolist() if isinstance(rows, np.ndarray) and rows.shape == (2, 3) else rows

    def ask(self, turn: int, method: str, part: Any, **options: Any) -> Any:
        given = {"data": part, "input": "graph"} if is_file(part) else {"edges": part}
        return self.fleet.ask(
            turn, lambda calls: getattr(calls, method)(**given, **{**self.options, **options}))

    def label(self, turn: int, part: Any, **options: Any) -> Read:
        result = self.ask(turn, "label", part, **options)
        return Read(forests.vertices_of(result), not is_file(part) or bool(file_kind(part)),
                    list(map(forests.firsts_of, np.atleast_2d(result.labels))))


def _rows_of_file(file: Any, most: int) -> Any:
    """A file of Parquet that is too long for one request as a table, and any other as it is."""
    if file_kind(file) != "parquet" or not isinstance(file, (str, os.PathLike)):
        return file
    open_file(file, "parquet")  # which says what is wrong with a damaged one
    from pyarrow import parquet
    path = os.path.expanduser(file)
    is_long = os.path.isfile(path) and parquet.read_metadata(path).num_rows > most
    return parquet.read_table(path) if is_long else file


def read_edges(reader: Reader, turn: int, most: int, part: Any) -> list[Read]:
    return [reader.label(turn, rows) for rows in reader.slices(part, most)]


def read_vertices(reader: Reader, turn: int, most: int, listed: Any) -> list[Read]:
    plain = Reader(reader.fleet, {name: value for name, value in reader.options.items()
                                  if name in ("ids", "missing", "header", "id_column")})
    if isinstance(listed, range):
        listed = np.arange(listed.start, listed.stop, listed.step)
    elif not (is_file(listed) or is_table(listed) or is_array(listed) or hasattr(listed, "dtype")):
        listed = list(listed)
    return [plain.label(turn, [], vertices=rows)._replace(is_typed=not is_file(rows))
            for rows in plain.slices(listed, most)]


def summary(reads: Sequence[Read]) -> Summary:
    sizes = [len(next(iter(read.vertices.values()))) for read in reads]
    # A request with no vertices does not say how many parts an id has.
    full = [read for read, size in zip(reads, sizes) if size]
    return Summary(sum(sizes), {tuple(read.vertices) for read in full},
                   set().union(*(ids.survey(read.vertices, read.is_typed) for read in full)))


def encoded(form: Form, read: Read, columns: Sequence[pd.Series]) -> list[pd.Series]:
    if not len(columns[0]):
        return ids.columns(form.empty(form.names), form.names)
    return form.encoded(columns, read.is_typed)


def vertices(form: Form, read: Read) -> list[pd.Series]:
    return encoded(form, read, list(read.vertices.values()))


def forest(form: Form, threshold: int, reads: Sequence[Read]) -> pd.DataFrame:
    """A list of vertices has one forest for all the thresholds."""
    return forests.side_by_side([
        forests.adopted(form, list(read.vertices.values()),
                        read.firsts[min(threshold, len(read.firsts) - 1)], read.is_typed)
        for read in reads])


def parts_of(edges: Any) -> list[Delayed]:
    if isinstance(edges, da.Array):
        if edges.ndim != 2 or edges.shape[1] not in (2, 3):
            raise ValueError(f"edges are rows of (u, v) or (u, v, weight), not {edges.shape}")
        whole_rows = edges.rechunk({1: -1}) if edges.numblocks[1] > 1 else edges
        return list(whole_rows.to_delayed().ravel())
    if hasattr(type(edges), "to_delayed"):
        return list(edges.to_delayed())
    if isinstance(edges, (str, os.PathLike)) and (folder := Path(edges).expanduser()).is_dir():
        if not any(folder.rglob("*.parquet")):
            raise ValueError(f"the folder {folder} holds no .parquet file; list the files to read")
        file_kind(folder)  # refuses a table whose files include deleted rows
        edges = sorted(folder.rglob("*.parquet"))
    elif isinstance(edges, np.ndarray) or is_table(edges) or is_file(edges):
        edges = [edges]
    return [as_task(part) for part in edges]


def as_task(value: Any) -> Delayed:
    return value if isinstance(value, Delayed) else delayed(value, traverse=False)


def request_size(fleet: Fleet, most: int | None) -> int:
    """How many edges go into one request."""
    allowed = gather([task(fleet.most_edges)()])[0]
    if allowed < FEWEST_EDGES:
        raise ValueError(f"the limits allow only {allowed} edges in a request, and a graph in "
                         f"parts needs {FEWEST_EDGES}; raise max-vertices or max-edges")
    return int(min(allowed, most or allowed))


def _by_spelling(form: Form, reads: Sequence[Read]) -> pd.DataFrame:
    table = pd.concat([ids.table_of(form.names, vertices(form, read)) for read in reads],
                      ignore_index=True)
    return table.assign(route=ids.routes(ids.spellings(form, ids.columns(table, form.names))))


def agree(fleet: Fleet, most: int, reads: Sequence[Delayed]) -> tuple[Work, int]:
    """Waits for the first readings. Gives the form of their ids, and how many they list in all."""
    summaries = gather([task(summary)(part) for part in reads])
    names = set().union(*(each.names for each in summaries)) or {("vertex",)}
    if len(names) > 1:
        raise ValueError("the ids of every part must have the same number of columns")
    form = Form(names.pop(), frozenset().union(*(each.seen for each in summaries)))
    if form.mixes_types:
        alike = shuffle([task(_by_spelling, form)(part) for part in reads],
                        form.empty(form.names), len(reads))
        gather([task(ids.refuse_twins, form)(table) for table in alike])
    return Work(fleet, form, most), sum(each.rows for each in summaries)
