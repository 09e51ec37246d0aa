"""The section that times whole calls on a software driver with two cores, beside scipy.

They run in a process of their own, since a driver sizes its threads when it loads.
"""

import importlib
import json
import os
import statistics
import subprocess
import sys
import time
from typing import Any, Callable, Iterator

import numpy as np

import workloads
from checks import WrongAnswer, require
from harness import Bench
from peers import Peer
from report import Row
from workloads import Array

CORES = 2

# What is done, Skerry's call, the peer's, a test of their answers, and the least peer ÷ Skerry.
Case = tuple[str, Callable[[], Any], Callable[[], Any], Callable[[Any, Any], object], float]


def _mask(engine: Any, name: str, side: int, dims: int) -> Case:
    mask, ndimage = workloads.raster(name, side, dims), importlib.import_module("scipy.ndimage")
    return (f"{side}{'²³'[dims - 2]} {name}", lambda: engine.label(mask).labels,
            lambda: ndimage.label(mask)[0], np.array_equal, 1)


def _matrix(sources: Array, targets: Array, count: int) -> Array:
    return importlib.import_module("scipy.sparse").csr_matrix(
        (np.ones(len(sources)), (sources, targets)), (count, count))


def _pairs(engine: Any, count: int) -> Case:
    pandas, csgraph = map(importlib.import_module, ("pandas", "scipy.sparse.csgraph"))
    sources, targets, _ = workloads.scored_pairs(count)
    frame = pandas.DataFrame({"source": sources, "target": targets})

    def cluster() -> tuple[Array, Array]:
        ends, ids = pandas.factorize(np.concatenate([sources, targets]))
        matrix = _matrix(ends[:count], ends[count:], len(ids))
        return ids, csgraph.connected_components(matrix, directed=False)[1]

    def agree(result: Any, expected: tuple[Array, Array]) -> bool:
        ids, labels = expected
        order = np.argsort(ids)
        return bool(np.array_equal(result.vertices, ids[order])
                    and np.array_equal(result.labels, pandas.factorize(labels[order])[0]))
    return f"{count:,} pairs with 64-bit ids", lambda: engine.label(frame), cluster, agree, 0.7


def _search(engine: Any, scale: int) -> Case:
    csgraph = importlib.import_module("scipy.sparse.csgraph")
    count, sources, targets = workloads.graph("road", scale)
    edges = np.column_stack([sources, targets])
    start = workloads.bfs_source(sources, targets, "road")

    def agree(distances: Array, expected: tuple[Array, Array]) -> bool:
        """scipy gives its tree, in which each vertex is one further than its parent."""
        order, parents = expected
        return bool(distances[start] == 0 and (distances >= 0).sum() == len(order)
                    and (distances[order[1:]] == distances[parents[order[1:]]] + 1).all())
    return (f"A search of road, scale {scale}, from its edges",
            lambda: engine.bfs(edges, input="graph", num_vertices=count, source=start).distances,
            lambda: csgraph.breadth_first_order(_matrix(sources, targets, count), start, False),
            agree, 0.5)


def _cases(engine: Any, side: int, volume_side: int, scale: int, pairs: int) -> Iterator[Case]:
    for name in ("cells", "noise4", "noise1"):
        yield _mask(engine, name, side, 2)
    yield _mask(engine, "noise4", volume_side, 3)
    yield _pairs(engine, pairs)
    yield _search(engine, scale)


def _ms(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    answer = work()
    elapsed = time.perf_counter() - start
    del answer  # which is not the call's work
    return 1000 * elapsed


def _time_cases(repeats: int, *sizes: int) -> None:
    """Prints a line of JSON for each. The two take turns, so that a busy spell slows both."""
    importlib.import_module("arrays")  # which puts the package on the path
    package = importlib.import_module("client_package").package
    with package.local(device="cpu") as engine:
        for work, ours, theirs, agree, share in _cases(engine, *sizes):
            agrees = bool(agree(ours(), theirs()))
            times = [(_ms(ours), _ms(theirs)) for _ in range(repeats)]
            print(json.dumps([work, agrees, share, *map(statistics.median, zip(*times))]))


def _has_software_driver() -> bool:
    program = importlib.import_module("daemon").PROGRAM
    listed = subprocess.run([program, "devices"], capture_output=True, text=True, check=True)
    return "software" in listed.stdout


def whole_calls(bench: Bench) -> Iterator[Row]:
    """Whole calls in the caller's process, on a software driver with two cores"""
    if not _has_software_driver():
        yield Row("Not run: no software driver is installed")
        return
    sizes, cores = bench.sizes, sorted(os.sched_getaffinity(0))[:CORES]
    numbers = (sizes.repeats, sizes.side // 2, sizes.volume_side // 2, sizes.scale - 2,
               sizes.text_edges // 10)
    done = subprocess.run(["taskset", "--cpu-list", ",".join(map(str, cores)), sys.executable,
                           __file__, *map(str, numbers)], stdout=subprocess.PIPE, text=True,
                          env={**os.environ, "LP_NUM_THREADS": str(CORES)})
    for line in done.stdout.splitlines():
        work, agrees, share, ms, peer_ms = json.loads(line)
        require(agrees, f"the answer for {work} is scipy's")
        yield Row(work, ms, [Peer("scipy", peer_ms)], peer_ms / share)
    if done.returncode != 0:
        raise WrongAnswer(f"the calls ended with status {done.returncode}")


if __name__ == "__main__":
    _time_cases(*map(int, sys.argv[1:]))
