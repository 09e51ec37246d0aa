"""Python's graph types as request bodies. None of their libraries is imported here."""

from __future__ import annotations

import itertools
import os
from dataclasses import dataclass, field
from typing import Any, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from . import _arrow
from ._bodies import file_body, is_file, npy_body
from ._cells import StandIns, from_numbers, from_objects, in_order, is_masked, object_array
from ._columns import LEFT_OUT, TEXT, Column, columns_body
from ._options import as_list, is_on
from ._tables import (END_OPTIONS, Draft, Table, chosen_place, csv_body, draft_of, is_table,
                      open_table, read_table)
from ._transport import Body


@dataclass
class Graph:
    """How the ids on the wire relate to the caller's."""

    body: Body | None = None
    vertices: Body | None = None
    directed: bool = False
    counted: bool = False  # whether the ids on the wire are 0 to n - 1
    nodes: NDArray[Any] | None = None  # what those stand for, unless it is themselves
    stand_ins: StandIns = field(default_factory=StandIns)
    keyed: bool = False
    text_parts: list[bool] = field(default_factory=list)  # which parts of a key were sent as text

    def has_tuple(self, vertex: tuple[Any, ...]) -> bool:
        if self.nodes is not None:
            return vertex in self.nodes.tolist()
        return self.keyed or vertex in self.stand_ins

    def on_the_wire(self, vertices: Any, role: str) -> Any:
        if self.nodes is None:
            return list(map(self.stand_ins.text_for, vertices)) if self.stand_ins else vertices
        index = {vertex: position for position, vertex in enumerate(self.nodes.tolist())}
        found = []
        for vertex in vertices:
            position = index.get(vertex, index.get(str(vertex)))
            if position is None:
                raise ValueError(f"the {role} {vertex!r} is not a vertex of the graph")
            found.append(position)
        return found


def is_graph(data: Any) -> bool:
    if is_file(data):
        return _arrow.file_kind(data) is not None
    return _is_sparse(data) or _is_networkx(data) or is_table(data)


def _is_sparse(data: Any) -> bool:
    return hasattr(type(data), "tocoo")


def _is_networkx(data: Any) -> bool:
    return hasattr(type(data), "is_directed") and hasattr(data, "adj")


def has_keys(options: dict[str, Any]) -> bool:
    return is_on(options.get("bipartite")) or len(as_list(options.get("source_columns"))) > 1


def _is_key_list(cells: Any) -> bool:
    """Whether every cell is a tuple of equally many strings and integers."""
    return (isinstance(cells, (list, tuple)) and set(map(type, cells)) == {tuple}
            and len(set(map(len, cells))) == 1 and len(cells[0]) > 1
            and all(issubclass(kind, (str, int, np.integer))
                    for kind in set(map(type, itertools.chain.from_iterable(cells)))))


def id_table(ids: Any, keyed: bool) -> Table:
    """A list of ids, with a column for each part if they are keys."""
    if is_file(ids) and (kind := _arrow.file_kind(ids)):
        return read_table(_arrow.open_file(ids, kind), {}, False)
    if is_table(ids):
        return read_table(open_table(ids), {}, False)
    if isinstance(ids, np.ndarray) and ids.ndim == 2:
        return Table([draft_of(cells) for cells in ids.T])
    cells = draft_of(ids)
    return Table(list(zip(*cells)) if keyed and _is_key_list(cells) else [cells])  # type: ignore


def ids_body(ids: Any, keyed: bool) -> Body:
    if is_file(ids) and not _arrow.file_kind(ids):
        return file_body(ids)
    table = id_table(ids, keyed)
    return columns_body(table.columns(StandIns()), table.names)


