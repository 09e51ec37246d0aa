"""Requests as the daemon's routes."""

from __future__ import annotations

import os
import urllib.parse
from typing import Any

from .._calls import Calls
from .._errors import SkerryError
from .._request import CONDITIONS, Request
from .bodies import body_of
from .replies import Reader
from .transport import Incoming, Transport

DEFAULT_URL = "http://127.0.0.1:8080"
ROUTES = {
    "label": ("POST", "/label"),
    "bfs": ("POST", "/bfs"),
    "put_graph": ("PUT", "/graphs/{}"),
    "append_edges": ("POST", "/graphs/{}/edges"),
    "remove_edges": ("POST", "/graphs/{}/remove"),
    "get_edges": ("GET", "/graphs/{}/edges"),
    "get_graph": ("GET", "/graphs/{}"),
    "delete_graph": ("DELETE", "/graphs/{}"),
    "list_graphs": ("GET", "/graphs"),
    "info": ("GET", "/info"),
    "algorithms": ("GET", "/algorithms"),
}
WITH_ARRAYS = ("label", "bfs", "get_edges")
NOT_REPEATABLE = ("append_edges", "remove_edges")


class Client(Calls):
    """A connection to one daemon, which threads may share.

    `url` is http://HOST:PORT, https://HOST/PREFIX or unix:PATH. It defaults to SKERRY_URL, and
    `token` to SKERRY_TOKEN. `timeout` is the longest silence, in seconds, to wait through.
    A busy or restarting daemon is asked up to `retries` more times. Replies come compressed if
    `compress` is true, or by default if the daemon is on another host and zstandard is installed.
    """

    def __init__(self, url: str | None = None, token: str | None = None, *,
                 timeout: float | None = 600, retries: int = 8,
                 compress: bool | None = None) -> None:
        super().__init__()
        self.url = url or os.environ.get("SKERRY_URL") or DEFAULT_URL
        self._settings = (token, timeout, retries, compress)
        self._transport = Transport(self.url, token or os.environ.get("SKERRY_TOKEN"), timeout,
                                    retries, compress)

    def close(self) -> None:
        """Drops idle connections and spare memory. Results stay valid."""
        self._transport.close()

    def __repr__(self) -> str:
        return f"Client({self.url!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.url, *self._settings), {"_versions": dict(self._versions)}

    def _answer(self, request: Request) -> dict[str, Any]:
        method, path = ROUTES[request.operation]
        if request.name is not None:
            path = path.format(urllib.parse.quote(request.name, safe=""))
        body, runs = body_of(request)
        query = request.query()
        if request.operation in WITH_ARRAYS:
            read = Reader(request, runs)
            query.append(("output", read.form))
            return self._transport.request(method, path, read, query, body)
        headers = [f"{CONDITIONS[name]}: " + (value if value == "*" else f'"{value}"')
                   for name, value in query if name in CONDITIONS]
        query = [(name, value) for name, value in query if name not in CONDITIONS]
        repeatable = not headers and request.operation not in NOT_REPEATABLE
        return self._transport.request(method, path, self._read_json, query, body, repeatable,
                                       headers)

    def _read_json(self, incoming: Incoming) -> dict[str, Any]:
        try:
            return dict(incoming.json())
        except (TypeError, ValueError):
            raise SkerryError(f"what answers at {self.url} is not a Skerry daemon") from None


def _restore(url: str, token: str | None, timeout: float | None, retries: int,
             compress: bool | None) -> Client:
    return Client(url, token, timeout=timeout, retries=retries, compress=compress)
