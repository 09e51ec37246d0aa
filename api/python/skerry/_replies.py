"""Chooses the form of a reply, and reads it into a result's fields."""

from __future__ import annotations

import json
import math
import zipfile
from typing import Any, Callable

import numpy as np

from . import _native, _runs
from ._buffers import Bytes, recycler, view_npy, view_npz
from ._cells import from_strings
from ._columns import Text, view_columns
from ._errors import DamagedReply
from ._graphs import Graph
from ._ids import Ids, Keys, Picked
from ._options import is_on
from ._request import Request
from ._transport import Incoming

# npz has no tables: a column's name starts with its table's, except in `stats`.
NPZ_ARRAYS = ("vertices", "labels", "counts", "distances", "predecessors", "path", "levels",
              "cleaned", "threshold", "thresholds", "representatives", "edge_counts",
              "visited", "visited_distances", "visited_offsets", "path_offsets")
NPZ_TABLES = ("contacts", "searches")
LISTS_OF_IDS = ("vertices", "path", "first_vertex", "visited")
LABEL_SIZES = {"int32": 4, "uint16": 2, "uint8": 1}

Arrays = dict[tuple[str, str], Any]  # by table and name


def _choose_form(request: Request, fields: list[str]) -> str:
    options, graph = request.options, request.graph
    if fields == ["none"] and not is_on(options.get("separately")):
        return "json"
    if "labels" in fields and "runs" in request.formats and _native.library is not None and (
            request.image is not None or request.is_picture_file):
        return "runs"
    if "columns" in request.formats:
        return "columns"
    # npy needs no checksum, but has room neither for a second array nor for a list of ids.
    needs_no_ids = request.image is not None or graph is not None and graph.counted
    alone = needs_no_ids and fields in (["labels"], ["distances"]) and not options.get("batch")
    return "npy" if alone else "npz"


def _npz_arrays(content: Bytes) -> Arrays:
    arrays = {}
    for name, array in view_npz(content).items() if content.size else ():
        table, _, column = name.partition("_")
        arrays[("", name) if name in NPZ_ARRAYS else (table, column) if table in NPZ_TABLES
               else ("stats", name)] = array
    return arrays


def _as_keys(name: str, arrays: Arrays, sided: bool, text_parts: list[bool]) -> Keys:
    parts: list[Ids] = []
    while (part := arrays.pop(("key", f"{name}.{len(parts)}"), None)) is not None:
        number = len(parts) - sided
        if 0 <= number < len(text_parts) and text_parts[number] and not isinstance(part, Text):
            part = from_strings(list(map(str, part.tolist()))).chunks[0].values  # all are digits
        parts.append(part)
    return Keys(parts, sided)


def _in_the_callers_terms(arrays: Arrays, request: Request, fields: dict[str, Any]) -> None:
    graph = request.graph or Graph()
    sided = is_on(request.options.get("bipartite", fields.get("bipartite")))
    for table, name in [place for place in arrays if place[1] in LISTS_OF_IDS]:
        ids = arrays[table, name]
        if ("key", f"{name}.0") in arrays:
            ids = _as_keys(name, arrays, sided, graph.text_parts)
        elif graph.nodes is not None:
            ids = graph.nodes[ids]
        elif graph.stand_ins and not (isinstance(ids, np.ndarray) and ids.dtype.kind in "iu"):
            ids = graph.stand_ins.restore(ids.tolist())
        arrays[table, name] = ids
    if graph.nodes is not None:
        arrays["", "vertices"] = graph.nodes
    if (positions := arrays.get(("", "representatives"))) is not None:
        ids = arrays.get(("", "vertices"))
        arrays["", "representatives"] = Picked(
            np.arange(fields["num_vertices"]) if ids is None else ids, positions)


class Reader:
    """Reads the reply to a request, which must ask for `form`. Runs are painted if told to."""

    def __init__(self, request: Request, fields: list[str], paint: bool) -> None:
        self.form = _choose_form(request, fields)
        self._request, self._main, self._paint = request, fields[0], paint
        self._take: Callable[[int], Bytes] = recycler.take
        label_size = LABEL_SIZES.get(request.options.get("label_dtype", "int32"))
        if self.form == "runs" and paint and request.image is not None and label_size:
            self._take = recycler.reserve(math.prod(request.image.shape) * label_size)

    def __call__(self, incoming: Incoming) -> dict[str, Any]:
        try:
            if "skerry-summary" not in incoming.headers:
                return dict(incoming.json())
            fields: dict[str, Any] = json.loads(incoming.headers["skerry-summary"])
            arrays = self._arrays(incoming, fields)
            if not self._paint and self.form != "runs" and ("", "labels") in arrays:
                arrays["", "labels"] = _runs.Dense(arrays["", "labels"])
        except (KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
            raise DamagedReply(f"it is not {self.form} ({error})") from None
        if self._request.image is None:
            _in_the_callers_terms(arrays, self._request, fields)
        for (table, name), array in arrays.items():
            if table:
                fields.setdefault(table, {})[name] = array
            elif not isinstance(fields.get(name), (int, float)):  # else the summary has it
                fields[name] = array
        return fields

    def _arrays(self, incoming: Incoming, fields: dict[str, Any]) -> Arrays:
        if self.form == "columns":
            return view_columns(incoming.rest())
        if self.form == "npy":
            return {("", self._main): view_npy(incoming.rest())}
        if self.form == "npz":
            return _npz_arrays(incoming.rest())
        sent = self._request.image.runs if self._request.image else None
        runs = _runs.receive_layout(incoming, tuple(fields["shape"]), sent)
        if not self._paint:
            runs.receive_values(incoming)
        labels = runs.receive_pixels(incoming, self._take) if self._paint else runs
        return {("", "labels"): labels, **_npz_arrays(incoming.rest(recycled=False))}