def to_graph(data: Any, options: dict[str, Any], typed: bool, resident: bool) -> Graph:
    """Changes `options` to suit the body. `typed` says that the daemon reads columns."""
    graph = Graph()
    weighted = "min_weight" in options or resident and typed
    others = options.pop("vertices", None)
    if others is not None and "num_vertices" in options:
        raise ValueError("give num_vertices or vertices, not both")
    options.setdefault("input", "graph")

    edges: Table | NDArray[Any]
    if is_file(data):
        edges = read_table(_arrow.open_file(data, _arrow.file_kind(data) or ""), options, weighted)
    elif _is_sparse(data):
        graph.directed = not is_on(options.get("bipartite"))
        edges = _from_matrix(data, options, weighted)
    elif _is_networkx(data):
        graph.directed = data.is_directed()
        nodes = in_order(list(dict.fromkeys([*data, *([] if others is None else others)])))
        graph.nodes = _id_array(nodes)
        if resident and graph.nodes is not None:
            edges, others, graph.nodes = _by_id(data, nodes, weighted), nodes, None
        else:
            edges, others = _by_position(data, nodes, options, weighted), None
    elif is_table(data):
        edges = read_table(open_table(data), options, weighted)
    else:
        edges = _from_rows(data, options, typed)

    graph.counted, graph.keyed = "num_vertices" in options, has_keys(options)
    if isinstance(edges, np.ndarray):
        if edges.shape[1] == 2 and others is None and not graph.keyed:
            graph.body = _pairs_body(edges, graph.counted)
            return graph
        edges = Table([from_numbers(ends) for ends in edges.T], id_columns=2)
    if edges.id_columns and len(edges.drafts) == 3 and not options.keys() & set(END_OPTIONS):
        _name_the_weights(edges, options, weighted)
    _write(graph, edges, others, options, typed)
    if resident and graph.stand_ins:
        raise TypeError("a resident graph's ids are integers or strings, or tuples of them")
    return graph


def _name_the_weights(edges: Table, options: dict[str, Any], weighted: bool) -> None:
    """The third of a row is its weight, so the daemon has nothing to guess or to warn of."""
    weights = edges.drafts[2]
    is_numbers = isinstance(weights, Column) and weights.kind not in (TEXT, LEFT_OUT)
    if "min_weight" in options or weighted and is_numbers:
        options["columns"] = [0, 1] if "weight_column" in options else [0, 1, 2]
    else:
        edges.drafts.pop()


def _write(graph: Graph, edges: Table, others: Any, options: dict[str, Any], typed: bool) -> None:
    listed = None
    if others is not None and is_file(others) and not _arrow.file_kind(others):
        graph.vertices = file_body(others)
    elif others is not None:
        listed = id_table(others, graph.keyed)
    tables = [edges, listed] if listed else [edges]
    graph.stand_ins = StandIns([cells for table in tables for cells in table.objects()],
                               not graph.vertices and not any(map(Table.has_typed_ids, tables)))
    columns = edges.columns(graph.stand_ins)
    vertices = listed.columns(graph.stand_ins) if listed else []
    if not typed:
        if len(vertices) > 1:
            raise ValueError("vertices= must have just one column, of ids")
        graph.body = csv_body(columns, edges.names, vertices[0] if vertices else None, options)
        return
    graph.body = columns_body(columns, edges.names)
    if listed:
        graph.vertices = columns_body(vertices, listed.names)
    places = [chosen_place(name, edges.names) for name in as_list(options.get("source_columns"))]
    graph.text_parts = [place in range(len(columns)) and columns[place or 0].kind == TEXT
                        for place in places]


def _pairs_body(pairs: NDArray[Any], counted: bool) -> Body:
    narrow = counted and pairs.itemsize > 4 and (
        not pairs.size or (0 <= pairs.min() and pairs.max() < 2**31))
    return npy_body(pairs.astype(np.int32, order="C") if narrow or pairs.itemsize < 4 else pairs)


def _counted(sources: NDArray[Any], targets: NDArray[Any], weights: Column | None, count: int,
             options: dict[str, Any]) -> Table | NDArray[Any]:
    options.setdefault("num_vertices", count)
    if weights is None:
        return np.stack([sources, targets], axis=1)
    return Table([from_numbers(sources), from_numbers(targets), weights], id_columns=2)


def _from_matrix(matrix: Any, options: dict[str, Any], weighted: bool) -> Table | NDArray[Any]:
    bipartite = is_on(options.pop("bipartite", None))
    if len(matrix.shape) != 2 or not (bipartite or matrix.shape[0] == matrix.shape[1]):
        raise ValueError(f"a sparse matrix is read as a graph, so it must be square, not "
                         f"{matrix.shape}, unless bipartite=True; for an image, pass "
                         "matrix.toarray()")
    weighted = weighted and (matrix.dtype.kind != "c" or "min_weight" in options)
    is_padded = matrix.format == "bsr"  # the zeros that fill out its blocks are no edges
    entries = matrix.tocoo(copy=weighted or is_padded)
    if weighted:
        entries.sum_duplicates()
    if is_padded:
        entries.eliminate_zeros()
    first_target = matrix.shape[0] * bipartite
    return _counted(entries.row, entries.col + first_target if bipartite else entries.col,
                    from_numbers(entries.data.real) if weighted else None,
                    first_target + matrix.shape[1], options)


