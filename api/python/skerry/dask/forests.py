"""The steps that contract a graph, as plain functions for a scheduler to run.

A *forest* is a table of the vertices of some edges, in which `first` is the row of the lowest
vertex of each one's *piece*: its component as far as those edges tell. A vertex may be in many
forests. As *stars*, a forest is a pair for each vertex and its piece's lowest, which may be itself.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Iterator, Sequence

import numpy as np
import pandas as pd

from .. import _ids
from .._result import Result
from . import ids
from .fleet import Fleet
from .ids import Array, Form, columns, table_of, taken

MOST_MERGED_ROWS = 1 << 25  # in one request, unless two forests have more
FEWEST_IN_A_CROWD = 8


@dataclass(frozen=True)
class Work:
    fleet: Fleet
    form: Form
    most_edges: int  # in one request


def vertices_of(result: Result) -> dict[str, pd.Series]:
    listed = result._fields["vertices"] if "vertices" in result._fields else result.vertices
    return {name: ids.column_of(part) for name, part in _ids.split("vertex", listed).items()}


def firsts_of(labels: Array) -> Array:
    return np.asarray(ids.first_rows(labels).astype(np.int32)[labels])


def end_options(form: Form) -> dict[str, Any]:
    """How the engine is to read a table of pairs."""
    return {"source_columns": list(form.names), "target_columns": list(form.others)}


def adopted(form: Form, vertices: Sequence[pd.Series], firsts: Array,
            is_typed: bool = True) -> pd.DataFrame:
    """The forest that the engine found among ids in the types of their own part."""
    if not len(firsts):
        return form.empty(form.names, first=np.int32)
    encoded = form.encoded(vertices, is_typed)
    if form.reorders(vertices):
        order = form.ascending(encoded)
        encoded, firsts = taken(encoded, order), firsts_of(pd.factorize(firsts[order])[0])
    return table_of([*form.names, "first"], [*encoded, firsts])


def forest_of(form: Form, result: Result) -> pd.DataFrame:
    return adopted(form, list(vertices_of(result).values()), firsts_of(result.labels))


def side_by_side(forests: Sequence[pd.DataFrame]) -> pd.DataFrame:
    if len(forests) == 1:
        return forests[0]
    starts = np.cumsum([0, *map(len, forests)]).tolist()
    return pd.concat([forest.assign(first=forest["first"] + start)
                      for forest, start in zip(forests, starts)], ignore_index=True)


def stars(form: Form, forest: pd.DataFrame) -> pd.DataFrame:
    vertices = columns(forest, form.names)
    return table_of(form.pair, vertices + taken(vertices, forest["first"].to_numpy()))


def _labelled(work: Work, turn: int, pairs: pd.DataFrame) -> pd.DataFrame:
    form = work.form
    if not len(pairs):
        return form.empty(form.names, first=np.int32)
    edges = table_of(form.pair, columns(pairs, form.pair))
    return forest_of(form, work.fleet.ask(
        turn, lambda calls: calls.label(edges=edges, **end_options(form))))


def _is_ascending(form: Form, forest: pd.DataFrame) -> bool:
    """Whether it is plain to see that each vertex is there once, and in the engine's order."""
    listed = forest[form.names[0]].values
    return len(form.names) == 1 and not form.has_objects and bool((listed[:-1] < listed[1:]).all())


