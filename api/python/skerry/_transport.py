"""HTTP over TCP, TLS or a Unix socket: kept-alive connections, retries and errors."""

from __future__ import annotations

import http.client
import importlib.util
import ipaddress
import json
import os
import socket
import urllib.parse
from dataclasses import dataclass
from typing import Any, Iterable, Mapping

import numpy as np
import urllib3

from ._buffers import Bytes, recycler
from ._errors import SkerryError, Unreachable

CONNECT_SECONDS = 10.0
IDLE_CONNECTIONS = 32


@dataclass
class Body:
    """`parts` can be iterated again, for a retry."""

    parts: Iterable[bytes | memoryview]
    size: int


@dataclass
class Reply:
    headers: Mapping[str, str]
    body: Bytes

    def json(self) -> Any:
        return json.loads(self.body.tobytes())


class _UnixConnection(urllib3.connection.HTTPConnection):
    def __init__(self, *args: Any, socket_path: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._socket_path = socket_path

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
        self.sock.connect(self._socket_path)
        self.sock.settimeout(self.timeout)


class _UnixPool(urllib3.HTTPConnectionPool):
    ConnectionCls = _UnixConnection


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _text(value: Any) -> str:
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, np.floating):
        return repr(float(value))  # NumPy prints the fewest digits for the value's own type
    if isinstance(value, (tuple, list, np.ndarray)):
        return ",".join(map(_text, value))
    return str(value)


def _fill(stream: Any, buffer: Bytes) -> Bytes:
    view, filled = buffer.data, 0
    while filled < len(view):
        got = stream.readinto(view[filled:])
        if not got:
            raise http.client.IncompleteRead(b"", len(view) - filled)
        filled += got
    return buffer


def _problem(status: int, reply: Reply) -> SkerryError:
    wait = reply.headers.get("Retry-After", "")
    retry_after = float(wait) if wait.isdecimal() else None
    try:
        problem = reply.json()
        return SkerryError(problem["detail"], status, problem.get("code"), retry_after)
    except (ValueError, KeyError, TypeError):  # a proxy's page, for instance
        text = reply.body[:300].tobytes().decode(errors="replace").strip()
        return SkerryError(text or "the reply is empty", status, None, retry_after)


class Transport:
    """Safe to share between threads, and to use after a fork."""

    def __init__(self, url: str, token: str | None, timeout: float | None, retries: int,
                 compress: bool | None) -> None:
        self._url = url
        self._socket_path = url.removeprefix("unix:") if url.startswith("unix:") else None
        if self._socket_path is None:
            parts = urllib.parse.urlsplit(url if "://" in url else "http://" + url)
            if parts.scheme not in ("http", "https") or not parts.hostname:
                raise ValueError(f"{url!r} is not http://HOST:PORT, https://HOST or unix:PATH")
            self._origin, self._prefix = f"{parts.scheme}://{parts.netloc}", parts.path.rstrip("/")
            nearby = _is_loopback(parts.hostname)
        else:
            self._socket_path = self._socket_path.removeprefix("//")
            self._prefix, nearby = "", True

        has_zstd = importlib.util.find_spec("zstandard") is not None
        if compress and not has_zstd:
            raise ImportError("compress=True needs the zstandard package")
        if compress is None:
            compress = has_zstd and not nearby
        self._headers = {"Accept-Encoding": "zstd" if compress else "identity"}
        if token:
            self._headers["Authorization"] = "Bearer " + token.strip()

        self._timeout = urllib3.Timeout(connect=min(CONNECT_SECONDS, timeout or CONNECT_SECONDS),
                                        read=timeout)
        # Every request can be repeated safely. One read retry covers a kept-alive connection that
        # the daemon closed just as it was reused.
        self._retry = urllib3.Retry(total=retries, connect=3, read=1, other=0, allowed_methods=None,
                                    status_forcelist=(429, 503), backoff_factor=0.1,
                                    raise_on_status=False)
        self._pools: dict[int, Any] = {}  # by process, so that a child never shares a socket

    def close(self) -> None:
        recycler.clear()
        pool = self._pools.pop(os.getpid(), None)
        if pool is not None:
            pool.close()

    def request(self, method: str, path: str, query: Iterable[tuple[str, Any]] = (),
                body: Body | None = None) -> Reply:
        text = urllib.parse.urlencode([(name, _text(value)) for name, value in query])
        headers = dict(self._headers)
        if body is not None:
            headers["Content-Type"] = "application/octet-stream"
            headers["Content-Length"] = str(body.size)
        try:
            response = self._pool().urlopen(
                method, self._prefix + path + ("?" + text if text else ""),
                body=None if body is None else body.parts, headers=headers, retries=self._retry,
                timeout=self._timeout, redirect=False, preload_content=False, decode_content=False)
            try:
                content = self._read(response)
            except BaseException:
                response.close()  # half a reply must not greet the connection's next request
                raise
            finally:
                response.release_conn()
        except (urllib3.exceptions.HTTPError, http.client.HTTPException, OSError) as error:
            cause = getattr(error, "reason", None) or error
            raise Unreachable(f"no reply from the Skerry daemon at {self._url}; check that it is "
                              f"running there: {cause}") from None
        if response.headers.get("Content-Encoding") == "zstd":
            content = self._decompress(content)
        reply = Reply(response.headers, content)
        if response.status >= 300:
            raise _problem(response.status, reply)
        return reply

    def _pool(self) -> Any:
        process = os.getpid()
        if process not in self._pools:
            self._pools.setdefault(
                process,
                urllib3.connection_from_url(self._origin, maxsize=IDLE_CONNECTIONS)
                if self._socket_path is None else
                _UnixPool("localhost", maxsize=IDLE_CONNECTIONS, socket_path=self._socket_path))
        return self._pools[process]

    def _read(self, response: Any) -> Bytes:
        if not response.length_remaining:
            return np.frombuffer(bytearray(response.read(decode_content=False)), np.uint8)
        # urllib3's readinto makes a copy; that of the http.client response inside does not.
        stream = getattr(response, "_fp", response)
        return _fill(stream, recycler.take(response.length_remaining))

    def _decompress(self, packed: Bytes) -> Bytes:
        import zstandard

        size = zstandard.frame_content_size(packed.data)
        with zstandard.ZstdDecompressor().stream_reader(packed.data) as stream:
            if size < 0:
                return np.frombuffer(bytearray(stream.read()), np.uint8)
            return _fill(stream, recycler.take(size))
