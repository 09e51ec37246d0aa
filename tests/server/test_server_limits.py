"""Limits on size and memory, and clients that idle, trickle or never read."""

import gzip
import http.client
import io
import re
import struct
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

from bare_client import Wire, metrics, requests_series, wait_for_metric, wait_until
from daemon import PROGRAM, Daemon, npy

TINY = b'{"image": [[1, 0, 1]]}'
MIB = 1 << 20


def peak_memory(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    found = re.search(r"VmHWM:\s*(\d+)", status) or re.search(r"VmRSS:\s*(\d+)", status)
    return int(found[1]) << 10


def lying_npy(shape):
    out = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        out, {"descr": "|u1", "fortran_order": False, "shape": shape})
    return out.getvalue() + bytes(16)


def lying_png(width, height):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIB4x", width, height, 8))
            + chunk(b"IDAT" + zlib.compress(bytes(100))) + chunk(b"IEND"))


def zstd_zeros(blocks):
    """A frame of run-length blocks of 128 KiB, which does not declare its size."""
    def block(last):
        return struct.pack("<I", 128 << 13 | 2 | last)[:3] + b"\0"

    return b"\x28\xb5\x2f\xfd\x00\x38" + block(0) * (blocks - 1) + block(1)


@pytest.fixture(scope="module")
def capped():
    with Daemon("--max-body", "8M", "--max-memory", "24M", "--max-pixels", "16M",
                "--max-vertices", "1000", "--max-edges", "2000") as daemon:
        yield daemon
        wait_for_metric(daemon, "skerry_memory_used_bytes", 0)


OVERSIZED = {
    "long body": (lambda: bytes(8 * MIB + 1), "--max-body"),
    "gzip bomb": (lambda: gzip.compress(bytes(4 * MIB)) * 1000, "--max-body"),
    "zstd bomb": (lambda: zstd_zeros(100_000), "--max-body"),
    "npy header": (lambda: lying_npy((2049, 1024, 1024)), "--max-pixels"),
    "png header": (lambda: lying_png(60_000, 60_000), "--max-pixels"),
    "pbm header": (lambda: b"P4 60000 60000\n\0", "--max-pixels"),
    "declared vertices": (lambda: b'{"edges": [], "num_vertices": 2000000000}', "--max-vertices"),
    "named vertices": (lambda: "".join(f"a{i} b{i}\n" for i in range(600)), "--max-vertices"),
    "declared edges": (lambda: "p sp 5 2000000000\na 1 2 1\n", "--max-edges"),
    "listed edges": (lambda: {"edges": [[0, 1]] * 2001}, "--max-edges"),
    "large answer": (lambda: np.zeros((2800, 2800), np.uint8), "--max-memory"),
}


@pytest.mark.parametrize("name", OVERSIZED)
def test_a_limit_names_its_flag_and_spends_little(capped, name):
    make_body, flag = OVERSIZED[name]
    before = peak_memory(capped)
    assert flag in capped.label(make_body()).problem(413)
    assert peak_memory(capped) - before < 128 * MIB
    assert capped.label(TINY).json()["count"] == 2


@pytest.mark.parametrize("opening", [b'{"image": ', b'{"edges": ', b'{"source": ', b'{"graph": '])
@pytest.mark.parametrize("level", [b"[", b'{"a":'])
def test_deep_json(capped, opening, level):
    capped.label(opening + level * 1_000_000).problem(400)
    assert capped.label(TINY).json()["count"] == 2


def test_a_long_body_is_refused_before_it_is_sent(capped):
    with Wire(capped.port) as wire:
        assert "--max-body" in wire.head("/label", 1 << 60).reply().problem(413)
    with Wire(capped.port) as wire:
        assert not wire.offer("/label", 8 * MIB + 1)
        wire.reply().problem(413)


def test_an_endless_body_is_refused_in_the_middle(capped):
    with Wire(capped.port) as wire:
        wire.head("/label", None, "Transfer-Encoding: chunked")
        for _ in range(40):
            wire.send(b"%x\r\n%s\r\n" % (MIB, bytes(MIB)))
        assert "--max-body" in wire.reply().problem(413)


def test_a_body_of_exactly_the_limit_is_taken(capped):
    assert capped.label(TINY.ljust(8 * MIB)).json()["count"] == 2


def test_a_header_alone_reserves_no_memory(capped):
    with ExitStack() as stack:
        for _ in range(10):
            wire = stack.enter_context(Wire(capped.port))
            assert wire.offer("/label", 8 * MIB)
            wire.send(b"{")
        assert capped.label(TINY.ljust(8 * MIB)).json()["count"] == 2


