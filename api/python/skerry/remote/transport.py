"""Requests over TCP, TLS or a Unix socket: kept-alive connections, retries and errors."""

from __future__ import annotations

import collections
import contextlib
import functools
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
from http.client import HTTPConnection, HTTPResponse
from typing import Any, Callable, Iterator, Sequence, TypeVar, Union

import numpy as np

from .._errors import DamagedReply, SkerryError, Unreachable, refusal
from .._inputs import Bytes
from .buffers import recycler

CONNECT_SECONDS = 10.0
CONNECT_RETRIES = 3
BUSY_STATUSES = (429, 503)
FIRST_WAIT_SECONDS = 0.1
IDLE_CONNECTIONS = 32
SMALL_PART = 64 << 10  # copying this much costs less than a system call of its own
SENT_AT_ONCE = 16 << 20  # a timeout is for a whole sendall, and must only limit silence
BROKEN = (OSError, http.client.HTTPException)

Read = TypeVar("Read")


@dataclass
class OnDisk:
    path: str
    size: int

    def __len__(self) -> int:
        return self.size


Part = Union[bytes, memoryview, OnDisk]


@dataclass
class Body:
    parts: list[Part]
    media_type: str = "application/octet-stream"


class Incoming:
    """A reply whose body is read piece by piece, straight into the memory that will keep it."""

    def __init__(self, response: HTTPResponse) -> None:
        self.headers = response.headers
        self._stream: Any = response
        self._left = response.length or 0
        if not self._left:  # a proxy may state no length
            self._hold(response.read())
        if self.headers["Content-Encoding"] == "zstd":
            self._decompress(self.take(self._left))

    def fill(self, buffer: Bytes) -> Bytes:
        view, filled = buffer.data, 0
        self._require(len(view))
        while filled < len(view):
            got = self._stream.readinto(view[filled:])
            if not got:
                raise ConnectionResetError(f"it ended {self._left - filled} bytes short")
            filled += got
        self._left -= filled
        return buffer

    def take(self, size: int) -> Bytes:
        self._require(size)
        return self.fill(np.empty(size, np.uint8))

    def rest(self, recycled: bool = True) -> Bytes:
        return self.fill(recycler.take(self._left)) if recycled else self.take(self._left)

    def json(self) -> Any:
        return json.loads(self.rest().tobytes() or "{}")

    def _require(self, size: int) -> None:
        if size > self._left:
            raise DamagedReply("it is shorter than it says")

    def _hold(self, content: bytes) -> None:
        self._stream, self._left = io.BytesIO(content), len(content)

    def _decompress(self, packed: Bytes) -> None:
        import zstandard

        self._stream = zstandard.ZstdDecompressor().stream_reader(packed.data)
        self._left = zstandard.frame_content_size(packed.data)
        if self._left < 0:
            self._hold(self._stream.read())


class UnixConnection(HTTPConnection):
    def __init__(self, path: str, timeout: float) -> None:
        super().__init__("localhost", timeout=timeout)
        self._path = path

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
        self.sock.connect(self._path)  # with a timeout, a full backlog would fail at once


def _gathered(parts: Sequence[Part]) -> Iterator[Part]:
    """Small parts that follow one another go together."""
    small: list[bytes | memoryview] = []
    for part in parts:
        if not isinstance(part, OnDisk) and len(part) <= SMALL_PART:
            small.append(part)
        else:
            yield from (b"".join(small), part)
            small.clear()
    yield b"".join(small)


def _send_body(connected: socket.socket, parts: Sequence[Part]) -> None:
    for part in _gathered(parts):
        if not isinstance(part, OnDisk):
            for start in range(0, len(part), SENT_AT_ONCE):
                connected.sendall(memoryview(part)[start:start + SENT_AT_ONCE])
        elif part.size:
            with open(part.path, "rb") as file:
                if connected.sendfile(file, 0, part.size) < part.size:
                    raise OSError(f"{part.path} shrank while it was being sent")


@dataclass
class Message:
    method: str
    target: str
    headers: dict[str, str]
    parts: list[Part]

    def ask(self, connection: HTTPConnection) -> HTTPResponse:
        connection.putrequest(self.method, self.target, skip_accept_encoding=True)
        for name, value in self.headers.items():
            connection.putheader(name, value)
        with contextlib.suppress(ConnectionError):  # a refusal can come before the body is sent
            connection.endheaders()
            _send_body(connection.sock, self.parts)
        return connection.getresponse()


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _problem(status: int, incoming: Incoming) -> SkerryError:
    wait = incoming.headers.get("Retry-After", "")
    retry_after = float(wait) if wait.isdecimal() else None
    content = incoming.rest().tobytes()
    try:
        problem = json.loads(content)
        return refusal(problem["detail"], status, problem.get("code"), retry_after)
    except (ValueError, KeyError, TypeError):  # a proxy's page, for instance
        text = content[:300].decode(errors="replace").strip()
        return SkerryError(text or "the reply is empty", status, None, retry_after)


