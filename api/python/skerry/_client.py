"""The daemon's routes as methods."""

from __future__ import annotations

import json
import os
import urllib.parse
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._bodies import file_body, image_body, memory_body
from ._buffers import view_npy, view_npz
from ._errors import SkerryError, SkerryWarning
from ._graphs import Graph, is_graph, to_graph
from ._result import Result
from ._transport import Body, Reply, Transport

DEFAULT_URL = "http://127.0.0.1:8080"
# An npz reply's other arrays are the columns of `stats`.
FIELD_ARRAYS = ("vertices", "labels", "counts", "distances", "predecessors", "path", "levels")


@dataclass
class _Input:
    body: Body | None
    options: dict[str, Any]
    graph: Graph | None = None
    is_image: bool = False


def _prepare(data: Any, edges: Any, given: dict[str, Any], keep: bool = False) -> _Input:
    options = {name: value for name, value in given.items() if value is not None}
    if "output" in options:
        raise TypeError("output= does not apply: the client returns NumPy arrays")
    if (data is not None) + (edges is not None) + ("graph" in options) != 1:
        raise TypeError("give exactly one of data, edges= and graph=")
    if "graph" in options:
        return _Input(None, options)
    if isinstance(data, (str, os.PathLike)):
        return _Input(file_body(data), options)
    if isinstance(data, (bytes, bytearray, memoryview)):
        return _Input(memory_body(bytes(data)), options)
    if edges is None and not is_graph(data) and options.get("input") != "graph" and not keep:
        if isinstance(data, np.ma.MaskedArray):
            raise TypeError("a masked array's mask would be lost; pass array.filled(0)")
        body, needed = image_body(np.asarray(data), options)
        return _Input(body, {**needed, **options}, is_image=True)

    graph = to_graph(data if edges is None else edges, options)
    if keep and graph.ids is not None:
        return _Input(graph.body_with_ids(), options, graph)
    counted = {} if graph.count is None else {"num_vertices": graph.count}
    return _Input(graph.body(), {"input": "graph", **counted, **options}, graph)


def _direct(request: _Input) -> None:
    if request.graph is not None and request.graph.directed:
        request.options.setdefault("directed", True)


def _sources(source: Any, request: _Input) -> list[Any]:
    """One item for each source, where an item may be a sequence of coordinates."""
    if isinstance(source, np.ndarray):
        source = source.tolist()
    if isinstance(source, (set, frozenset, range)):
        source = list(source)
    if isinstance(source, tuple) and request.graph is not None:
        ids = request.graph.ids
        return [source] if ids is not None and source in ids.tolist() else list(source)
    if not isinstance(source, list):
        return [source]
    is_point = request.is_image and all(isinstance(item, (int, np.integer)) for item in source)
    return [source] if is_point else source


def _read_fields(reply: Reply, main: str | None, graph: Graph | None) -> dict[str, Any]:
    if "Skerry-Summary" not in reply.headers:
        fields: dict[str, Any] = reply.json()
        return fields
    fields = json.loads(reply.headers["Skerry-Summary"])
    arrays = {main: view_npy(reply.body)} if main else view_npz(reply.body)
    if graph is not None and graph.ids is not None:
        arrays["vertices"] = graph.ids
        for name in arrays.keys() & {"path", "first_vertex"}:
            arrays[name] = graph.ids[arrays[name]]
    for name, array in arrays.items():
        (fields if name in FIELD_ARRAYS else fields.setdefault("stats", {}))[name] = array
    return fields


def _result(fields: dict[str, Any], stacklevel: int) -> Result:
    if "shape" in fields:
        fields["shape"] = tuple(fields["shape"])
    for warning in fields.setdefault("warnings", []):
        warnings.warn(warning, SkerryWarning, stacklevel + 1)
    return Result(fields)


def _graph_path(name: str) -> str:
    return "/graphs/" + urllib.parse.quote(name, safe="")


