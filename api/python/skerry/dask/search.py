"""Breadth-first search of a graph that comes in parts.

The edges are shuffled once, by their source, and each partition stays resident as one graph or a
few. In a level, each partition takes one step from its share of the frontier. What it finds is
shuffled to the partitions that own it, and they keep what they have not seen before.
"""

from __future__ import annotations

import contextlib
import functools
import uuid
from dataclasses import dataclass
from typing import Any, Sequence

import numpy as np
import pandas as pd
from dask.delayed import Delayed

from .. import _ids
from .._calls import Calls
from .._errors import BadInput, SkerryError
from .._options import as_list
from ..engine import engine
from . import forests, ids, parts
from .contraction import partitions_for
from .fleet import Fleet, Urls
from .forests import Work
from .ids import Array, Form
from .parts import Read, Reader
from .scheduling import (as_frame, at_least, checked, gather, in_every_process, item, keep,
                         lengths, shuffle, task)

DIRECTIONS = ("out", "in", "both")


@dataclass(frozen=True)
class Search:
    work: Work
    prefix: str  # of the names of its resident graphs

    def graphs(self, partition: int, edges: pd.DataFrame) -> dict[str, pd.DataFrame]:
        return {f"{self.prefix}-{partition}-{number}": rows for number, rows
                in enumerate(forests.slices(edges, self.work.most_edges)) if len(rows)}

    @property
    def reading(self) -> dict[str, Any]:
        return {**forests.end_options(self.work.form), "directed": True}


def _columns(listed: _ids.Ids) -> list[pd.Series]:
    return list(map(ids.column_of, _ids.split("vertex", listed).values()))


def _read(reader: Reader, direction: str | None, turn: int, most: int, part: Any) -> list[Read]:
    """With an edge for each way that the search may go. A search from every vertex lists them."""
    reads = []
    for rows in reader.slices(part, most):
        read = reader.label(turn, rows, connection="weak")
        everything = np.ones(len(read.firsts[0]), bool)
        reads.append(read._replace(firsts=()))
        if not len(everything):
            continue
        result = reader.ask(turn, "bfs", rows, source=everything, max_depth=0, fields="edges",
                            direction=direction)
        sources, targets = (_columns(result._fields["edges"][end]) for end in ("source", "target"))
        ways = {"out": [sources + targets], "in": [targets + sources]}.get(
            (direction or "out") if result.directed else "both",
            [sources + targets, targets + sources])
        reads[-1] = reads[-1]._replace(ends=ways)
    return reads


def _edges(form: Form, reads: Sequence[Read]) -> pd.DataFrame:
    width = len(form.names)
    tables = [ids.table_of(form.pair, parts.encoded(form, read, way[:width])
                           + parts.encoded(form, read, way[width:]))
              for read in reads for way in read.ends]
    return forests.routed(form.names, pd.concat(tables or [form.empty(form.names, form.others)],
                                                ignore_index=True))


def _sorted(work: Work, edges: pd.DataFrame) -> pd.DataFrame:
    return ids.table_of(work.form.pair,
                        ids.columns(forests.in_slicing_order(work, edges), work.form.pair))


def _listed(form: Form, source: Any, is_keyed: bool) -> list[Any]:
    if hasattr(type(source), "compute"):
        source = source.compute()
    if isinstance(source, pd.DataFrame):
        source = source.iloc[:, 0] if source.shape[1] == 1 else list(source.itertuples(index=False))
    is_one = isinstance(source, (str, bytes)) or not np.iterable(source) or \
        isinstance(source, tuple) and (is_keyed and not isinstance(source[0], tuple))
    listed = [source] if is_one else source.tolist() if hasattr(source, "tolist") else list(source)
    if is_keyed and any(not isinstance(key, (tuple, list)) or len(key) != len(form.names)
                        for key in listed):
        raise ValueError(f"each source must be a tuple of {', '.join(form.names)}")
    return listed


