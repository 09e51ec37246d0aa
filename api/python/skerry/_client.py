"""The daemon's routes as methods."""

from __future__ import annotations

import os
import urllib.parse
import warnings
from typing import Any

from ._errors import SkerryError, SkerryWarning
from ._options import as_list, is_on
from ._replies import Reader
from ._request import Request, check_input, prepare
from ._result import Result
from ._transport import Incoming, Transport

DEFAULT_URL = "http://127.0.0.1:8080"
# From a proxy that does not pass /info on.
HIDDEN_STATUSES = (403, 404, 405, 501)


def _result(fields: dict[str, Any], request: Request, stacklevel: int) -> Result:
    if "shape" in fields:
        fields["shape"] = tuple(fields["shape"])
    fields["warnings"] = fields.get("warnings", []) + (
        request.image.warnings if request.image else [])
    for warning in fields["warnings"]:
        warnings.warn(warning, SkerryWarning, stacklevel + 1)
    return Result(fields, request.options)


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
        self._formats: set[str] | None = None

    def label(self, data: Any = None, *, edges: Any = None, **options: Any) -> Result:
        """Finds connected components. `options` are those of POST /label.

        `data` is an image or volume as an array, a file's path or bytes, a scipy sparse matrix, a
        NetworkX graph or a table of edges. In its place, `edges` takes pairs of ids, and `graph`
        the name of a resident graph. `vertices` lists further ids, and `intensity` is an image to
        measure.
        """
        request = self._prepare(data, edges, options)
        if options.get("connection") == "strong":
            request.keep_direction()
        return self._ask("/label", "labels", request)

    def bfs(self, data: Any = None, source: Any = None, *, edges: Any = None,
            **options: Any) -> Result:
        """Finds hop distances from `source`. `options` are those of POST /bfs.

        The input is given as for `label`. `source` and `target` are each an id, a tuple of
        coordinates, a list or an array of either, or a mask of booleans.
        """
        if source is None:
            raise TypeError("bfs needs source=, a vertex's id or a pixel's (y, x)")
        target = options.pop("target", None)
        request = self._prepare(data, edges, options)
        request.keep_direction()
        request.add_places("source", source)
        if target is not None:
            request.add_places("target", target)
        default = "none" if is_on(options.get("separately")) else \
            "distances" if target is None else "path"
        return self._ask("/bfs", default, request)

    def put_graph(self, name: str, data: Any = None, *, edges: Any = None,
                  **options: Any) -> Result:
        """Keeps a graph on the device, for `label(graph=name)` and `bfs(graph=name, ...)`."""
        request = self._prepare(data, edges, options, resident=True)
        request.keep_direction()
        fields = self._transport.request("PUT", _graph_path(name), Incoming.json, request.query(),
                                         request.body())
        return _result(fields, request, stacklevel=2)

    def append_edges(self, name: str, data: Any = None, *, edges: Any = None,
                     **options: Any) -> Result:
        """Adds edges and new vertices to a resident graph: all of them, or on an error none."""
        request = self._prepare(data, edges, options, resident=True)
        fields = self._transport.request("POST", _graph_path(name) + "/edges", Incoming.json,
                                         request.query(), request.body(), repeatable=False)
        return _result(fields, request, stacklevel=2)

    def get_graph(self, name: str) -> Result:
        """Describes a resident graph."""
        return Result(self._get(_graph_path(name)))

    def list_graphs(self) -> list[Result]:
        """Describes every resident graph."""
        return [Result(graph) for graph in self._get("/graphs")["graphs"]]

    def delete_graph(self, name: str) -> None:
        self._transport.request("DELETE", _graph_path(name), Incoming.rest)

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

    def _label_runs(self, image: Any, **options: Any) -> Result:
        """As `label`, but `.labels` is not yet painted: it is a `Runs` or a `Dense`."""
        return self._ask("/label", "labels", self._prepare(image, None, options), paint=False)

    def _get(self, path: str) -> dict[str, Any]:
        try:
            return dict(self._transport.request("GET", path, Incoming.json))
        except (TypeError, ValueError) as error:
            if isinstance(error, SkerryError):
                raise
            raise SkerryError(f"what answers at {self.url} is not a Skerry daemon") from None

    def _ask_formats(self) -> set[str]:
        try:
            formats = self.info().get("formats", {})
        except SkerryError as error:
            if error.status not in HIDDEN_STATUSES:
                raise
            return set()
        return set(formats.get("input", ())) & set(formats.get("output", ()))

    def _prepare(self, data: Any, edges: Any, options: dict[str, Any],
                 resident: bool = False) -> Request:
        check_input(data, edges, options)
        formats = self._formats
        if formats is None:
            formats = self._formats = self._ask_formats()
        return prepare(data, edges, options, formats, resident)

    def _ask(self, path: str, default_field: str, request: Request, paint: bool = True) -> Result:
        fields = as_list(request.options.get("fields", default_field)) or ["none"]
        read = Reader(request, fields, paint)
        try:
            found = self._transport.request(
                "POST", path, read, [*request.query(), ("output", read.form)], request.body())
        except SkerryError:
            self._formats = None  # another version may have taken the daemon's place
            raise
        return _result(found, request, stacklevel=3)


def _restore(url: str, token: str | None, timeout: float | None, retries: int,
             compress: bool | None) -> Client:
    return Client(url, token, timeout=timeout, retries=retries, compress=compress)
