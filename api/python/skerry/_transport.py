"""HTTP over TCP, TLS or a Unix socket: kept-alive connections, retries and errors."""

from __future__ import annotations

import collections
import contextlib
import http.client
import importlib.util
import io
import ipaddress
import json
import os
import socket
import time
import urllib.parse
import weakref
from dataclasses import dataclass
from typing import Any, Callable, Iterable, TypeVar

import numpy as np

from ._buffers import Bytes, recycler
from ._errors import BadInput, DamagedReply, SkerryError, Unreachable

CONNECT_SECONDS = 10.0
CONNECT_RETRIES = 3
BUSY_STATUSES = (429, 503)
FIRST_WAIT_SECONDS = 0.1
IDLE_CONNECTIONS = 32
SENT_AT_ONCE = 16 << 20  # the timeout is for a whole sendall, and must only limit silence
CONNECTIONS: dict[str, type[http.client.HTTPConnection]] = {
    "http": http.client.HTTPConnection, "https": http.client.HTTPSConnection}

Read = TypeVar("Read")


@dataclass
class Body:
    """`parts` can be iterated again, for a retry."""

    parts: Iterable[bytes | memoryview]
    size: int
    media_type: str = "application/octet-stream"


class Incoming:
    """A reply whose body is read piece by piece, straight into the memory that will keep it."""

    def __init__(self, response: http.client.HTTPResponse) -> None:
        self.headers = {name.lower(): value for name, value in response.getheaders()}
        self._stream: Any = response
        self._left = response.length or 0
        if self.headers.get("content-encoding") == "zstd":
            self._decompress(response.read())
        elif response.length is None:  # in chunks, from a proxy
            self._hold(response.read())

    def fill(self, buffer: Bytes) -> Bytes:
        view, filled = buffer.data, 0
        self._require(len(view))
        while filled < len(view):
            got = self._stream.readinto(view[filled:])
            if not got:
                raise http.client.IncompleteRead(b"", len(view) - filled)
            filled += got
        self._left -= filled
        return buffer

    def take(self, size: int) -> Bytes:
        self._require(size)
        return self.fill(np.empty(size, np.uint8))

    def rest(self, recycled: bool = True) -> Bytes:
        return self.fill(recycler.take(self._left)) if recycled else self.take(self._left)

    def json(self) -> Any:
        return json.loads(self.rest().tobytes())

    def _require(self, size: int) -> None:
        if size > self._left:
            raise DamagedReply("it is shorter than it says")

    def _hold(self, content: bytes) -> None:
        self._stream, self._left = io.BytesIO(content), len(content)

    def _decompress(self, packed: bytes) -> None:
        import zstandard

        self._stream = zstandard.ZstdDecompressor().stream_reader(packed)
        self._left = zstandard.frame_content_size(packed)
        if self._left < 0:
            self._hold(self._stream.read())


class _UnixConnection(http.client.HTTPConnection):
    def __init__(self, path: str, timeout: float) -> None:
        super().__init__("localhost", timeout=timeout)
        self._path = path

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
        self.sock.connect(self._path)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _problem(status: int, incoming: Incoming) -> SkerryError:
    wait = incoming.headers.get("retry-after", "")
    retry_after = float(wait) if wait.isdecimal() else None
    content = incoming.rest().tobytes()
    try:
        problem = json.loads(content)
        kind = BadInput if status in (400, 422) else SkerryError
        return kind(problem["detail"], status, problem.get("code"), retry_after)
    except (ValueError, KeyError, TypeError):  # a proxy's page, for instance
        text = content[:300].decode(errors="replace").strip()
        return SkerryError(text or "the reply is empty", status, None, retry_after)


def _close_all(idle: dict[int, collections.deque[http.client.HTTPConnection]]) -> None:
    for connection in list(idle.pop(os.getpid(), ())):
        connection.close()


