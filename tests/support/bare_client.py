"""HTTP on a bare socket, for clients that stall, lie or leave."""

import http.client
import re
import socket
import struct
import time

from daemon import Reply

PATIENCE = 600  # seconds


class Wire:
    def __init__(self, port, receive_buffer=None):
        self.socket = socket.socket()
        if receive_buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.settimeout(PATIENCE)
        try:
            self.socket.connect(("127.0.0.1", port))
        except OSError:
            self.socket.close()
            raise

    def send(self, data):
        self.socket.sendall(data)
        return self

    def head(self, path, length, *headers, method="POST"):
        """Sends headers alone. A length of None leaves Content-Length out."""
        lines = [f"{method} {path} HTTP/1.1", "Host: localhost", *headers]
        if length is not None:
            lines.append(f"Content-Length: {length}")
        return self.send("\r\n".join([*lines, "", ""]).encode("latin-1"))

    def post(self, path, body):
        return self.head(path, len(body)).send(body)

    def offer(self, path, length):
        """Asks leave to send a body. True means that the daemon has accepted the request."""
        self.head(path, length, "Expect: 100-continue")
        go_on = b"HTTP/1.1 100 Continue\r\n\r\n"
        if self.socket.recv(len(go_on), socket.MSG_PEEK) != go_on:
            return False
        self.socket.recv(len(go_on))
        return True

    def reply(self):
        response = http.client.HTTPResponse(self.socket)
        response.begin()
        return Reply(response)

    def read_to_end(self):
        """What the daemon sends before it hangs up."""
        data = bytearray()
        try:
            while piece := self.socket.recv(1 << 20):
                data += piece
        except ConnectionResetError:
            pass
        return bytes(data)

    def close(self):
        self.socket.close()

    def reset(self):
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


def metrics(daemon):
    """Each series of /metrics, by its name and labels as they are written."""
    text = daemon.get("/metrics").ok().body.decode()
    return {name: float(value) for name, value in re.findall(r"^([^#].*) (\S+)$", text, re.M)}


def requests_series(status, route="/label"):
    return f'skerry_requests_total{{route="{route}",method="POST",status="{status}"}}'


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def wait_for_metric(daemon, name, value):
    wait_until(lambda: metrics(daemon).get(name) == value)