def _weight_column(cells: Draft) -> Column:
    if isinstance(cells, Column):
        return cells
    if cells and isinstance(cells[0], dict):  # as NetworkX lists edges with their data
        cells = [cell.get("weight", 1) if isinstance(cell, dict) else cell for cell in cells]
    return from_objects(cells, StandIns())


def _weights(graph: Any) -> Column:
    return _weight_column([weight for *_, weight in graph.edges(data="weight", default=1)])


def _by_position(graph: Any, nodes: list[Any], options: dict[str, Any],
                 weighted: bool) -> Table | NDArray[Any]:
    index = {vertex: position for position, vertex in enumerate(nodes)}
    ends = np.fromiter(map(index.__getitem__, itertools.chain.from_iterable(graph.edges())),
                       np.int32)
    return _counted(ends[::2], ends[1::2], _weights(graph) if weighted else None, len(nodes),
                    options)


def _by_id(graph: Any, nodes: list[Any], weighted: bool) -> Table:
    """For a graph that stays on the daemon, where other callers will ask for it by its ids."""
    texts = {"": ""}
    for vertex in nodes:
        if not isinstance(vertex, (int, np.integer, str)):
            raise TypeError(f"a resident graph's ids are integers or strings, not {vertex!r}")
        if str(vertex) in texts:
            raise TypeError(f"a resident graph's ids are all integers or all strings, and none is "
                            f"empty, so {vertex!r} would not be a vertex of its own")
        texts[str(vertex)] = ""
    ends = list(itertools.chain.from_iterable(graph.edges()))
    return Table([ends[::2], ends[1::2], *([_weights(graph)] if weighted else [])], id_columns=2)


def _id_array(ids: list[Any]) -> NDArray[Any] | None:
    """None if the ids are 0 to n - 1."""
    if all(isinstance(vertex, (int, np.integer)) and -2**63 <= vertex < 2**63 for vertex in ids):
        numbers = np.array(ids, np.int64)
        return None if np.array_equal(numbers, np.arange(len(ids))) else numbers
    return object_array(ids)


def _array_rows(edges: Any) -> NDArray[Any]:
    array = np.asanyarray(edges) if is_masked(edges) else np.asarray(edges)
    if array.ndim == 2 and len(array) == 2 and array.shape[1] not in (2, 3):
        return array.T
    if array.shape == (2, 3):
        raise ValueError("edges of shape (2, 3) could be three pairs or two weighted edges; "
                         "pass edges.T for the first, or edges.tolist() for the second")
    if array.size and (array.ndim != 2 or array.shape[1] not in (2, 3)):
        raise ValueError(f"edges are rows of (u, v) or (u, v, weight), not of shape {array.shape}")
    return array


def _listed_columns(edges: Iterable[Any]) -> list[Sequence[Any]]:
    rows = list(edges)
    kinds = set(map(type, rows))
    if all(hasattr(kind, "__len__") and not issubclass(kind, (str, bytes, os.PathLike))
           for kind in kinds) and set(map(len, rows)) in (set(), {2}, {3}):
        return list(zip(*rows))
    raise ValueError("edges are rows of (u, v) or of (u, v, weight), all of one length")


def _from_rows(edges: Any, options: dict[str, Any], typed: bool) -> Table | NDArray[Any]:
    columns: list[Any]
    if hasattr(edges, "__array__"):
        array = _array_rows(edges)
        if array.size and array.dtype.kind in "iu" and type(array) is np.ndarray:
            return array
        columns = [draft_of(cells) for cells in array.T] if array.size else []
    else:
        columns = _listed_columns(edges)
    if not columns:
        return np.empty((0, 3 if "min_weight" in options else 2), np.int32)
    sources, targets = columns[:2]
    weights = [_weight_column(cells) for cells in columns[2:]]
    if typed and _is_key_list(sources) and _is_key_list(targets) and \
            (parts := len(sources[0])) == len(targets[0]):
        options.update(source_columns=list(range(parts)),
                       target_columns=list(range(parts, 2 * parts)))
        if weights:
            options["weight_column"] = 2 * parts
        return Table([*zip(*sources), *zip(*targets), *weights])
    return Table([sources, targets, *weights], id_columns=2)