class Transport:
    """Safe to share between threads, and to use after a fork."""

    def __init__(self, url: str, token: str | None, timeout: float | None, retries: int,
                 compress: bool | None) -> None:
        self._url, self._timeout, self._retries = url, timeout, retries
        patience = min(CONNECT_SECONDS, timeout or CONNECT_SECONDS)
        self._new_connection: Callable[[], http.client.HTTPConnection]
        if url.startswith("unix:"):
            path = url.removeprefix("unix:").removeprefix("//")
            self._new_connection = lambda: _UnixConnection(path, patience)
            self._prefix, nearby = "", True
        else:
            parts = urllib.parse.urlsplit(url if "://" in url else "http://" + url)
            if parts.scheme not in CONNECTIONS or not parts.hostname:
                raise ValueError(f"{url!r} is not http://HOST:PORT, https://HOST or unix:PATH")
            kind = CONNECTIONS[parts.scheme]
            host, port = parts.hostname, parts.port or kind.default_port
            self._new_connection = lambda: kind(host, port, timeout=patience)
            self._prefix = urllib.parse.quote(parts.path.rstrip("/"), safe="/%:@!$&'()*+,;=")
            nearby = _is_loopback(host)

        has_zstd = importlib.util.find_spec("zstandard") is not None
        if compress and not has_zstd:
            raise ImportError("compress=True needs the zstandard package")
        if compress is None:
            compress = has_zstd and not nearby
        self._headers = {"Accept-Encoding": "zstd" if compress else "identity"}
        if token:
            self._headers["Authorization"] = "Bearer " + token.strip()

        # By process, so that a child never shares a socket.
        self._idle: dict[int, collections.deque[http.client.HTTPConnection]] = {}
        weakref.finalize(self, _close_all, self._idle)

    def close(self) -> None:
        recycler.clear()
        _close_all(self._idle)

    def request(self, method: str, path: str, read: Callable[[Incoming], Read],
                query: list[tuple[str, str]] | None = None, body: Body | None = None,
                repeatable: bool = True) -> Read:
        """Returns what `read` makes of a successful reply.

        One that is not `repeatable` is sent again only if the daemon said that it did nothing.
        """
        target = self._prefix + path + ("?" + urllib.parse.urlencode(query) if query else "")
        attempt = 0
        while True:
            try:
                return self._exchange(method, target, body, read, repeatable)
            except (http.client.HTTPException, OSError) as error:
                raise Unreachable(
                    f"no reply from the Skerry daemon at {self._url}; check that it is running "
                    f"there, or start one with `with skerry.local() as client:` ({error})"
                ) from None
            except SkerryError as error:
                if error.status not in BUSY_STATUSES or attempt >= self._retries:
                    raise
                time.sleep(FIRST_WAIT_SECONDS * 2**attempt if error.retry_after is None
                           else error.retry_after)
            attempt += 1

    def _exchange(self, method: str, target: str, body: Body | None,
                  read: Callable[[Incoming], Read], repeatable: bool) -> Read:
        idle = self._idle.setdefault(os.getpid(), collections.deque())
        try:
            connection, reused = (idle.pop(), True) if repeatable else (self._connect(), False)
        except IndexError:
            connection, reused = self._connect(), False
        drained = False  # half a reply must not greet the connection's next request
        try:
            try:
                response = self._send(connection, method, target, body)
            except ConnectionError:  # the daemon may have closed it while it was idle
                if not (reused or repeatable and self._retries):
                    raise
                connection.close()
                connection = self._connect()
                response = self._send(connection, method, target, body)
            with response:
                incoming = Incoming(response)
                if response.status >= 300:
                    raise _problem(response.status, incoming)
                found = read(incoming)
                drained = not response.length
                return found
        finally:
            if drained and connection.sock and len(idle) < IDLE_CONNECTIONS:
                idle.append(connection)
            else:
                connection.close()

    def _connect(self) -> http.client.HTTPConnection:
        attempt = 0
        while True:
            connection = self._new_connection()
            try:
                connection.connect()
                connection.sock.settimeout(self._timeout)
                return connection
            except OSError:
                connection.close()
                if attempt >= min(CONNECT_RETRIES, self._retries):
                    raise
            time.sleep(FIRST_WAIT_SECONDS * 2**attempt)
            attempt += 1

    def _send(self, connection: http.client.HTTPConnection, method: str, target: str,
              body: Body | None) -> http.client.HTTPResponse:
        connection.putrequest(method, target, skip_accept_encoding=True)
        for name, value in self._headers.items():
            connection.putheader(name, value)
        if body is not None:
            connection.putheader("Content-Type", body.media_type)
        if method in ("POST", "PUT"):
            connection.putheader("Content-Length", str(body.size if body else 0))
        with contextlib.suppress(ConnectionError):  # a refusal can come before the body is sent
            connection.endheaders()
            for part in body.parts if body else ():
                for start in range(0, len(part), SENT_AT_ONCE):
                    connection.sock.sendall(part[start:start + SENT_AT_ONCE])
        return connection.getresponse()
