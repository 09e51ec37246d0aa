"""Four clients, each a process, against one; and small calls beside long jobs."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any, Iterator, Optional

import numpy as np

import bare
import checks
import inputs
from arrays import to_host
from harness import Bench
from report import Row, figure
from wire import Connection, Request, npy_body
from workloads import Array

CLIENTS = 4
_barriers: dict[int, Any] = {}  # in a client process, by the number of clients


def _keep_barriers(barriers: dict[int, Any]) -> None:
    _barriers.update(barriers)


def _client(url: str, mask: Array, labels: Array, count: int, clients: int,
            is_bare: bool) -> tuple[float, float]:
    """When it began and ended. Each reply has its own buffer, so that checks can wait."""
    request = Request("/label", {"output": "npy"}, npy_body(mask))
    if is_bare:
        request = bare.same_bytes(request, labels.nbytes)
    buffers = np.ones((count, labels.nbytes + 4096), np.uint8)
    with Connection(url) as connection:
        for _ in range(2):  # the second time, all clients warm the pools at once
            connection.send(request, buffers[0].data)
            _barriers[clients].wait(60)
        start = time.monotonic()
        replies = [connection.send(request, buffer.data) for buffer in buffers]
        end = time.monotonic()
    _barriers[clients].wait(60)
    checks.require(is_bare or all(np.array_equal(reply.array(), labels) for reply in replies),
                   "every client's labels are the oracle's")
    return start, end


def _beside_long_jobs(bench: Bench, count: int) -> Row:
    image = inputs.image("noise4", bench.sizes.side // 16)
    labels = to_host(checks.oracle_labels(image, 4))
    small = Request("/label", {"output": "npy"}, npy_body(image.host))
    chain = np.arange(2 * bench.sizes.side // count**0.5, dtype=np.int32)
    long = Request("/bfs", {"input": "graph", "source": 0, "algorithm": "scan", "fields": "none"},
                   npy_body(np.stack([chain, chain + 1], axis=1)))
    bench.send(long.using(max_depth=1))  # which compiles its pipelines
    times: list[float] = []
    with Connection(bench.url) as connection, ThreadPoolExecutor(count) as threads:
        connection.send(small)
        searches = [threads.submit(bench.send, long) for _ in range(count)]
        while not times or not all(search.done() for search in searches):
            reply = connection.send(small)
            checks.require(np.array_equal(reply.array(), labels), "the labels are the oracle's")
            times.append(reply.ms)
            time.sleep(0.002)
        checks.require(all(search.result().json()["depth"] == len(chain) for search in searches),
                       "each search ends the chain")
    return Row(f"{image}, long searches beside it: {count}; 99th percentile of {len(times)}",
               float(np.percentile(times, 99)), target=20)


def clients(bench: Bench) -> Iterator[Row]:
    """Clients at once: time for each request served; the floor is a bare socket"""
    image = inputs.image("noise4", bench.sizes.side // 4)
    labels, count = to_host(checks.oracle_labels(image, 4)), 10 * bench.sizes.repeats
    spawn = multiprocessing.get_context("spawn")  # a process that holds CUDA cannot fork
    barriers = {number: spawn.Barrier(number) for number in (1, CLIENTS)}
    with (ProcessPoolExecutor(CLIENTS, spawn, _keep_barriers, (barriers,)) as pool,
          bare.server(bench.url.startswith("unix:")) as bare_url):
        def ms_a_request(url: str, number: int) -> float:
            running = [pool.submit(_client, url, image.host, labels, count, number, url == bare_url)
                       for _ in range(number)]
            starts, ends = zip(*(client.result() for client in running))
            return float(1000 * (max(ends) - min(starts)) / (number * count))

        alone: Optional[float] = None
        for number in barriers:
            ms = ms_a_request(bench.url, number)
            more = {"Requests a second": figure(1000 / ms)}
            if alone:
                more["Against one client"] = bench.judged(f"{alone / ms:.2f}×", "≥ 2.5×",
                                                          alone / ms >= 2.5)
            yield Row(f"{image}, {number} at once", ms, floor=ms_a_request(bare_url, number),
                      more=more)
            alone = ms
    for long_jobs in 1, 16:
        yield _beside_long_jobs(bench, long_jobs)
