"""Requests over TCP, TLS or a Unix socket: kept-alive connections, retries and errors."""

from __future__ import annotations

import collections
import functools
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
from typing import Any, Callable, Sequence, TypeVar

import numpy as np

from .._errors import DamagedReply, SkerryError, Unreachable, refusal
from .._inputs import Bytes
from .buffers import recycler
from .connection import Connection, Part

PORTS = {"http": 80, "https": 443}
CONNECT_SECONDS = 10.0
CONNECT_RETRIES = 3
BUSY_STATUSES = (429, 503)
FIRST_WAIT_SECONDS = 0.1
IDLE_CONNECTIONS = 32

Read = TypeVar("Read")


@dataclass
class Body:
    parts: list[Part]
    media_type: str = "application/octet-stream"


class Incoming:
    """A reply whose body is read piece by piece, straight into the memory that will keep it."""

    def __init__(self, connection: Connection, status: int, headers: dict[str, str]) -> None:
        self.headers = headers
        self._stream: Any = connection.stream
        self._left = 0
        self._closes = headers.get("connection", "").lower() == "close"
        if "transfer-encoding" in headers:  # from a proxy
            self._hold(connection.read_chunks())
        elif headers.get("content-length", "").isdecimal():
            self._left = int(headers["content-length"])
        elif status != 204:
            self._closes = True
            self._hold(self._stream.read())
        if headers.get("content-encoding") == "zstd":
            self._decompress(self.take(self._left))

    def leaves_connection_ready(self) -> bool:
        return not self._left and not self._closes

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


def _open_unix(path: str, timeout: float) -> socket.socket:
    opened = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
    try:
        opened.connect(path)  # with a timeout, a full backlog would fail at once
    except OSError:
        opened.close()
        raise
    return opened


def _open_tcp(host: str, port: int, secure: bool, timeout: float) -> socket.socket:
    opened = socket.create_connection((host, port), timeout)
    opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if not secure:
        return opened
    import ssl

    return ssl.create_default_context().wrap_socket(opened, server_hostname=host)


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
        return refusal(problem["detail"], status, problem.get("code"), retry_after)
    except (ValueError, KeyError, TypeError):  # a proxy's page, for instance
        text = content[:300].decode(errors="replace").strip()
        return SkerryError(text or "the reply is empty", status, None, retry_after)


def _header_lines(headers: Sequence[str]) -> str:
    if not all(map(str.isprintable, headers)):
        raise ValueError("a URL, a token or a version cannot hold control characters")
    return "".join(header + "\r\n" for header in headers)


def _close_all(idle: dict[int, collections.deque[Connection]]) -> None:
    for connection in list(idle.pop(os.getpid(), ())):
        connection.close()


class Transport:
    """Safe to share between threads, and to use after a fork."""

    def __init__(self, url: str, token: str | None, timeout: float | None, retries: int,
                 compress: bool | None) -> None:
        self._url, self._timeout, self._retries = url, timeout, retries
        self._open: Callable[[float], socket.socket]
        if url.startswith("unix:"):
            self._open = functools.partial(_open_unix, url.removeprefix("unix:").removeprefix("//"))
            self._prefix, host, nearby = "", "localhost", True
        else:
            parts = urllib.parse.urlsplit(url if "://" in url else "http://" + url)
            if parts.scheme not in PORTS or not parts.hostname:
                raise ValueError(f"{url!r} is not http://HOST:PORT, https://HOST or unix:PATH")
            port = parts.port or PORTS[parts.scheme]
            self._open = functools.partial(_open_tcp, parts.hostname, port, parts.scheme == "https")
            self._prefix = urllib.parse.quote(parts.path.rstrip("/"), safe="/%:@!$&'()*+,;=")
            host, nearby = parts.netloc.rpartition("@")[2], _is_loopback(parts.hostname)

        has_zstd = importlib.util.find_spec("zstandard") is not None
        if compress and not has_zstd:
            raise ImportError("compress=True needs the zstandard package")
        if compress is None:
            compress = has_zstd and not nearby
        headers = [f"Host: {host if host.isascii() else host.encode('idna').decode()}",
                   f"Accept-Encoding: {'zstd' if compress else 'identity'}",
                   *([f"Authorization: Bearer {token.strip()}"] if token else [])]
        self._headers = _header_lines(headers)

        # By process, so that a child never shares a socket.
        self._idle: dict[int, collections.deque[Connection]] = collections.defaultdict(
            collections.deque)
        weakref.finalize(self, _close_all, self._idle)

    def close(self) -> None:
        recycler.clear()
        _close_all(self._idle)

    def request(self, method: str, path: str, read: Callable[[Incoming], Read],
                query: Sequence[tuple[str, str]] = (), body: Body | None = None,
                repeatable: bool = True, headers: Sequence[str] = ()) -> Read:
        """Returns what `read` makes of a successful reply.

        One that is not `repeatable` is sent again only if the daemon said that it did nothing.
        """
        target = self._prefix + path + ("?" + urllib.parse.urlencode(query) if query else "")
        head = f"{method} {target} HTTP/1.1\r\n{self._headers}{_header_lines(headers)}"
        parts = body.parts if body else []
        if body:
            head += f"Content-Type: {body.media_type}\r\n"
        if method in ("POST", "PUT"):
            head += f"Content-Length: {sum(map(len, parts))}\r\n"
        message: list[Part] = [f"{head}\r\n".encode(), *parts]
        attempt = 0
        while True:
            try:
                return self._exchange(message, read, repeatable)
            except OSError as error:
                raise Unreachable(
                    f"no reply from the Skerry daemon at {self._url}; check that it is running "
                    f"there, or work in this process with skerry.local() ({error})") from None
            except SkerryError as error:
                if error.status not in BUSY_STATUSES or attempt >= self._retries:
                    raise
                time.sleep(FIRST_WAIT_SECONDS * 2**attempt if error.retry_after is None
                           else error.retry_after)
            attempt += 1

    def _exchange(self, message: list[Part], read: Callable[[Incoming], Read],
                  repeatable: bool) -> Read:
        idle = self._idle[os.getpid()]
        try:
            connection, reused = (idle.pop(), True) if repeatable else (self._connect(), False)
        except IndexError:
            connection, reused = self._connect(), False
        ready = False  # half a reply must not greet the connection's next request
        try:
            try:
                connection.send(message)
                status, headers = connection.read_head()
            except OSError as error:  # the daemon may have closed it while it was idle
                may_repeat = reused or repeatable and self._retries
                if not may_repeat or isinstance(error, socket.timeout):
                    raise
                connection.close()
                connection = self._connect()
                connection.send(message)
                status, headers = connection.read_head()
            incoming = Incoming(connection, status, headers)
            if status >= 300:
                raise _problem(status, incoming)
            found = read(incoming)
            ready = incoming.leaves_connection_ready()
            return found
        finally:
            if ready and len(idle) < IDLE_CONNECTIONS:
                idle.append(connection)
            else:
                connection.close()

    def _connect(self) -> Connection:
        attempt = 0
        while True:
            try:
                opened = self._open(min(CONNECT_SECONDS, self._timeout or CONNECT_SECONDS))
                opened.settimeout(self._timeout)
                return Connection(opened)
            except OSError:
                if attempt >= min(CONNECT_RETRIES, self._retries):
                    raise
            time.sleep(FIRST_WAIT_SECONDS * 2**attempt)
            attempt += 1
