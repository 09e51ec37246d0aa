"""What the Python client puts on the wire, and how it meets trouble, against a scripted server."""

import http.server
import json
import math
import os
import shutil
import socket
import ssl
import struct
import subprocess
import threading
import time

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage

from client_package import package
from daemon import npy

MASK = np.random.default_rng(0).random((90, 101)) < 0.5


def answer(shape=MASK.shape, label=1):
    """Labels that are all alike, as one run."""
    blocks = -(-math.prod(shape) // 32768)
    body = struct.pack("<6sHBcBBI4III", b"SKRUNS", 1, 1, b"i", 4, 1, len(shape),
                       *(*shape, 0, 0)[:4], math.prod(shape), 1)
    body += struct.pack(f"<{blocks + blocks % 2}IQ", 0, *[1] * (blocks + blocks % 2 - 1), label)
    return 200, {"Skerry-Summary": json.dumps({"count": 1, "shape": shape})}, body


COUNT_ALONE = 200, {"Skerry-Summary": '{"count": 1}'}, struct.pack("<8sII", b"\x93COLUMNS", 1, 0)


def refusal(status, headers):
    return status, headers, json.dumps({"code": "busy", "detail": "come back later"}).encode()


class Scripted(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.reply(200, {}, b"{}")

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.seen.append((self.client_address, self.path, self.headers, self.body))
        self.reply(*self.server.replies.pop(0))

    def reply(self, status, headers, body):
        self.close_connection = status is None or "Content-Length" in headers
        if status is not None:
            self.send_response(status)
            length = {} if "Transfer-Encoding" in headers else {"Content-Length": len(body)}
            for name, value in {**length, **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.seen, server.replies = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    return waits


def test_masks_travel_as_bits_on_one_connection(server):
    server.replies = [answer(), answer()]
    client = package.Client(server.url + "/behind/proxy/")
    client.label(MASK)
    client.label(np.stack([MASK, ~MASK, MASK]))
    (first, path, headers, flat), (second, _, _, stack) = server.seen
    assert first == second
    assert path.startswith("/behind/proxy/label?")
    assert headers["Accept-Encoding"] == "identity"
    assert len(flat) < MASK.size / 7 and len(stack) < 3 * MASK.size / 7
    assert np.packbits(MASK, bitorder="little").tobytes() in flat


def test_it_waits_as_told_and_sends_the_whole_body_again(server, waits, tmp_path):
    server.replies = [refusal(429, {"Retry-After": "7"}), refusal(503, {"Retry-After": "2"}),
                      COUNT_ALONE]
    (tmp_path / "mask.npy").write_bytes(npy(MASK))
    assert package.Client(server.url).label(tmp_path / "mask.npy", fields="none").count == 1
    assert waits == [7, 2]
    assert [body for *_, body in server.seen] == [npy(MASK)] * 3


def test_retries_run_out(server, waits):
    server.replies = [refusal(429, {"Retry-After": "3"})] * 5
    with pytest.raises(package.SkerryError, match="come back later") as caught:
        package.Client(server.url, retries=2).label(MASK)
    assert (caught.value.status, caught.value.retry_after, len(server.seen)) == (429, 3, 3)


def test_other_errors_are_not_retried(server):
    server.replies = [(502, {}, b"<h1>Bad gateway</h1>")]
    with pytest.raises(package.SkerryError, match="Bad gateway"):
        package.Client(server.url).label(MASK)
    assert len(server.seen) == 1


def test_a_dropped_connection_is_made_again(server):
    server.replies = [answer(), (None, {}, b""), answer()]
    client = package.Client(server.url)
    assert client.label(MASK).count == client.label(MASK).count == 1


def test_half_a_reply_is_an_error_and_the_next_request_works(server):
    status, headers, body = answer()
    server.replies = [(status, {**headers, "Content-Length": len(body)}, body[:-4]), answer()]
    client = package.Client(server.url)
    with pytest.raises(package.Unreachable):
        client.label(MASK)
    assert client.label(MASK).count == 1


def test_appended_edges_are_never_sent_twice(server):
    server.replies = [(None, {}, b""), (200, {}, b"{}")]
    with pytest.raises(package.Unreachable):
        package.Client(server.url).append_edges("roads", edges=np.eye(2, dtype=int))
    assert len(server.seen) == 1


def relay(server, skerry, *arguments, **options):
    """A function that makes a call and is given some body in reply, and the daemon's own body."""
    server.replies = [(404, {}, b"")]
    client = package.Client(server.url)
    with pytest.raises(package.SkerryError):
        client.label(*arguments, **options)
    _, path, _, body = server.seen[0]
    reply = skerry.request("POST", path, body).ok()

    def call(content, **headers):
        server.replies = [(200, {"Skerry-Summary": reply.headers["Skerry-Summary"], **headers},
                           content)]
        return client.label(*arguments, **options)
    return call, reply.body


@pytest.mark.parametrize("options, band", [({}, 1 << 20), ({}, 999), ({"invert": True}, 999)])
def test_damaged_runs_are_an_error(server, skerry, monkeypatch, options, band):
    monkeypatch.setattr(package.remote.runs, "BAND_BYTES", band)
    mask = np.tile(MASK, (4, 3))
    call, body = relay(server, skerry, mask, **options)
    expected = ndimage.label(mask ^ bool(options))[0]
    in_chunks = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)
    assert_array_equal(call(in_chunks, **{"Transfer-Encoding": "chunked"}).labels, expected)

    header_and_index = 40 + 4 * 4
    damaged = [body[:size] for size in (0, 39, 41, 60, len(body) // 2, len(body) - 8)]
    damaged += [body[:at] + bytes([body[at] ^ bit]) + body[at + 1:]
                for at in range(header_and_index) for bit in (1, 128)]
    for content in [body + b"more", *damaged]:
        with pytest.raises(package.Unreachable, match="damaged"):
            call(content)
    with pytest.raises(package.Unreachable):
        call(body[:-999], **{"Content-Length": len(body)})
    assert_array_equal(call(body).labels, expected)


def test_cut_columns_are_an_error(server, skerry):
    call, body = relay(server, skerry, edges=[("a", "b"), ("c", "d")], fields="labels,stats")
    assert call(body).vertices.tolist() == list("abcd")
    for size in range(0, len(body), 8):
        with pytest.raises(package.Unreachable, match="damaged"):
            call(body[:size])


def test_what_is_not_http_is_no_reply(server, monkeypatch):
    monkeypatch.setattr(Scripted, "protocol_version", "SSH-2.0")
    with pytest.raises(package.Unreachable, match="does not speak HTTP"):
        package.Client(server.url).info()
    with pytest.raises(ValueError, match="control characters"):
        package.Client(server.url, token="a\r\nHost: b")


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_tls_checks_the_certificate(server, waits, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
                   check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    accept = server.get_request
    server.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), None)
    client = package.Client(server.url.replace("http", "https"))
    with pytest.raises(package.Unreachable, match="certificate"):
        client.info()

    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    server.replies = [COUNT_ALONE]
    (tmp_path / "mask.npy").write_bytes(npy(MASK))
    assert client.label(tmp_path / "mask.npy", fields="none").count == 1
    assert server.seen[0][-1] == npy(MASK)


def test_no_daemon_and_a_silent_one(waits):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        url = f"127.0.0.1:{port.getsockname()[1]}"
        with pytest.raises(package.Unreachable, match=url + ".*refused"):
            package.Client(url).label(MASK)
        port.listen()
        with pytest.raises(package.Unreachable, match="timed out"):
            package.Client(url, timeout=0.05).label(MASK)


def test_memory_is_reused_only_once_no_view_of_it_is_left(server):
    server.replies = [answer((2100, 2100), fill) for fill in (1, 2, 3)]
    client = package.Client(server.url)
    client.close()  # forgets any block that an earlier test left
    row = client.label(MASK).labels[0]
    second = client.label(MASK).labels
    assert (row == 1).all() and (second == 2).all()
    address = row.ctypes.data
    del row
    third = client.label(MASK).labels
    assert third.ctypes.data == address
    assert (second == 2).all() and (third == 3).all()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_makes_its_own_connection(server):
    server.replies = [answer()] * 3
    client = package.Client(server.url)
    client.label(MASK)
    if not (child := os.fork()):
        try:
            client.label(MASK)
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    client.label(MASK)
    before, forked, after = (address for address, *_ in server.seen)
    assert before == after != forked
