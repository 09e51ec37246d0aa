"""Python's graph types as arrays of edges. None of their libraries is imported here."""

from __future__ import annotations

import itertools
import json
from dataclasses import dataclass
from typing import Any, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ._bodies import memory_body, npy_body
from ._transport import Body

END_NAMES = [("source", "target"), ("src", "dst"), ("from", "to")]


@dataclass
class Graph:
    pairs: NDArray[Any]  # (m, 2) positions if `count` is set, and otherwise integer ids
    count: int | None = None
    ids: NDArray[Any] | None = None  # what the positions stand for, unless it is themselves
    directed: bool = False

    def body(self) -> Body:
        narrow = self.count is not None and self.pairs.itemsize > 4 and (
            not self.pairs.size or (0 <= self.pairs.min() and self.pairs.max() < 2**31))
        if narrow or self.pairs.itemsize < 4:
            return npy_body(self.pairs.astype(np.int32, order="C"))
        return npy_body(self.pairs)

    def body_with_ids(self) -> Body:
        """For a graph that stays on the daemon, where other callers will ask for it by its ids."""
        assert self.ids is not None
        ids = self.ids.tolist()
        for vertex in ids:
            if not isinstance(vertex, (int, str)):
                raise TypeError(f"a resident graph's ids are integers or strings, not {vertex!r}")
        graph = {"vertices": ids, "edges": self.ids[self.pairs].tolist()}
        if isinstance(ids[0], str):
            graph["ids"] = "string"
        return memory_body(json.dumps(graph, separators=(",", ":")).encode())

    def position(self, vertex: Any, role: str) -> int:
        return self.positions([vertex], role)[0]

    def positions(self, vertices: Iterable[Any], role: str) -> list[int]:
        assert self.ids is not None
        index = {vertex: position for position, vertex in enumerate(self.ids.tolist())}
        found = []
        for vertex in vertices:
            position = index.get(vertex, index.get(str(vertex)))
            if position is None:
                raise ValueError(f"the {role} {vertex!r} is not a vertex of the graph")
            found.append(position)
        return found


def is_graph(data: Any) -> bool:
    return _is_sparse(data) or _is_networkx(data) or is_table(data)


def _is_sparse(data: Any) -> bool:
    return hasattr(data, "tocoo")


def _is_networkx(data: Any) -> bool:
    return hasattr(data, "is_directed") and hasattr(data, "adj")


def is_table(data: Any) -> bool:
    return hasattr(data, "columns") and hasattr(data, "iloc")


def to_graph(data: Any, options: dict[str, Any]) -> Graph:
    """Takes from `options` those that an array of edges could not carry to the daemon."""
    min_weight = options.pop("min_weight", None)
    if _is_sparse(data):
        return _from_matrix(data, min_weight)
    if _is_networkx(data):
        return _from_networkx(data, min_weight)

    if is_table(data):
        columns = table_columns(data, options.pop("columns", None), min_weight is not None)
    else:
        columns = _array_columns(data)
    kept = None
    if min_weight is not None:
        if len(columns) < 3:
            raise ValueError("min_weight needs weights: give the edges a third column")
        kept = columns[2].astype(np.float64) >= min_weight
    count, others = options.pop("num_vertices", None), options.pop("vertices", None)
    if count is not None and others is not None:
        raise ValueError("give num_vertices or vertices, not both")

    plain = all(column.dtype.kind in "iu" for column in columns[:2]) and \
        np.result_type(*columns[:2]).kind in "iu"
    if plain and others is None and (kept is None or count is not None):
        whole = isinstance(data, np.ndarray) and data.shape[1:] == (2,)
        pairs = data if whole else np.stack(columns[:2], axis=1)
        return Graph(pairs if kept is None else pairs[kept], count)

    graph = _from_ids(columns[0].tolist(), columns[1].tolist(),
                      [] if others is None else list(others), kept)
    if count is not None:
        if graph.ids is not None:
            if graph.ids.dtype.kind != "i":
                raise ValueError("num_vertices needs integer ids; list others in vertices=")
            graph.pairs = graph.ids[graph.pairs]
        return Graph(graph.pairs, count)
    return graph


def _from_matrix(matrix: Any, min_weight: float | None) -> Graph:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"a sparse matrix is read as a graph, so it must be square, not "
                         f"{matrix.shape}; for an image, pass matrix.toarray()")
    entries = matrix.tocoo(copy=min_weight is not None)
    if min_weight is not None:
        entries.sum_duplicates()
    pairs = np.stack([entries.row, entries.col], axis=1)
    if min_weight is not None:
        pairs = pairs[entries.data >= min_weight]
    return Graph(pairs, matrix.shape[0], directed=True)


