"""One HTTP/1.1 connection.

With http.client in its place, a call on a 2048x2048 mask takes over a tenth longer, so the
little that is needed of HTTP is here.
"""

from __future__ import annotations

import contextlib
import os
import select
import socket
import time
from dataclasses import dataclass
from typing import Sequence, Union

LONGEST_LINE, MOST_HEADERS = 1 << 20, 200
BUFFER_SIZE = 64 << 10  # copying this much costs less than a system call of its own
SENT_AT_ONCE = 16 << 20  # a timeout is for a whole sendall, and must only limit silence
# Going to sleep and being woken adds a quarter to a quick call, so its reply is watched for.
SPIN_SECONDS = 0.001


@dataclass
class OnDisk:
    path: str
    size: int

    def __len__(self) -> int:
        return self.size


Part = Union[bytes, memoryview, OnDisk]


class Connection:
    """Raises OSError if the peer fails, or does not speak HTTP."""

    def __init__(self, connected: socket.socket) -> None:
        self._socket = connected
        self.stream = connected.makefile("rb", BUFFER_SIZE)
        self._was_quick = False

    def close(self) -> None:
        self.stream.close()
        self._socket.close()

    def send(self, parts: Sequence[Part]) -> None:
        """Small parts that follow one another go together."""
        with contextlib.suppress(ConnectionError):  # a refusal can come before the body is sent
            small: list[bytes | memoryview] = []
            for part in parts:
                if not isinstance(part, OnDisk) and len(part) <= BUFFER_SIZE:
                    small.append(part)
                    continue
                self._send_part(b"".join(small))
                small.clear()
                self._send_part(part)
            self._send_part(b"".join(small))

    def read_head(self) -> tuple[int, dict[str, str]]:
        """The status and the headers, by names in lower case."""
        deadline = time.perf_counter() + SPIN_SECONDS
        if self._was_quick and hasattr(select, "poll"):
            self._spin_until(deadline)
        version, _, rest = self._line().partition(" ")
        self._was_quick = time.perf_counter() < deadline
        if not version.startswith("HTTP/1.") or not rest[:3].isdecimal():
            raise OSError("what answers there does not speak HTTP")
        status, headers = int(rest[:3]), self._headers()
        if version == "HTTP/1.0":
            headers["connection"] = "close"
        return self.read_head() if status < 200 else (status, headers)

    def read_chunks(self) -> bytes:
        chunks = []
        try:
            while (size := int(self._line().partition(";")[0], 16)) > 0:
                chunks.append(self.stream.read(size))
                self._line()
        except ValueError:
            raise OSError("a chunk of the reply has no size") from None
        self._headers()
        return b"".join(chunks)

    def _send_part(self, part: Part) -> None:
        if not isinstance(part, OnDisk):
            for start in range(0, len(part), SENT_AT_ONCE):
                self._socket.sendall(memoryview(part)[start:start + SENT_AT_ONCE])
        elif part.size:
            with open(part.path, "rb") as file:
                if self._socket.sendfile(file, 0, part.size) < part.size:
                    raise OSError(f"{part.path} shrank while it was being sent")

    def _spin_until(self, deadline: float) -> None:
        watched = select.poll()
        watched.register(self._socket, select.POLLIN)
        while not watched.poll(0) and time.perf_counter() < deadline:
            os.sched_yield()

    def _line(self) -> str:
        line = self.stream.readline(LONGEST_LINE)
        if not line.endswith(b"\n"):
            raise ConnectionResetError("the connection was closed")
        return line.decode("latin-1").rstrip()

    def _headers(self) -> dict[str, str]:
        headers: dict[str, str] = {}
        for _ in range(MOST_HEADERS):
            name, colon, value = self._line().partition(":")
            if not colon:
                return headers
            headers[name.lower()] = value.lstrip()
        raise OSError("the reply's headers have no end")