class Client:
    """A connection to one daemon, which threads may share.

    `url` is http://HOST:PORT, https://HOST/PREFIX or unix:PATH. It defaults to SKERRY_URL, and
    `token` to SKERRY_TOKEN. `timeout` is the longest silence, in seconds, to wait through.
    A busy or restarting daemon is asked up to `retries` more times. Replies come compressed if
    `compress` is true, or by default if the daemon is on another host and zstandard is installed.
    """

    def __init__(self, url: str | None = None, token: str | None = None, *,
                 timeout: float | None = 600, retries: int = 8,
                 compress: bool | None = None) -> None:
        self.url = url or os.environ.get("SKERRY_URL") or DEFAULT_URL
        self._settings = (token, timeout, retries, compress)
        self._transport = Transport(self.url, token or os.environ.get("SKERRY_TOKEN"), timeout,
                                    retries, compress)

    def label(self, data: Any = None, *, edges: Any = None, **options: Any) -> Result:
        """Finds connected components. `options` are those of POST /label.

        `data` is an image or volume as an array, a file's path or bytes, a scipy sparse matrix, a
        NetworkX graph or a DataFrame of edges. In its place, `edges` takes pairs of ids, and
        `graph` the name of a resident graph.
        """
        return self._ask("/label", "labels", _prepare(data, edges, options), [])

    def bfs(self, data: Any = None, source: Any = None, *, edges: Any = None,
            **options: Any) -> Result:
        """Finds hop distances from `source`. `options` are those of POST /bfs.

        The input is given as for `label`. `source` is an id, a tuple of coordinates, or a list of
        either.
        """
        if source is None:
            raise TypeError("bfs needs source=, a vertex's id or a pixel's (y, x)")
        request = _prepare(data, edges, options)
        _direct(request)
        sources, graph = _sources(source, request), request.graph
        has_target = "target" in request.options
        if graph is not None and graph.ids is not None:
            sources = graph.positions(sources, "source")
            if has_target:
                request.options["target"] = graph.position(request.options["target"], "target")
        return self._ask("/bfs", "path" if has_target else "distances", request,
                         [("source", item) for item in sources])

    def put_graph(self, name: str, data: Any = None, *, edges: Any = None,
                  **options: Any) -> Result:
        """Keeps a graph on the device, for `label(graph=name)` and `bfs(graph=name, ...)`."""
        request = _prepare(data, edges, options, keep=True)
        _direct(request)
        reply = self._transport.request("PUT", _graph_path(name), request.options.items(),
                                        request.body)
        return _result(reply.json(), stacklevel=2)

    def get_graph(self, name: str) -> Result:
        """Describes a resident graph."""
        return Result(self._get(_graph_path(name)))

    def list_graphs(self) -> list[Result]:
        """Describes every resident graph."""
        return [Result(graph) for graph in self._get("/graphs")["graphs"]]

    def delete_graph(self, name: str) -> None:
        self._transport.request("DELETE", _graph_path(name))

    def info(self) -> dict[str, Any]:
        """The daemon's version, device, limits and formats."""
        return self._get("/info")

    def algorithms(self) -> list[dict[str, Any]]:
        """What `algorithm=` can name, and the options that each supports."""
        return list(self._get("/algorithms")["algorithms"])

    def close(self) -> None:
        """Drops idle connections and spare memory. Results stay valid."""
        self._transport.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Client({self.url!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.url, *self._settings)

    def _get(self, path: str) -> dict[str, Any]:
        reply = self._transport.request("GET", path)
        try:
            return dict(reply.json())
        except ValueError:
            raise SkerryError(f"what answers at {self.url} is not a Skerry daemon") from None

    def _ask(self, path: str, default_field: str, request: _Input,
             query: list[tuple[str, Any]]) -> Result:
        options, graph = request.options, request.graph
        fields = options.get("fields", default_field)
        fields = fields.split(",") if isinstance(fields, str) else list(fields)
        # npy needs no checksum, but has room neither for a second array nor for a list of ids.
        needs_no_ids = request.is_image or (graph is not None and graph.count is not None)
        alone = needs_no_ids and fields in (["labels"], ["distances"]) and not options.get("batch")
        output = "npy" if alone else "json" if fields == ["none"] else "npz"
        reply = self._transport.request(
            "POST", path, [*options.items(), *query, ("output", output)], request.body)
        return _result(_read_fields(reply, fields[0] if alone else None, graph), stacklevel=3)


def _restore(url: str, token: str | None, timeout: float | None, retries: int,
             compress: bool | None) -> Client:
    return Client(url, token, timeout=timeout, retries=retries, compress=compress)