def merge(work: Work, turn: int, forests: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """One forest, with each vertex once and in order."""
    waiting = list(forests)
    if len(waiting) == 1 and _is_ascending(work.form, waiting[0]):
        return waiting[0]
    while True:
        count = max(2, np.count_nonzero(np.cumsum(list(map(len, waiting))) <= MOST_MERGED_ROWS))
        merged = _labelled(work, turn, pd.concat(
            [stars(work.form, forest) for forest in waiting[:count]], ignore_index=True))
        if count >= len(waiting):
            return merged
        waiting = [*waiting[count:], merged]


def in_slicing_order(work: Work, pairs: pd.DataFrame) -> pd.DataFrame:
    """A task that runs again must cut the same slices, in whatever order its rows have come."""
    if len(pairs) <= work.most_edges:
        return pairs
    return pairs.take(np.lexsort((ids.hashes(columns(pairs, work.form.pair)), pairs["route"])))


def slices(table: Any, most: int) -> Iterator[Any]:
    rows = getattr(table, "iloc", table)
    return (rows[start:start + most] for start in range(0, max(len(table), 1), most))


def contract(work: Work, turn: int, pairs: pd.DataFrame) -> pd.DataFrame:
    return side_by_side([_labelled(work, turn, part)
                         for part in slices(in_slicing_order(work, pairs), work.most_edges)])


def routed(by: Sequence[str], table: pd.DataFrame) -> pd.DataFrame:
    return table_of([*table, "route"], [*columns(table, table), ids.routes(columns(table, by))])


def routed_stars(form: Form, forest: pd.DataFrame) -> pd.DataFrame:
    return routed(form.names, stars(form, forest))


def hook(form: Form, salt: int, crowd: int, turn: int,
         pairs: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """From all the stars' pairs for some vertices, the *anchor* of each, and the next edges.

    The anchor is one of the vertex's pieces, chosen at random but alike everywhere. The edges join
    its other pieces to that. Those of one anchor share a route, and so will make one piece, unless
    they are such a `crowd` that they might fill a partition.
    """
    vertices, pieces = columns(pairs, form.names), columns(pairs, form.others)
    owners, lots = ids.codes(vertices), ids.hashes(pieces, salt)
    lowest = np.full(owners.max(initial=-1) + 1, np.iinfo(np.uint64).max, np.uint64)
    np.minimum.at(lowest, owners, lots)
    winners = np.flatnonzero(lots == lowest[owners])
    chosen = np.empty(len(lowest), np.intp)
    chosen[owners[winners]] = winners
    anchors = table_of(form.pair, taken(vertices + pieces, chosen))

    targets = taken(pieces, chosen[owners])
    rows = ids.differing(pieces, targets)
    routes = lowest[owners[rows]].astype(np.uint32)
    cells = routes % np.uint32(len(routes) + 1)
    routes[np.bincount(cells)[cells] > max(crowd, FEWEST_IN_A_CROWD)] += np.uint32(turn + 1)
    return anchors, table_of([*form.pair, "route"], [*taken(pieces + targets, rows), routes])


def questions(form: Form, pairs: pd.DataFrame) -> pd.DataFrame:
    """Each distinct second id of a partition by vertex, how often it is there, and a way back."""
    others = columns(pairs, form.others)
    numbers = ids.codes(others)
    rows = ids.first_rows(numbers)
    home = ids.routes([column[:1] for column in columns(pairs, form.names)])
    return routed(form.names, table_of([*form.names, "home", "size"], [
        *taken(others, rows), home.repeat(len(rows)), np.bincount(numbers)]))


def moved(form: Form, answers: pd.DataFrame) -> pd.DataFrame:
    """The pairs whose vertex is not its own representative."""
    rows = ids.differing(columns(answers, form.names), columns(answers, form.others))
    return table_of(form.pair, taken(columns(answers, form.pair), rows))


def reply(form: Form, asked: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    found = ids.places(columns(asked, form.names), columns(answers, form.names))
    known = found >= 0
    return table_of([*form.pair, "route"], [*taken(columns(answers, form.pair), found[known]),
                                            asked["home"].to_numpy()[known]])


def follow(form: Form, anchors: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """Each vertex with its anchor's representative. An anchor that has no answer is its own."""
    others = columns(anchors, form.others)
    found = ids.places(others, columns(answers, form.names))
    rows = np.where(found < 0, np.arange(len(found)), len(found) + found)
    both = [pd.concat(two, ignore_index=True) for two in zip(others, columns(answers, form.others))]
    return table_of(form.pair, columns(anchors, form.names) + taken(both, rows))


def too_small(form: Form, min_size: int, asked: pd.DataFrame) -> pd.DataFrame:
    """Of all the questions about some representatives, those whose component is to be dropped."""
    numbers = ids.codes(columns(asked, form.names))
    rows = np.flatnonzero(np.bincount(numbers, asked["size"])[numbers] < min_size)
    return table_of([*form.names, "route"], taken(columns(asked, [*form.names, "home"]), rows))