def _held(form: Form, sources: pd.DataFrame, reads: Sequence[Read]) -> Array:
    """Which of the sources are among a part's vertices."""
    wanted = ids.columns(sources, form.names)
    return np.flatnonzero(np.logical_or.reduce(
        [ids.places(wanted, parts.vertices(form, read)) >= 0 for read in reads]))


def _sources(form: Form, listed: list[Any], reads: Sequence[Delayed],
             skip_missing: bool) -> pd.DataFrame:
    """Those that are vertices. As for one engine, a number also names the text of its digits."""
    owners, candidates = form.candidates([key if len(form.names) > 1 else (key,) for key in listed])
    table = ids.table_of(form.names, candidates)
    shared = keep([parts.as_task(table)])[0]
    held = np.unique(np.concatenate(gather([task(_held, form)(shared, part) for part in reads])))
    missing = np.setdiff1d(np.arange(len(listed)), owners[held])
    if len(missing) and not skip_missing:
        raise BadInput(f"The `source` {listed[missing[0]]!r} is not a vertex of this graph. Add "
                       "skip_missing=True to pass over those that are not.", 422, "impossible")
    return forests.routed(form.names, table.take(held))


def _place(search: Search, partition: int, edges: pd.DataFrame) -> list[int]:
    """Gives the turn of the daemon that has each of the partition's graphs."""
    return [search.work.fleet.ask_and_name(
        partition + number, lambda calls: calls.put_graph(name, edges=rows, **search.reading))[1]
        for number, (name, rows) in enumerate(search.graphs(partition, edges).items())]


def _step(search: Search, partition: int, homes: Sequence[int] | None, edges: pd.DataFrame,
          frontier: pd.DataFrame) -> tuple[pd.DataFrame, bool]:
    """The frontier's neighbours, and whether a graph was not where it had been put.

    Such a graph goes with the request. Putting it here could leave it behind, since Dask may run
    this task again long after the search has ended.
    """
    work, form = search.work, search.work.form
    found, is_lost = [], False

    def step(calls: Calls, name: str, rows: pd.DataFrame, sources: pd.DataFrame) -> Any:
        nonlocal is_lost
        asked = {"source": sources, "max_depth": 1, "fields": "visited", "skip_missing": True}
        if homes is not None:
            try:
                return calls.bfs(graph=name, version=None, **asked)
            except SkerryError as error:
                if error.code != "no_such_graph":
                    raise
                is_lost = True
        return calls.bfs(edges=rows, **search.reading, **asked)

    for number, (name, rows) in enumerate(search.graphs(partition, edges).items()):
        for sources in forests.slices(frontier[list(form.names)], work.most_edges):
            result = work.fleet.ask(partition if homes is None else homes[number],
                                    functools.partial(step, name=name, rows=rows, sources=sources))
            if len(new := np.flatnonzero(result.visited_distances)):
                visited = ids.taken(_columns(result._fields["visited"]), new)
                found.append(ids.table_of(form.names, form.encoded(visited)))
    table = pd.concat(found or [form.empty(form.names)], ignore_index=True)
    return forests.routed(form.names, table), is_lost


def _admit(form: Form, distance: int, found: pd.DataFrame, reached: pd.DataFrame) -> pd.DataFrame:
    """Adds to a partition's table the vertices that are new to it."""
    listed = ids.columns(found, form.names)
    listed = ids.taken(listed, ids.first_rows(ids.codes(listed)))
    is_new = np.ones(len(listed[0]) + 1, bool)
    if len(found):
        is_new[ids.places(ids.columns(reached, form.names), listed)] = False
    rows = np.flatnonzero(is_new[:-1])
    new = ids.table_of([*form.names, "distance"],
                       [*ids.taken(listed, rows), np.full(len(rows), distance, np.int32)])
    return pd.concat([reached, new], ignore_index=True) if len(new) else reached


