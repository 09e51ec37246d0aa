"""One request against another: for the device's time, its memory and the host's."""

import gzip
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import pytest
from scipy import ndimage, sparse
from scipy.sparse import csgraph

from bare_client import Wire, metrics, requests_series, wait_for_metric, wait_until
from daemon import Daemon, npy
from fault_switches import TINY

MIB = 1 << 20


def noise(*shape):
    return np.random.default_rng(0).random(shape) < 0.55


def at_once(count, send):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(lambda _: send(), range(count)))


def test_a_slow_device_gets_its_work_in_slices_and_answers_the_same(faults):
    image, vertices = noise(700, 1200), 60_000
    edges = np.random.default_rng(0).integers(0, vertices, (90_000, 2))
    matrix = sparse.coo_matrix((np.ones(len(edges)), edges.T), (vertices, vertices))
    hops = csgraph.shortest_path(matrix, directed=False, unweighted=True, indices=edges[0, 0])
    graph = {"input": "graph", "num_vertices": vertices, "output": "npy"}

    def ask(daemon):
        assert np.array_equal(daemon.label(image, output="npy").array(), ndimage.label(image)[0])
        assert np.array_equal(daemon.label(edges, **graph).array(),
                              csgraph.connected_components(matrix, directed=False)[1])
        assert np.array_equal(daemon.bfs(edges, source=edges[0, 0], **graph).array(),
                              np.where(np.isinf(hops), -1, hops))

    with faults.on("slow-clock"), Daemon("--poison-pools", env=faults.env) as daemon:
        ask(daemon)  # from which it learns how slow the device is
        with faults.on("submissions") as notes:
            ask(daemon)
            groups = np.loadtxt(notes)[:, 0]
        one_wave = 32 if "software" in daemon.get("/metrics").body.decode() else 1024
    assert sum(groups) > 2 * len(edges) / 256 and max(groups) <= 2 * one_wave


def test_small_requests_are_answered_beside_a_long_one():
    ends = np.arange(1_000_000, dtype=np.int32)
    with Daemon("--timeout", 3600) as daemon, Wire(daemon.port) as long:
        long.post("/bfs?input=graph&source=0&algorithm=scan", npy(np.stack([ends, ends + 1], 1)))
        wait_until(lambda: metrics(daemon)["skerry_device_used_bytes"] > 8 * MIB)
        for _ in range(5):
            assert daemon.label(TINY, fields="stats").json()["stats"]["size"] == [1, 1]
        wait_for_metric(daemon, "skerry_jobs_running", 1)
        assert requests_series(200, "/bfs") not in metrics(daemon)


def test_small_requests_are_answered_beside_sixteen_long_ones():
    ends = np.arange(20_000, dtype=np.int32)
    chain = npy(np.stack([ends, ends + 1], 1))
    with Daemon("--timeout", 3600) as daemon, ExitStack() as wires:
        for _ in range(16):
            wire = wires.enter_context(Wire(daemon.port))
            wire.post("/bfs?input=graph&num_vertices=1000000&source=0&algorithm=scan", chain)
        wait_for_metric(daemon, "skerry_jobs_running", 16)
        for _ in range(5):
            assert daemon.label(TINY, fields="stats").json()["stats"]["size"] == [1, 1]
        assert requests_series(200, "/bfs") not in metrics(daemon)
        wires.close()
        wait_for_metric(daemon, requests_series(499, "/bfs"), 16)


def test_a_small_body_with_much_work_in_it_never_passes_for_a_hang():
    with Daemon("--timeout", 1, "--hang-timeout", 10) as daemon:
        for shape, fields in ((30_000_000, 1, 1), "none"), ((1, 17_000_000), "stats"):
            reply = daemon.label(gzip.compress(npy(np.ones(shape, "u1")), 1), fields=fields)
            assert reply.status == 504 or reply.json()["count"] == 1
        daemon.get("/readyz").ok()