def _close_all(idle: dict[int, collections.deque[HTTPConnection]]) -> None:
    for connection in list(idle.pop(os.getpid(), ())):
        connection.close()


class Transport:
    """Safe to share between threads, and to use after a fork."""

    def __init__(self, url: str, token: str | None, timeout: float | None, retries: int,
                 compress: bool | None) -> None:
        self._url, self._timeout, self._retries = url, timeout, retries
        self._new_connection: Callable[..., HTTPConnection]
        if url.startswith("unix:"):
            path = url.removeprefix("unix:").removeprefix("//")
            self._new_connection = functools.partial(UnixConnection, path)
            self._prefix, nearby = "", True
        else:
            parts = urllib.parse.urlsplit(url if "://" in url else "http://" + url)
            if parts.scheme not in ("http", "https") or not parts.hostname:
                raise ValueError(f"{url!r} is not http://HOST:PORT, https://HOST or unix:PATH")
            kind: Any = HTTPConnection if parts.scheme == "http" else http.client.HTTPSConnection
            self._new_connection = functools.partial(kind, parts.hostname,
                                                     parts.port or kind.default_port)
            self._prefix = urllib.parse.quote(parts.path.rstrip("/"), safe="/%:@!$&'()*+,;=")
            nearby = _is_loopback(parts.hostname)

        has_zstd = importlib.util.find_spec("zstandard") is not None
        if compress and not has_zstd:
            raise ImportError("compress=True needs the zstandard package")
        if compress is None:
            compress = has_zstd and not nearby
        self._headers = {"Accept-Encoding": "zstd" if compress else "identity"}
        if token:
            if not token.strip().isprintable():  # http.client's own error would quote the token
                raise ValueError("the token cannot hold control characters")
            self._headers["Authorization"] = f"Bearer {token.strip()}"

        # By process, so that a child never shares a socket.
        self._idle: dict[int, collections.deque[HTTPConnection]] = collections.defaultdict(
            collections.deque)
        weakref.finalize(self, _close_all, self._idle)

    def close(self) -> None:
        recycler.clear()
        _close_all(self._idle)

    def request(self, method: str, path: str, read: Callable[[Incoming], Read],
                query: Sequence[tuple[str, str]] = (), body: Body | None = None,
                repeatable: bool = True, headers: dict[str, str] | None = None) -> Read:
        """Returns what `read` makes of a successful reply.

        One that is not `repeatable` is sent again only if the daemon said that it did nothing.
        """
        target = self._prefix + path + ("?" + urllib.parse.urlencode(query) if query else "")
        message = Message(method, target, {**self._headers, **(headers or {})},
                          body.parts if body else [])
        if body:
            message.headers["Content-Type"] = body.media_type
        if method in ("POST", "PUT"):
            message.headers["Content-Length"] = str(sum(map(len, message.parts)))
        attempt = 0
        while True:
            try:
                return self._exchange(message, read, repeatable)
            except BROKEN as error:
                cause = error if isinstance(error, OSError) else f"broken HTTP: {error!r}"
                raise Unreachable(
                    f"no reply from the Skerry daemon at {self._url}; check that it is running "
                    f"there, or work in this process with skerry.local() ({cause})") from None
            except SkerryError as error:
                if error.status not in BUSY_STATUSES or attempt >= self._retries:
                    raise
                time.sleep(FIRST_WAIT_SECONDS * 2**attempt if error.retry_after is None
                           else error.retry_after)
            attempt += 1

    def _exchange(self, message: Message, read: Callable[[Incoming], Read],
                  repeatable: bool) -> Read:
        idle = self._idle[os.getpid()]
        try:
            connection, reused = (idle.pop(), True) if repeatable else (self._connect(), False)
        except IndexError:
            connection, reused = self._connect(), False
        ready = False  # half a reply must not greet the connection's next request
        try:
            try:
                response = message.ask(connection)
            except OSError as error:  # the daemon may have closed it while it was idle
                may_repeat = reused or repeatable and self._retries
                if not may_repeat or isinstance(error, socket.timeout):
                    raise
                connection.close()
                connection = self._connect()
                response = message.ask(connection)
            with response:
                incoming = Incoming(response)
                if response.status >= 300:
                    raise _problem(response.status, incoming)
                found = read(incoming)
                ready = response.isclosed() and not response.will_close
                return found
        finally:
            if ready and len(idle) < IDLE_CONNECTIONS:
                idle.append(connection)
            else:
                connection.close()

    def _connect(self) -> HTTPConnection:
        attempt = 0
        while True:
            connection = self._new_connection(
                timeout=min(CONNECT_SECONDS, self._timeout or CONNECT_SECONDS))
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
