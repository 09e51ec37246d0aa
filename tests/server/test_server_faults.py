"""The queue, timeouts, shutdown and a failing device, with faults from faults/vulkan_faults.c."""

import signal
import socket
import time

import numpy as np
import pytest
from scipy import ndimage

from bare_client import Wire, metrics, requests_series, wait_for_metric, wait_until
from daemon import Daemon, npy
from fault_switches import TINY


def is_answered(wire):
    with wire:
        return wire.reply().json()["labels"] == [[1, 0, 2]]


def test_a_full_queue_refuses_jobs_but_not_probes(faults):
    with Daemon("--max-queue", 2, "--client-timeout", 1, env=faults.env) as daemon:
        with faults.on("stall"):
            accepted = [faults.post(daemon) for _ in range(4 + 2)]
            wait_for_metric(daemon, "skerry_jobs_running", len(accepted))
            for reply in [daemon.label(TINY), daemon.label(bytes(20 << 20))]:
                assert "--max-queue" in reply.problem(429) and int(reply.headers["Retry-After"]) > 0
            for path in ["/healthz", "/readyz", "/info", "/graphs"]:
                daemon.get(path).ok()
            time.sleep(1.5)  # waiting for the daemon is not idling
        assert all(map(is_answered, accepted))
        assert is_answered(faults.post(daemon))


def test_work_is_dropped_only_for_a_client_that_has_really_left(faults):
    with Daemon(env=faults.env) as daemon:
        with faults.on("stall"):
            running = faults.fill_lanes(daemon)
            half_closed, closed, reset = (faults.enqueue(daemon) for _ in range(3))
            half_closed.socket.shutdown(socket.SHUT_WR)
            closed.close()
            reset.reset()
            wait_for_metric(daemon, requests_series(499), 2)
            assert metrics(daemon)["skerry_queue_depth"] == 1
        assert all(map(is_answered, [*running, half_closed]))


def endless_search():
    """A path whose every level is a round trip for `scan`: many minutes of work."""
    ends = np.arange(1_000_000, dtype=np.int32)
    return "/bfs?input=graph&source=0&algorithm=scan", npy(np.stack([ends, ends + 1], axis=1))


def test_a_run_ends_when_its_client_leaves():
    with Daemon("--timeout", 3600) as daemon:
        with Wire(daemon.port) as wire:
            wire.post(*endless_search())
            wait_for_metric(daemon, "skerry_jobs_running", 1)
        wait_for_metric(daemon, requests_series(499, "/bfs"), 1)
        assert daemon.label(TINY).json()["count"] == 2


def test_timeout_ends_a_long_run_and_a_long_wait(faults):
    with Daemon("--timeout", 1.5, env=faults.env) as daemon:
        assert "--timeout" in faults.post(daemon, *endless_search()).reply().problem(504)
        with faults.on("stall"):
            faults.fill_lanes(daemon)
            assert "--timeout" in daemon.label(TINY).problem(504)
        wait_for_metric(daemon, "skerry_jobs_in_flight", 0)
        assert daemon.label(TINY).json()["count"] == 2


def test_no_device_memory_fails_that_request_alone(faults):
    image = np.random.default_rng(0).random((1500, 1500)) < 0.4
    edges = np.random.default_rng(0).integers(0, 500_000, (1_000_000, 2))
    with Daemon(env=faults.env) as daemon:
        at_rest = metrics(daemon)
        with faults.on("no-memory"):
            assert "memory" in daemon.label(image).problem(507)
            daemon.request("PUT", "/graphs/g", edges, input="graph").problem(507)
            daemon.get("/readyz").ok()
        daemon.get("/graphs/g").problem(404)
        assert np.array_equal(daemon.label(image, output="npy").array(), ndimage.label(image)[0])
        wait_for_metric(daemon, "skerry_jobs_in_flight", 0)
        for name in ["skerry_memory_used_bytes", "skerry_device_used_bytes"]:
            assert metrics(daemon)[name] == at_rest[name]


@pytest.mark.parametrize("fault", ["lose", "stall"])
def test_a_lost_device_fails_requests_and_probes_and_exits(faults, fault):
    daemon = Daemon("--hang-timeout", 3, env=faults.env)
    try:
        # An unfinished upload keeps the daemon up for the few seconds that it allows.
        with faults.on(fault), Wire(daemon.port) as unfinished:
            assert unfinished.offer("/label", len(TINY))
            for wire in [faults.post(daemon) for _ in range(8)]:
                reply = wire.reply()
                assert "device" in reply.problem(503) and "Retry-After" in reply.headers
            daemon.get("/healthz").problem(503)
            daemon.get("/readyz").problem(503)
            assert metrics(daemon)["skerry_device_lost"] == 1
            unfinished.send(TINY).reply().problem(503)
            assert daemon.process.wait(60) == 3
    finally:
        daemon.stop()


def test_a_device_that_answers_wrongly_is_never_ready(faults):
    with faults.on("skip-dispatch"), pytest.raises(RuntimeError, match="known-answer"):
        Daemon("--poison-pools", env=faults.env).stop()


def test_sigterm_delivers_all_that_was_accepted(faults):
    image = np.random.default_rng(0).random((1500, 1500)) < 0.4
    with Daemon(env=faults.env) as daemon, Wire(daemon.port) as idle:
        with Wire(daemon.port, receive_buffer=4096) as reading, Wire(daemon.port) as uploading:
            reading.post("/label?output=npy", npy(image)).socket.recv(1, socket.MSG_PEEK)
            assert uploading.offer("/label", len(TINY))
            with faults.on("stall"):
                accepted = [*faults.fill_lanes(daemon), faults.enqueue(daemon)]
                daemon.process.send_signal(signal.SIGTERM)
                wait_until(lambda: daemon.get("/readyz").status == 503)
                daemon.get("/healthz").ok()
                refusal = daemon.label(TINY)
                assert "stopping" in refusal.problem(503) and "Retry-After" in refusal.headers
            assert all(map(is_answered, [*accepted, uploading.send(TINY)]))
            assert np.array_equal(reading.reply().array(), ndimage.label(image)[0])
        assert daemon.process.wait(60) == 0
        assert idle.read_to_end() == b""


def test_a_second_signal_does_not_wait():
    daemon = Daemon("--client-timeout", 3600)
    with Wire(daemon.port) as unfinished:
        assert unfinished.offer("/label", 10)
        daemon.process.send_signal(signal.SIGINT)
        wait_until(lambda: "Stopping" in daemon.log())
        assert daemon.stop() == 1