def _rows_from(start: int, table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[start:]


def _remove(fleet: Fleet, prefix: str) -> None:
    def remove(calls: Calls) -> None:
        for graph in calls.list_graphs():
            if graph.name.startswith(prefix):
                with contextlib.suppress(SkerryError):  # another worker may have been quicker
                    calls.delete_graph(graph.name)

    if fleet.urls or engine._shared:  # no engine is opened only to be found empty
        list(fleet.ask_each(remove))


def _levels(search: Search, edges: list[Delayed], sources: pd.DataFrame, max_depth: int | None,
            progress: bool) -> list[Delayed]:
    form, count = search.work.form, len(edges)
    reached = [parts.as_task(form.empty(form.names, distance=np.int32))] * count
    found, sizes, distance = [parts.as_task(sources)], [0] * count, 0
    homes: dict[int, list[int]] = {}
    while True:
        met = shuffle(found, form.empty(form.names), count)
        reached = keep([task(_admit, form, distance)(*both) for both in zip(met, reached)])
        before, sizes = sizes, lengths(reached)
        active = [place for place in range(count) if sizes[place] > before[place]]
        if not active or distance == max_depth:
            return reached
        # A resident graph's ids are integers or text.
        homeless = [place for place in active if place not in homes and not form.has_objects]
        homes.update(zip(homeless, gather([task(_place, search, place)(edges[place])
                                           for place in homeless])))
        steps = keep([task(_step, search, place, homes.get(place))(
            edges[place], task(_rows_from, before[place])(reached[place])) for place in active],
            progress)
        for place, is_lost in zip(active, gather(item(1, steps))):
            if is_lost:
                del homes[place]
        found, distance = item(0, steps), distance + 1


def _table(form: Form, reached: pd.DataFrame) -> pd.DataFrame:
    return ids.table_of([*form.names, "distance"],
                        [*form.decoded(ids.columns(reached, form.names)), reached["distance"]])


def bfs(edges: Any, urls: Urls = None, *, source: Any, max_depth: int | None = None,
        direction: str | None = None, skip_missing: bool = False, part_size: int = parts.PART_SIZE,
        token: str | None = None, timeout: float = 600, progress: bool = False,
        **options: Any) -> Any:
    """Returns a Dask DataFrame of each `vertex` that is reached, and its `distance` in hops.

    `edges`, and the `options` that say how they are read, such as `directed`, are as for
    `representatives`. `source` is an id or a list of them, and distances are from the nearest.
    """
    fleet = Fleet.at(urls, token, timeout)
    reader = Reader(fleet, checked(options, parts.READING_OPTIONS, "parts"))
    at_least(0, "max_depth", max_depth)
    if len(as_list(options.get("min_weight"))) > 1:
        raise ValueError("for a search, min_weight is one number")
    if direction not in (None, *DIRECTIONS):
        raise ValueError(f"direction is one of {', '.join(DIRECTIONS)}")
    tables = parts.parts_of(edges) or [task(list)()]
    most = parts.request_size(fleet, at_least(parts.FEWEST_EDGES, "part_size", part_size))
    reads = keep([task(_read, reader, direction, turn, most)(table)
                  for turn, table in enumerate(tables)], progress)
    work, _ = parts.agree(fleet, most, reads)
    form = work.form
    sources = _sources(form, _listed(form, source, len(form.names) > 1), reads, skip_missing)
    tables = keep([task(_edges, form)(part) for part in reads])
    del reads
    tables = shuffle(tables, form.empty(form.names, form.others),
                     partitions_for(work, sum(lengths(tables))))
    tables = keep([task(_sorted, work)(table) for table in tables])

    search = Search(work, f"dask-{uuid.uuid4().hex}")
    try:
        reached = _levels(search, tables, sources, max_depth, progress)
    finally:
        in_every_process(functools.partial(_remove, fleet, search.prefix))
    return as_frame([task(_table, form)(table) for table in reached],
                    _table(form, form.empty(form.names, distance=np.int32)))
