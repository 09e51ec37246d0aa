"""An HTTP client that adds as little as it can to a request: no copies, and one connection."""

import io
import json
import math
import os
import re
import socket
import time
import urllib.parse
from dataclasses import dataclass, field
from typing import Any, Optional, Sequence

import numpy as np

from workloads import Array

Body = Sequence[memoryview]


class Refused(Exception):
    """The server gave no answer, or an error."""


def npy_body(array: Array) -> Body:
    header = io.BytesIO()
    formats: Any = np.lib.format
    formats.write_array_header_1_0(header, formats.header_data_from_array_1_0(array))
    return [memoryview(header.getvalue()), memoryview(array).cast("B")]


@dataclass
class Request:
    path: str
    options: dict[str, Any] = field(default_factory=dict)
    body: Body = ()
    method: str = "POST"

    @property
    def size(self) -> int:
        return sum(len(part) for part in self.body)

    def using(self, **options: Any) -> "Request":
        return Request(self.path, {**self.options, **options}, self.body, self.method)

    def head(self) -> bytes:
        query = "?" + urllib.parse.urlencode(self.options) if self.options else ""
        token = os.environ.get("SKERRY_TOKEN")
        return (f"{self.method} {self.path}{query} HTTP/1.1\r\nHost: localhost\r\n"
                + (f"Authorization: Bearer {token}\r\n" if token else "")
                + f"Content-Length: {self.size}\r\n\r\n").encode()


@dataclass
class Reply:
    headers: dict[str, str]
    body: memoryview  # part of the caller's buffer, so valid until that is used again
    ms: float  # from the first byte sent to the last received

    def json(self) -> Any:
        return json.loads(bytes(self.body))

    def summary(self) -> Any:
        return json.loads(self.headers["skerry-summary"])

    def stages(self) -> dict[str, float]:
        found = re.findall(r"(\w+);\s*dur=([\d.e+-]+)", self.headers.get("server-timing", ""))
        return {name: float(ms) for name, ms in found}

    def array(self) -> Array:
        """The array of an npy reply, in place."""
        header = io.BytesIO(self.body[:4096])
        formats: Any = np.lib.format
        formats.read_magic(header)
        shape, _, dtype = formats.read_array_header_1_0(header)
        return np.frombuffer(self.body, dtype, math.prod(shape), header.tell()).reshape(shape)

    def arrays(self) -> dict[str, Array]:
        return dict(np.load(io.BytesIO(self.body)))


class Connection:
    """To `http://HOST:PORT` or `unix:PATH`."""

    def __init__(self, url: str) -> None:
        if url.startswith("unix:"):
            self.socket = socket.socket(socket.AF_UNIX)
            self.socket.connect(url.removeprefix("unix:"))
        else:
            address = urllib.parse.urlsplit(url)
            self.socket = socket.create_connection((address.hostname, address.port or 80))
            self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    def send(self, request: Request, buffer: Optional[memoryview] = None) -> Reply:
        head = request.head()
        start = time.perf_counter()
        self.socket.sendall(head)
        for part in request.body:
            self.socket.sendall(part)
        first_line, headers, early = read_head(self.socket)
        size = int(headers.get("content-length", 0))
        body = buffer[:size] if buffer and size <= len(buffer) else memoryview(bytearray(size))
        read_body(self.socket, early, body)
        ms = 1000 * (time.perf_counter() - start)
        if not first_line.split()[1].startswith("2"):
            raise Refused(f"{first_line}: {bytes(body[:500]).decode(errors='replace')}")
        return Reply(headers, body, ms)


def read_head(peer: socket.socket) -> tuple[str, dict[str, str], bytes]:
    """A message's first line, its headers, and as much of its body as came with them."""
    data = b""
    while b"\r\n\r\n" not in data:
        more = peer.recv(8192)
        if not more:
            raise Refused("the connection was closed")
        data += more
    head, _, early = data.partition(b"\r\n\r\n")
    first_line, *lines = head.decode().split("\r\n")
    pairs = (line.partition(":") for line in lines)
    return first_line, {name.lower(): value.strip() for name, _, value in pairs}, early


def read_body(peer: socket.socket, early: bytes, body: memoryview) -> None:
    filled = len(early)
    body[:filled] = early
    while filled < len(body):
        count = peer.recv_into(body[filled:], 0, socket.MSG_WAITALL)
        if not count:
            raise Refused("the connection was closed")
        filled += count
