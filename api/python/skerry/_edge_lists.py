"""Sparse matrices, NetworkX graphs and lists of rows as columns of edges.

None of their libraries is imported here.
"""

from __future__ import annotations

import itertools
import os
from typing import Any, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ._cells import NO_STAND_INS, Draft, from_numbers, from_objects, object_array
from ._inputs import Column, is_masked
from ._options import is_on
from ._tables import Table, draft_of


def is_sparse(data: Any) -> bool:
    return hasattr(type(data), "tocoo")


def is_networkx(data: Any) -> bool:
    return hasattr(type(data), "is_directed") and hasattr(data, "adj")


def are_tuples(cells: Any) -> bool:
    return (isinstance(cells, (list, tuple)) and set(map(type, cells)) == {tuple}
            and len(set(map(len, cells))) == 1 and len(cells[0]) > 1)


def _is_key_list(cells: Any) -> bool:
    """Whether every cell is a tuple of equally many strings and integers."""
    return are_tuples(cells) and all(
        issubclass(kind, (str, int, np.integer))
        for kind in set(map(type, itertools.chain.from_iterable(cells))))


def edges_alone(data: Any, options: dict[str, Any]) -> Any:
    """Without the vertices that the object declares, which a removal would take out too."""
    if is_networkx(data):
        return list(data.edges())
    if not is_sparse(data):
        return data
    pairs = from_matrix(data, options, weighted=False)
    del options["num_vertices"]
    return pairs


def rows_table(drafts: list[Draft]) -> Table:
    return Table(drafts, ends=[[0], [1]], is_rows=True)


def _counted(sources: NDArray[Any], targets: NDArray[Any], weights: Column | None, count: int,
             options: dict[str, Any]) -> Table | NDArray[Any]:
    options.setdefault("num_vertices", count)
    if weights is None:
        return np.stack([sources, targets], axis=1)
    return rows_table([from_numbers(sources), from_numbers(targets), weights])


def from_matrix(matrix: Any, options: dict[str, Any], weighted: bool) -> Table | NDArray[Any]:
    bipartite = is_on(options.get("bipartite"))
    if bipartite:
        del options["bipartite"]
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
    return from_objects(cells, NO_STAND_INS)


def _weights(graph: Any) -> Column:
    return _weight_column([weight for *_, weight in graph.edges(data="weight", default=1)])


def by_position(graph: Any, nodes: list[Any], options: dict[str, Any],
                weighted: bool) -> Table | NDArray[Any]:
    index = {vertex: position for position, vertex in enumerate(nodes)}
    ends = np.fromiter(map(index.__getitem__, itertools.chain.from_iterable(graph.edges())),
                       np.int32)
    return _counted(ends[::2], ends[1::2], _weights(graph) if weighted else None, len(nodes),
                    options)


def by_id(graph: Any, nodes: list[Any], weighted: bool) -> Table:
    """For a graph that stays resident, where other callers will ask for it by its ids."""
    texts = {"": ""}
    for vertex in nodes:
        if not isinstance(vertex, (int, np.integer, str)):
            raise TypeError(f"a resident graph's ids are integers or strings, not {vertex!r}")
        if str(vertex) in texts:
            raise TypeError(f"a resident graph's ids are all integers or all strings, and none is "
                            f"empty, so {vertex!r} would not be a vertex of its own")
        texts[str(vertex)] = ""
    ends = list(itertools.chain.from_iterable(graph.edges()))
    return rows_table([ends[::2], ends[1::2], *([_weights(graph)] if weighted else [])])


def id_array(ids: list[Any]) -> NDArray[Any] | None:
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
    if all(hasattr(kind, "__len__") and not issubclass(kind, (str, bytes, os.PathLike, Mapping))
           for kind in kinds) and set(map(len, rows)) in (set(), {2}, {3}):
        return list(zip(*rows))
    raise ValueError("edges are rows of (u, v) or of (u, v, weight), all of one length")


def from_rows(edges: Any, options: dict[str, Any]) -> Table | NDArray[Any]:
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
    if _is_key_list(sources) and _is_key_list(targets) and \
            (parts := len(sources[0])) == len(targets[0]):
        options.update(source_columns=list(range(parts)),
                       target_columns=list(range(parts, 2 * parts)))
        if weights:
            options["weight_column"] = 2 * parts
        return Table([*zip(*sources), *zip(*targets), *weights],
                     ends=[options["source_columns"], options["target_columns"]])
    return rows_table([sources, targets, *weights])
