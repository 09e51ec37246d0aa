"""The floor of a whole request: another process that takes a body and sends bytes, and no more."""

import contextlib
import socket
import subprocess
import sys
import tempfile
import threading
from typing import Iterator

from wire import Refused, Request, read_body, read_head


def same_bytes(request: Request, reply_size: int) -> Request:
    return Request(f"/{reply_size}", body=request.body)


@contextlib.contextmanager
def server(unix: bool = False) -> Iterator[str]:
    """Yields the URL of a bare server, on loopback or on a Unix socket."""
    with (tempfile.TemporaryDirectory() as folder,
          socket.socket(socket.AF_UNIX if unix else socket.AF_INET) as listener):
        listener.bind(f"{folder}/socket" if unix else ("127.0.0.1", 0))
        listener.listen()
        with subprocess.Popen([sys.executable, __file__, str(listener.fileno())],
                              pass_fds=[listener.fileno()]) as process:
            try:
                yield (f"unix:{folder}/socket" if unix
                       else f"http://127.0.0.1:{listener.getsockname()[1]}")
            finally:
                process.kill()


def _answer(peer: socket.socket) -> None:
    if peer.family == socket.AF_INET:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    body, reply, reply_size = bytearray(), b"", -1
    with peer, contextlib.suppress(Refused):
        while True:
            first_line, headers, early = read_head(peer)
            if len(body) != int(headers["content-length"]):
                body = bytearray(int(headers["content-length"]))
            read_body(peer, early, memoryview(body))
            if reply_size != (wanted := int(first_line.split()[1][1:])):
                reply_size = wanted
                reply = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % wanted + b"x" * wanted
            peer.sendall(reply)


def _serve(listener: socket.socket) -> None:
    while True:
        threading.Thread(target=_answer, args=(listener.accept()[0],), daemon=True).start()


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