def test_requests_that_fit_the_device_only_alone_wait_for_each_other(faults):
    image = noise(1024, 1024)
    with (faults.on("discrete"), faults.on("more-queues"),
          Daemon("--max-device-memory", "14M", "--max-pixels", "16M", "--warm-up", "off",
                 env=faults.env) as daemon):
        with faults.on("stall"):
            wires = [faults.post(daemon, "/label?output=npy", npy(image)) for _ in range(6)]
            wait_for_metric(daemon, "skerry_jobs_in_flight", 6)
        for wire in wires:
            assert np.array_equal(wire.reply().array(), ndimage.label(image)[0])
        assert "device" in daemon.label(noise(2048, 2048), output="npy").problem(507)
        held = metrics(daemon)
    assert held["skerry_device_used_bytes"] + held["skerry_device_idle_bytes"] <= 14 * MIB


@pytest.fixture(scope="module")
def tight():
    with Daemon("--max-memory", "32M") as daemon:
        yield daemon


def send_chunked(daemon, path, body):
    with Wire(daemon.port) as wire:
        wire.head(path, None, "Transfer-Encoding: chunked")
        return wire.send(b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)).reply()


def test_a_burst_that_fits_the_host_only_one_by_one_gets_through(tight):
    packed = gzip.compress(npy(np.ones((1100, 1100))))
    for _ in range(3):
        replies = at_once(6, lambda: tight.label(packed, fields="none"))
        assert [reply.json()["count"] for reply in replies] == [1] * 6


def test_memory_that_a_stalled_client_holds_is_not_waited_for_long(tight):
    packed = gzip.compress(TINY.ljust(20 * MIB))
    with Wire(tight.port) as stalled:
        stalled.head("/label", 20 * MIB).send(bytes(MIB))
        wait_until(lambda: metrics(tight)["skerry_memory_used_bytes"] >= 20 * MIB)
        assert "--max-memory" in tight.label(packed).problem(429)
    assert tight.label(packed).json()["count"] == 2


def test_a_body_that_fits_does_so_however_it_is_sent(faults):
    image = np.tile(noise(100, 1700), (21, 1)).astype("f8")  # 27 of the 40 MiB
    body, count = npy(image), ndimage.label(image)[1]
    with (faults.on("discrete"),
          Daemon("--max-memory", "40M", "--warm-up", "off", env=faults.env) as daemon):
        for reply in [daemon.label(body, fields="none"),
                      daemon.label(gzip.compress(body, 1), fields="none"),
                      send_chunked(daemon, "/label?fields=none", body)]:
            assert reply.json()["count"] == count


def test_memory_that_resident_graphs_hold_is_no_reason_to_try_again(tight):
    ids = np.arange(400_000).reshape(-1, 2) * 1_000_003
    tight.request("PUT", "/graphs/large", ids, input="graph").ok()
    try:
        detail = tight.label(TINY.ljust(30 * MIB)).problem(507)
        assert "Resident graphs" in detail and "DELETE" in detail
    finally:
        tight.request("DELETE", "/graphs/large").ok()
    assert tight.label(TINY.ljust(30 * MIB)).json()["count"] == 2


def test_small_resident_graphs_share_their_memory(tight):
    wait_for_metric(tight, "skerry_jobs_in_flight", 0)
    before = metrics(tight)["skerry_device_used_bytes"]
    for size in range(1, 101):
        tight.request("PUT", f"/graphs/{size}", {"edges": [[0, size]]}, num_vertices=size + 1).ok()
    assert metrics(tight)["skerry_device_used_bytes"] - before <= 100 * (8 << 10)
    for size in [*range(2, 101, 2), *range(1, 101, 2)]:
        assert tight.label(graph=size).json()["labels"] == [*range(size), 0]
        tight.request("DELETE", f"/graphs/{size}").ok()
    wait_for_metric(tight, "skerry_device_used_bytes", before)
