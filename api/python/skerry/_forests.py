"""The steps that label a graph part by part, as plain functions for a scheduler to run."""

from __future__ import annotations

from typing import Any, NamedTuple, Sequence

import numpy as np
from numpy.typing import NDArray

from . import _arrow, _ids
from ._bodies import is_file
from ._fleet import Fleet
from ._ids import Ids

MOST_MERGED_ROWS = 1 << 25  # in one request, unless two forests have more


class Forest(NamedTuple):
    """A graph with its edges forgotten: the ids in ascending order, and the component of each."""

    vertices: dict[str, Ids]  # a column for each part of an id
    labels: NDArray[np.int32]


def reduce_part(fleet: Fleet, turn: int, options: dict[str, Any], edges: Any) -> Forest:
    if isinstance(edges, np.ndarray) and edges.shape == (2, 3):
        edges = edges.tolist()  # a part is always rows, even when it could be read as columns
    given = {"data": edges, "input": "graph"} if is_file(edges) else {"edges": edges}
    result = fleet.ask(turn, lambda client: client.label(**given, **options))
    vertices = result._fields["vertices"] if "vertices" in result._fields else result.vertices
    return Forest(_ids.split("vertex", vertices), result.labels)


def declared(count: int) -> Forest:
    return Forest({"vertex": np.arange(count)}, np.arange(count, dtype=np.int32))


def _first_vertices(forest: Forest) -> NDArray[np.intp]:
    """For each vertex, the position of the first in its component."""
    highest = np.maximum.accumulate(forest.labels)
    return np.flatnonzero(np.diff(highest, prepend=-1))[forest.labels]


def _concatenated(parts: Sequence[Ids]) -> Any:
    pa = _arrow.installed()
    if pa is not None and any(map(_ids.is_text, parts)):
        return pa.chunked_array([_ids.to_arrow(part).cast(pa.large_string()) for part in parts])
    arrays = [np.asarray(_ids.to_numpy(part)) for part in parts]
    if len({array.dtype.kind for array in arrays}) > 1:  # NumPy would round them or make them text
        arrays = [array.astype(object) for array in arrays]
    return np.concatenate(arrays)


def _stars(forests: Sequence[Forest]) -> Any:
    """A table with an edge from each vertex to the first of its component, so a loop keeps a lone
    vertex known. The parts of the sources come first, and then those of the targets."""
    import pandas

    firsts = list(map(_first_vertices, forests))
    sources = list(zip(*(forest.vertices.values() for forest in forests)))
    targets = [tuple(map(_ids.Picked, parts, firsts)) for parts in sources]
    columns = {f"part_{place}": _concatenated(parts)
               for place, parts in enumerate(sources + targets)}
    if not any(map(_arrow.is_array, columns.values())):
        return pandas.DataFrame(columns, copy=False)
    return _arrow.installed().table(columns)


def _merge_at_once(fleet: Fleet, turn: int, forests: Sequence[Forest]) -> Forest:
    names = list(forests[0].vertices)
    if any(len(forest.vertices) != len(names) for forest in forests):
        raise ValueError("the ids of every part must have the same number of columns")
    places = list(range(2 * len(names)))
    options = {"columns": places} if len(names) == 1 else \
        {"source_columns": places[:len(names)], "target_columns": places[len(names):]}
    merged = reduce_part(fleet, turn, options, _stars(forests))
    return Forest(dict(zip(names, merged.vertices.values())), merged.labels)


def merge(fleet: Fleet, turn: int, forests: Sequence[Forest]) -> Forest:
    waiting = [forest for forest in forests if len(forest.labels)] or [forests[0]]
    while len(waiting) > 1:
        rows = np.cumsum([len(forest.labels) for forest in waiting])
        taken = max(2, np.count_nonzero(rows <= MOST_MERGED_ROWS))
        waiting = [*waiting[taken:], _merge_at_once(fleet, turn, waiting[:taken])]
    return waiting[0]