def _from_networkx(graph: Any, min_weight: float | None) -> Graph:
    ids = _ordered(list(graph))
    index = {vertex: position for position, vertex in enumerate(ids)}
    edges = graph.edges() if min_weight is None else (
        (u, v) for u, v, weight in graph.edges(data="weight", default=1) if weight >= min_weight)
    ends = np.fromiter(map(index.__getitem__, itertools.chain.from_iterable(edges)), np.int32)
    return Graph(ends.reshape(-1, 2), len(ids), _id_array(ids), graph.is_directed())


def table_columns(table: Any, chosen: Sequence[Any] | str | None,
                  weighted: bool) -> list[NDArray[Any]]:
    """The two columns of ids, with None for a missing one, and the weights if they are wanted."""
    names = list(table.columns)
    lowered = [str(name).lower() for name in names]

    def find(name: Any) -> int:
        if name in names:
            return names.index(name)
        if str(name).isdecimal() and int(name) < len(names):
            return int(name)
        raise ValueError(f"there is no column {name!r}; the table has {names}")

    if chosen is not None:
        places = list(map(find, chosen.split(",") if isinstance(chosen, str) else chosen))
        if len(places) not in (2, 3):
            raise ValueError("columns= names a source, a target and, if need be, a weight")
    else:
        named = [pair for pair in END_NAMES if set(pair) <= set(lowered)]
        places = [lowered.index(name) for name in named[0]] if named else \
            [place for place, name in enumerate(lowered) if name != "weight"]
        if len(places) != 2:
            raise ValueError(f"cannot tell which two of the columns {names} hold an edge's ends; "
                             "name them with columns=(source, target)")
    if weighted and len(places) == 2:
        if "weight" not in lowered:
            raise ValueError("min_weight needs a column named weight, or "
                             "columns=(source, target, weight)")
        places.append(lowered.index("weight"))

    columns = [table.iloc[:, place] for place in places[:3 if weighted else 2]]
    return [column.astype(object).where(column.notna(), None).to_numpy() if column.hasnans
            else column.to_numpy() for column in columns]


def _array_columns(edges: Any) -> list[NDArray[Any]]:
    if hasattr(edges, "__array__"):
        array = np.asarray(edges)
        if array.ndim == 2 and len(array) == 2 and array.shape[1] not in (2, 3):
            array = array.T
        elif array.shape == (2, 3):
            raise ValueError("edges of shape (2, 3) could be three pairs or two weighted edges; "
                             "pass edges.T for the first, or edges.tolist() for the second")
    else:
        rows = list(edges)
        array = np.array(rows)
        if array.dtype.kind not in "iu":  # NumPy would turn numbers to text, or round large ids
            array = np.array(rows, object)
    if not array.size:
        array = np.empty((0, 2), np.int32)
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise ValueError(f"edges are rows of (u, v) or (u, v, weight), not of shape {array.shape}")
    return list(array.T)


def _canonical(vertex: Any) -> Any:
    if isinstance(vertex, np.generic):
        vertex = vertex.item()
    if vertex is None or vertex != vertex or vertex == "":
        return None
    return int(vertex) if isinstance(vertex, float) and vertex.is_integer() else vertex


def _from_ids(sources: list[Any], targets: list[Any], others: list[Any],
              kept: NDArray[np.bool_] | None) -> Graph:
    """Numbers the ids by the daemon's rules: a blank is no vertex, and 7, 7.0 and "7" are one."""
    meaning = {given: _canonical(given) for given in dict.fromkeys(sources + targets + others)}
    if any(isinstance(vertex, str) for vertex in meaning.values()):
        meaning = {given: str(vertex) if isinstance(vertex, (int, float)) else vertex
                   for given, vertex in meaning.items()}
    ids = _ordered([vertex for vertex in dict.fromkeys(meaning.values()) if vertex is not None])
    index = {vertex: position for position, vertex in enumerate(ids)}
    position = {given: index.get(vertex, -1) for given, vertex in meaning.items()}
    pairs = np.stack([np.fromiter(map(position.__getitem__, ends), np.int32, len(ends))
                      for ends in (sources, targets)], axis=1)
    whole = (pairs >= 0).all(axis=1)
    return Graph(pairs[whole if kept is None else whole & kept], len(ids), _id_array(ids))


def _ordered(ids: list[Any]) -> list[Any]:
    try:
        return sorted(ids)
    except TypeError:
        return ids


def _id_array(ids: list[Any]) -> NDArray[Any] | None:
    """None if the ids are 0 to n - 1."""
    if all(isinstance(vertex, (int, np.integer)) and -2**63 <= vertex < 2**63 for vertex in ids):
        numbers = np.array(ids, np.int64)
        return None if np.array_equal(numbers, np.arange(len(ids))) else numbers
    array = np.empty(len(ids), object)
    for position, vertex in enumerate(ids):  # one by one, or tuples would become rows
        array[position] = vertex
    return array
