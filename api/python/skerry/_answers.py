"""A reply's arrays as a result's fields, with the ids as the caller gave them."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._graphs import Graph
from ._id_types import IdSpace
from ._ids import Ids, Keys, Picked, Restored, on_host, to_numpy
from ._images import Dense
from ._inputs import Text
from ._request import Request

Arrays = dict[tuple[str, str], Any]  # by table and name

LISTS_OF_IDS = [("", "vertices"), ("", "path"), ("", "visited"), ("stats", "first_vertex"),
                ("bridges", "source"), ("bridges", "target"), ("edges", "source"),
                ("edges", "target")]


class _IdReader:
    def __init__(self, arrays: Arrays, graph: Graph) -> None:
        self._arrays, self._graph = arrays, graph
        self._sided = arrays.pop(("key", "sided"), None) is not None or graph.bipartite
        if (chosen := arrays.pop(("key", "id_columns"), None)) is not None:
            graph.learn_ends(chosen.tolist())
        self._spaces: dict[tuple[int, int | None], IdSpace] = {}

    def read(self, table: str, name: str) -> Ids:
        ids = self._arrays[table, name]
        stem = name if table in ("", "stats") else f"{table}_{name}"
        if ("key", f"{stem}.0") in self._arrays:
            return self._keys(stem)
        if self._graph.nodes is not None:
            return self._graph.nodes[ids]
        return self._restored(ids, 0, None, None)

    def _keys(self, stem: str) -> Keys:
        parts: list[Ids] = []
        while (ids := self._arrays.pop(("key", f"{stem}.{len(parts)}"), None)) is not None:
            integers = self._arrays.pop(("key", f"{stem}.{len(parts)}.integer"), None)
            sides = to_numpy(parts[0]) if self._sided and parts else None
            parts.append(self._restored(ids, len(parts) - self._sided, sides, integers))
        return Keys(parts, self._sided)

    def _space(self, part: int, side: int | None) -> IdSpace:
        if (part, side) not in self._spaces:
            self._spaces[part, side] = IdSpace(self._graph.id_drafts(part, side))
        return self._spaces[part, side]

    def _restored(self, ids: Any, part: int, sides: Any, integers: Any) -> Ids:
        if not isinstance(ids, Text):
            return ids
        objects = self._graph.stand_ins.originals()
        for side in (None,) if sides is None else (0, 1):
            space = self._space(part, side)
            if space.has_numbers:
                marks = space.were_integers(ids) & (side is None or sides == side)
                integers = marks if integers is None else integers | marks
                objects.update(space.fractions)
        return Restored(ids, integers, objects) if objects or integers is not None else ids


def _in_the_callers_terms(arrays: Arrays, graph: Graph, fields: dict[str, Any]) -> None:
    reader = _IdReader(arrays, graph)
    for place in LISTS_OF_IDS:
        if place in arrays:
            arrays[place] = reader.read(*place)
    if graph.nodes is not None:
        arrays["", "vertices"] = graph.nodes
    if (positions := arrays.get(("", "representatives"))) is not None:
        ids = arrays.get(("", "vertices"))
        arrays["", "representatives"] = Picked(
            np.arange(fields["num_vertices"]) if ids is None else on_host(ids),
            on_host(positions))


def with_arrays(fields: dict[str, Any], arrays: Arrays, request: Request) -> dict[str, Any]:
    """Adds the arrays to the fields of the reply's summary."""
    if "num_vertices" in fields:
        _in_the_callers_terms(arrays, request.graph or Graph(), fields)
    elif not request.paint and isinstance(arrays.get(("", "labels")), np.ndarray):
        arrays["", "labels"] = Dense(arrays["", "labels"])
    for (table, name), array in arrays.items():
        if table:
            fields.setdefault(table, {})[name] = array
        elif not isinstance(fields.get(name), (int, float)):  # else the summary has it
            fields[name] = array
    return fields
