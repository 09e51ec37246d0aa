"""The sections that show how time and memory grow. Each case gets a daemon with empty pools."""

import re
import threading
from pathlib import Path
from typing import Iterator, NamedTuple, Optional

import checks
import inputs
from arrays import library
from checks import Check
from harness import Bench, Timing, start_daemon
from report import Row, figure
from wire import Connection, Reply, Request


class Memory(NamedTuple):
    host: int
    device: int


def _resident_bytes(pid: int, fields: str) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    return 1024 * max(map(int, re.findall(rf"(?:{fields}):\s*(\d+) kB", status)))


def _added_memory(pid: int, connection: Connection, request: Request) -> int:
    """How far a request raises the resident size. Some kernels keep no peak, so it is polled."""
    before, done = _resident_bytes(pid, "VmRSS"), threading.Event()
    old_peak, seen = _resident_bytes(pid, "VmRSS|VmHWM"), [before]

    def watch() -> None:
        while not done.wait(0.001):
            seen.append(_resident_bytes(pid, "VmRSS"))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        connection.send(request)
    finally:
        done.set()
        watcher.join()
    peak = _resident_bytes(pid, "VmRSS|VmHWM")
    return max(*seen, peak if peak > old_peak else 0) - before


def _pooled_device_memory(connection: Connection) -> int:
    """The pool keeps what a request gave back, so afterwards it holds that request's peak."""
    metrics = bytes(connection.send(Request("/metrics", method="GET")).body).decode()
    return sum(map(int, re.findall(r"(?m)^skerry_device_(?:used|idle)_bytes (\d+)$", metrics)))


def _measure(bench: Bench, warm_up: Request, request: Request,
             check: Check) -> tuple[Timing, Optional[Memory]]:
    """`warm_up` is a small request of the same kind, which makes the driver compile kernels."""
    if not bench.own_daemon:
        return bench.measure(request, check), None
    with start_daemon() as daemon:
        with Connection(daemon.url) as connection:
            connection.send(warm_up)
            memory = Memory(_added_memory(daemon.process.pid, connection, request),
                            _pooled_device_memory(connection))
        return bench.measure(request, check, daemon.url), memory


def _memory_columns(request: Request, memory: Optional[Memory]) -> dict[str, str]:
    sizes = {"Body, MB": request.size}
    if memory:
        sizes |= {"Peak host memory added, MB": memory.host, "Device memory, MB": memory.device}
    return {name: figure(size / 1e6) for name, size in sizes.items()}


def _growth_row(bench: Bench, work: str, warm_up: Request, request: Request, check: Check) -> Row:
    timing, memory = _measure(bench, warm_up, request, check)
    return Row(work, timing.whole, more={"Compute, ms": figure(timing.compute),
                                         **_memory_columns(request, memory)})


def growth(bench: Bench) -> Iterator[Row]:
    """Whole requests over a 16-fold range of size"""
    for name in bench.chosen(["noise4"]):
        for shrink in (4, 2, 1):
            image = inputs.image(name, bench.sizes.side // shrink)
            yield _growth_row(bench, str(image), inputs.image(name, 32).request(), image.request(),
                              checks.mask_labels(image, 4))
    for name in bench.chosen(["kron"]):
        for shrink in (4, 2, 0):
            graph = inputs.graph(name, bench.sizes.scale - shrink)
            yield _growth_row(bench, str(graph), inputs.graph(name, 4).request(), graph.request(),
                              checks.components(graph))


def _as_text(graph: inputs.Graph, form: str) -> Request:
    text = (graph.as_text(b"", b"\t", b"\n") if form == "text"
            else b'{"edges":[' + graph.as_text(b"[", b",", b"],")[:-1] + b"]}")
    return Request("/label", {"output": "npz"}, [memoryview(text)])


def decoding(bench: Bench) -> Iterator[Row]:
    """Decoding an edge list: the daemon's `decode`"""
    for count in (bench.sizes.text_edges // 10, bench.sizes.text_edges):
        graph = inputs.first_edges(count)
        compact = graph.without_isolated_vertices()

        def check(reply: Reply) -> None:
            checks.prove_components(compact, library().asarray(reply.arrays()["labels"]))

        for form in ("text", "JSON"):
            request = _as_text(graph, form)
            timing, memory = _measure(bench, _as_text(inputs.first_edges(100), form), request,
                                      check)
            more = _memory_columns(request, memory)
            if memory:
                ratio = memory.host / request.size
                more["Memory ÷ body"] = bench.judged(f"{ratio:.2f}", "≤ 3", ratio <= 3)
            yield Row(f"{graph.size} as {form}", timing.stages["decode"], target=count / 10_000,
                      more=more)
