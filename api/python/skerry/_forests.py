"""The steps that label a graph part by part, as plain functions for a scheduler to run."""

from __future__ import annotations

from typing import Any, NamedTuple, Sequence

import numpy as np
from numpy.typing import NDArray

from . import _arrow, _ids
from ._fleet import Fleet
from ._ids import Ids
from ._inputs import is_file

MOST_MERGED_ROWS = 1 << 25  # in one request, unless two forests have more


class Forest(NamedTuple):
    """A graph with its edges forgotten: the ids in ascending order, and the component of each."""

    vertices: dict[str, Ids]  # a column for each part of an id
    labels: NDArray[np.int32]


class Stars(NamedTuple):
    """A forest as an edge from each vertex to the first of its component, which may be itself."""

    names: list[str]  # of the parts of an id
    columns: list[Any]  # the parts of the sources, and then those of the targets


def reduce_part(fleet: Fleet, turn: int, options: dict[str, Any], edges: Any) -> Forest:
    if isinstance(edges, np.ndarray) and edges.shape == (2, 3):
        edges = edges.tolist()  # a part is always rows, even when it could be read as columns
    given = {"data": edges, "input": "graph"} if is_file(edges) else {"edges": edges}
    result = fleet.ask(turn, lambda client: client.label(**given, **options))
    vertices = result._fields["vertices"] if "vertices" in result._fields else result.vertices
    return Forest(_ids.split("vertex", vertices), result.labels)


def declared(count: int) -> Forest:
    return Forest({"vertex": np.arange(count)}, np.arange(count, dtype=np.int32))


def _built(ids: Ids) -> Any:
    """As a NumPy array, or if it is text and pyarrow is there, as one of Arrow's."""
    if _ids.is_text(ids) and _arrow.installed() is not None:
        return _ids.to_arrow(ids)
    return np.asarray(_ids.to_numpy(ids))


def stars(forest: Forest) -> Stars:
    highest = np.maximum.accumulate(forest.labels)
    firsts = np.flatnonzero(np.diff(highest, prepend=np.int32(-1)))[forest.labels]
    sources = list(map(_built, forest.vertices.values()))
    return Stars(list(forest.vertices), sources + [part.take(firsts) for part in sources])


def _concatenated(parts: Sequence[Any]) -> Any:
    """With pyarrow, which needs no copy, wherever that keeps every id as it is."""
    pa = _arrow.installed()
    if any(map(_arrow.is_array, parts)):
        return pa.chunked_array([(part if _arrow.is_array(part) else pa.array(part))
                                 .cast(pa.large_string()) for part in parts])
    if pa is not None and len({part.dtype for part in parts}) == 1 and parts[0].dtype != object:
        return pa.chunked_array(parts)
    if any(isinstance(part[0], str) for part in parts):  # a part of a file may be all digits
        parts = [part if part.dtype == object else part.astype(str) for part in parts]
    if len({part.dtype.kind for part in parts}) > 1:  # NumPy would round them or make them text
        parts = [part.astype(object) for part in parts]
    return np.concatenate(parts)


def _merge_at_once(fleet: Fleet, turn: int, groups: Sequence[Stars]) -> Forest:
    import pandas

    names = groups[0].names
    if any(len(group.names) != len(names) for group in groups):
        raise ValueError("the ids of every part must have the same number of columns")
    columns = {f"part_{place}": _concatenated(parts)
               for place, parts in enumerate(zip(*(group.columns for group in groups)))}
    table = _arrow.installed().table(columns) if all(map(_arrow.is_array, columns.values())) \
        else pandas.DataFrame({name: np.asarray(ids) for name, ids in columns.items()}, copy=False)
    places = list(range(len(columns)))
    options = {"columns": places} if len(names) == 1 else \
        {"source_columns": places[:len(names)], "target_columns": places[len(names):]}
    merged = reduce_part(fleet, turn, options, table)
    return Forest(dict(zip(names, merged.vertices.values())), merged.labels)


def merge(fleet: Fleet, turn: int, groups: Sequence[Stars]) -> Forest:
    waiting = [group for group in groups if len(group.columns[0])]
    if not waiting:
        return Forest(dict(zip(groups[0].names, map(np.asarray, groups[0].columns))),
                      np.zeros(0, np.int32))
    while True:
        rows = np.cumsum([len(group.columns[0]) for group in waiting])
        taken = max(2, np.count_nonzero(rows <= MOST_MERGED_ROWS))
        merged = _merge_at_once(fleet, turn, waiting[:taken])
        if taken >= len(waiting):
            return merged
        waiting = [*waiting[taken:], stars(merged)]
