"""A call's arguments as a request: its options, its main input and the inputs beside it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _images, _tensors
from ._graphs import Graph, ids_input, is_graph, to_graph
from ._inputs import Input, file_input, is_file, type_name
from ._options import as_text, spelled
from ._places import Places
from ._tables import is_table

PLACE_ROLES = ("source", "target", "avoid")
SECOND_IMAGES = ("intensity", "reference")
WRITES = ("put_graph", "append_edges", "remove_edges")
CONDITIONS = {"if_match": "If-Match", "if_none_match": "If-None-Match"}  # with their HTTP headers


@dataclass
class Request:
    operation: str  # as skerry.h names it
    options: dict[str, Any] = field(default_factory=dict)
    name: str | None = None  # of the resident graph that the operation is on
    main: Input | None = None
    parts: dict[str, Input] = field(default_factory=dict)
    places: list[tuple[str, str]] = field(default_factory=list)
    graph: Graph | None = None  # if the main input was a graph in Python objects
    paint: bool = True
    kind: _tensors.Kind | None = None  # the library and the device of a main input that is a tensor

    @property
    def image(self) -> Any:
        """The main input, if that is an image in an array."""
        return self.main if self.graph is None and hasattr(self.main, "shape") else None

    def query(self) -> list[tuple[str, str]]:
        return [(name, as_text(value)) for name, value in self.options.items()] + self.places


def _is_graph_object(data: Any, said: str | None, resident: bool) -> bool:
    """Whether it is a graph that Python must read, and not a file for the core to."""
    if is_file(data):
        return is_graph(data)
    if resident or said == "graph":
        return True
    return not isinstance(data, np.ndarray) and not _tensors.is_tensor(data) and is_graph(data) \
        and not (said == "image" and is_table(data))


def _add_graph(request: Request, data: Any) -> None:
    request.graph = graph = to_graph(data, request.options, request.operation)
    request.main = graph.edges
    if graph.vertices is not None:
        request.parts["vertices"] = graph.vertices
    follows_direction = request.operation in ("bfs", "put_graph") or \
        request.options.get("connection") == "strong"
    if graph.directed and follows_direction:
        request.options.setdefault("directed", True)


def _add_places(request: Request, given: dict[str, Any]) -> None:
    shape = None if request.image is None else tuple(request.image.shape)
    places = Places(request.options, request.graph, shape)
    for role, value in given.items():
        read = places.read(role, value)
        if isinstance(read, list):
            request.places += [(role, text) for text in read]
        else:
            request.parts[role] = read


def _fetch_tensors(given: dict[str, Any], main: Any) -> dict[str, Any]:
    """Only the images and the masks beside a main input on a GPU stay where they are."""
    def stays(name: str, value: Any) -> bool:
        is_mask = name in PLACE_ROLES and value.ndim > 1 and \
            _tensors.is_tensor(main) and tuple(value.shape) == tuple(main.shape) and \
            type_name(value.dtype) in ("bool", "uint8", "int8")
        return (is_mask or name in SECOND_IMAGES) and all(map(_tensors.on_cuda, (main, value)))

    return {name: _tensors.to_numpy(value) if _tensors.is_tensor(value) and not stays(name, value)
            else value for name, value in given.items()}


def prepare(operation: str, data: Any, edges: Any, given: dict[str, Any], name: str | None = None,
            *, takes_cuda: bool = False, plain_array: bool = False) -> Request:
    """A `plain_array` is known to be an image or a volume, with no axis of colours or of ends."""
    inputs = (data is not None) + (edges is not None) + (given.get("graph") is not None)
    if inputs != 1 and (inputs or operation != "remove_edges" or given.get("vertices") is None):
        raise TypeError("give exactly one of data, edges= and graph=")
    data, kind = edges if data is None else data, None
    if _tensors.is_tensor(data):
        kind = _tensors.kind_of(data)
        data = data if takes_cuda and _tensors.on_cuda(data) else _tensors.to_numpy(data)
    is_array = kind is not None or isinstance(data, np.ndarray)
    options = spelled(_fetch_tensors(given, data), data.ndim if is_array else None)
    places = {role: options.pop(role) for role in PLACE_ROLES
              if operation == "bfs" and role in options}
    if edges is not None:
        options.setdefault("input", "graph")
    request = Request(operation, options, name, kind=kind)
    if data is None:
        pass
    elif _is_graph_object(data, options.get("input"), name is not None):
        _add_graph(request, data)
    elif is_file(data):
        request.main = file_input(data)
    else:
        request.main = _images.main_input(data, options, plain_array, operation == "label")

    if "vertices" in options:
        request.parts["vertices"] = ids_input(options.pop("vertices"), keyed=True)
    for part in SECOND_IMAGES:
        if part in options:
            request.parts[part] = _images.second_input(part, options)
    if places:
        _add_places(request, places)
    return request