def test_a_spent_budget_is_a_429_until_it_is_free(capped):
    body = TINY.ljust(7 * MIB)
    with ExitStack() as stack:
        holders = [stack.enter_context(Wire(capped.port)) for _ in range(3)]
        for wire in holders:
            wire.head("/label", len(body)).send(body[:-1])
        wait_until(lambda: metrics(capped)["skerry_memory_used_bytes"] >= 3 * len(body))
        reply = capped.label(body)
        assert "--max-memory" in reply.problem(429) and int(reply.headers["Retry-After"]) > 0
        capped.get("/readyz").ok()
        capped.get("/info").ok()
    wait_for_metric(capped, "skerry_memory_used_bytes", 0)
    assert capped.label(body).json()["count"] == 2


def test_a_crowd_beyond_the_budget_gets_right_answers_or_429(capped):
    image = np.random.default_rng(1).random((700, 700)) < 0.3
    with ThreadPoolExecutor(24) as pool:
        replies = list(pool.map(lambda _: capped.label(image, output="npy"), range(48)))
    answers = [reply.array() for reply in replies if reply.status != 429]
    assert answers and all(np.array_equal(answer, ndimage.label(image)[0]) for answer in answers)


@pytest.fixture(scope="module")
def impatient():
    with Daemon("--client-timeout", 1) as daemon:
        yield daemon


def trickle(wire):
    """Sends a byte at a time, well within the idle timeout, until the daemon hangs up."""
    with pytest.raises(ConnectionError):
        for _ in range(300):
            wire.send(b"a")
            time.sleep(0.1)


def test_slow_clients_are_dropped_and_hold_up_nobody(impatient):
    answer_size = 4 * 2000 * 2000
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        silent, rested, in_headers, in_body = (stack.enter_context(Wire(impatient.port))
                                               for _ in range(4))
        rested.head("/healthz", None, method="GET").reply().ok()
        in_headers.send(b"POST /label HTTP/1.1\r\nX-Slow: ")
        in_body.head("/label", 20 * MIB).send(bytes(10 * MIB))
        trickles = [pool.submit(trickle, wire) for wire in (in_headers, in_body)]
        deaf = stack.enter_context(Wire(impatient.port, receive_buffer=4096))
        deaf.post("/label?output=npy", npy(np.ones((2000, 2000), bool)))

        assert impatient.label(TINY).json()["count"] == 2
        for result in trickles:
            result.result()
        assert silent.read_to_end() == rested.read_to_end() == b""
        wait_for_metric(impatient, requests_series(408), 2)
        assert metrics(impatient)["skerry_memory_used_bytes"] == 0
        assert len(deaf.read_to_end()) < answer_size


def test_a_steady_upload_may_outlast_the_timeout(impatient):
    body = TINY.ljust(MIB)
    with Wire(impatient.port) as wire:
        wire.head("/label", len(body))
        for start in range(0, MIB, MIB // 16):
            wire.send(body[start:start + MIB // 16])
            time.sleep(0.1)
        assert wire.reply().json()["count"] == 2


def test_a_steady_download_may_outlast_the_timeout(impatient):
    with Wire(impatient.port, receive_buffer=256 << 10) as wire:
        wire.post("/label?output=raw", npy(np.ones((2048, 4096), bool)))
        response = http.client.HTTPResponse(wire.socket)
        response.begin()
        for _ in range(32):
            assert response.read(MIB) == b"\1\0\0\0" * (MIB // 4)
            time.sleep(0.12)


def test_the_connection_cap():
    with Daemon("--max-connections", 4) as daemon, ExitStack() as stack:
        idlers = [stack.enter_context(Wire(daemon.port)) for _ in range(20)]
        assert daemon.label(TINY).json()["count"] == 2
        assert idlers[0].read_to_end() == b""
        for wire in idlers:
            wire.close()
        wait_for_metric(daemon, "skerry_connections", 1)

        busy = []
        for _ in range(4):
            busy.append(stack.enter_context(Wire(daemon.port)))
            assert busy[-1].offer("/label", len(TINY))
        assert "--max-connections" in daemon.label(TINY).problem(429)
        daemon.get("/readyz").ok()
        assert all(wire.send(TINY).reply().json()["count"] == 2 for wire in busy)


def test_connections_are_fitted_to_the_limit_on_open_files(tmp_path):
    program = tmp_path / "limited"
    program.write_text(f'#!/bin/sh\nulimit -n 64\nexec "{PROGRAM}" "$@"\n')
    program.chmod(0o755)
    with Daemon("--client-timeout", 3600, program=program) as daemon, ExitStack() as stack:
        limit = int(re.search(r"--max-connections is lowered to (\d+)", daemon.log())[1])
        for _ in range(100):
            stack.enter_context(Wire(daemon.port))
        wait_until(lambda: is_answered(daemon))
        assert 0 < metrics(daemon)["skerry_connections"] <= limit < 64


def is_answered(daemon):
    """While all connections are too young to give way, a newcomer is turned away."""
    try:
        return daemon.label(TINY).json()["count"] == 2
    except ConnectionError:
        return False
