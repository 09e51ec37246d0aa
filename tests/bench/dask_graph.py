"""Finds the representatives of a graph with more vertices than any daemon may hold.

Half of the edges are random among half of the vertices, which makes one giant component and is the
worst case for contraction. The others lie within clusters of ten, as in de-duplication. The ids
are scattered, and the edges come in random order. scipy's answer is computed in another process.
Then it times the levels of a deep search. With --fits, it times a graph that fits one request.
"""

from __future__ import annotations

import argparse
import contextlib
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import dask
import distributed
import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests" / "support"), str(ROOT / "api" / "python")]

import skerry.dask  # noqa: E402
from daemon import Daemon  # noqa: E402
from skerry.dask import contraction  # noqa: E402

CLUSTER = 10
LEVELS = 40
SCATTER = 2_147_483_659  # a prime, so multiplying by it permutes the ids


def write_part(path: str, seed: int, edges: int, vertices: int) -> None:
    random, half = np.random.default_rng(seed), vertices // 2
    pairs = random.integers(0, half, (edges, 2))
    near = pairs[edges // 2:]
    near[:, 1] = np.minimum(near[:, 0] // CLUSTER * CLUSTER + near[:, 1] % CLUSTER, half - 1)
    near += half
    np.save(path, pairs * SCATTER % vertices)


def write_expected(folder: str, paths: list[str], vertices: int) -> None:
    """Each vertex's representative, or -1 if it has no edge."""
    from scipy import sparse
    from scipy.sparse import csgraph

    pairs = np.concatenate([np.load(path).astype(np.int32) for path in paths])
    start = time.perf_counter()
    matrix = sparse.csr_matrix((np.ones(len(pairs)), (pairs[:, 0], pairs[:, 1])), (vertices,) * 2)
    _, labels = csgraph.connected_components(matrix, directed=False)
    print(f"scipy took {time.perf_counter() - start:.1f} s", flush=True)
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(labels), prepend=-1))
    has_edge = np.zeros(vertices, bool)
    has_edge[pairs.ravel()] = True
    np.save(f"{folder}/expected.npy", np.where(has_edge, firsts[labels], -1))
    print(f"{has_edge.sum():,} vertices have an edge, and {np.bincount(labels).max():,} are in the "
          f"largest component. scipy's process peaked at {peak_gb():.1f} GB", flush=True)


def wrong_rows(table: Any, folder: str) -> int:
    expected = np.load(f"{folder}/expected.npy", mmap_mode="r")
    wrong = table["representative"].to_numpy() != expected[table["vertex"].to_numpy()]
    return int(wrong.sum() + table["vertex"].duplicated().sum())


def peak_gb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def daemon_peak_gb(daemon: Daemon) -> float:
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e9


def report_rounds(start: float) -> None:
    run_round = contraction._round

    def reported(work: Any, number: int, parts: Any, rows: int, progress: bool) -> Any:
        print(f"{time.perf_counter() - start:5.1f} s: round {number}, {rows:,} rows", flush=True)
        return run_round(work, number, parts, rows, progress)

    contraction._round = reported


def time_levels(urls: list[str]) -> None:
    path = np.arange(LEVELS + 1)
    start = time.perf_counter()
    found = skerry.dask.bfs([np.stack([path[:-1], path[1:]], axis=1)], urls, source=0).compute()
    seconds = time.perf_counter() - start
    if sorted(found.values.tolist()) != [[vertex, vertex] for vertex in path]:
        raise SystemExit("the distances along a path are wrong")
    print(f"A search along a path in one partition: {1000 * seconds / LEVELS:.0f} ms a level",
          flush=True)


def time_what_fits(edges: int) -> None:
    import pyarrow as pa

    ends = np.random.default_rng(0).integers(0, edges // 2, (2, edges)) * SCATTER
    with Daemon() as daemon:
        client = skerry.Client(daemon.url)
        for kind in (pa.int64(), pa.large_string()):
            table = pa.table([pa.array(end).cast(kind) for end in ends], ["source", "target"])
            parts = [table[start:start + edges // 8] for start in range(0, edges, edges // 8)]
            for _ in range(2):  # the second run is warm
                start = time.perf_counter()
                whole = client.label(table)
                middle = time.perf_counter()
                labels, _ = skerry.dask.components(parts, daemon.url)
                end = time.perf_counter()
            if not np.array_equal(labels, whole.labels):
                raise SystemExit("the parts' labels are not those of the whole")
            print(f"{edges:,} pairs of {kind} on {client.info()['device']}: one request "
                  f"{middle - start:.2f} s, components {end - middle:.2f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, default=100_000_000)
    parser.add_argument("--vertices", type=int, default=52_000_000)
    parser.add_argument("--max-vertices", type=int, default=10_000_000)
    parser.add_argument("--parts", type=int, default=25)
    parser.add_argument("--workers", type=int, default=max(1, len(os.sched_getaffinity(0)) // 2))
    parser.add_argument("--threads", type=int, default=2, help="for each worker")
    parser.add_argument("--fits", type=int, metavar="EDGES")
    given = parser.parse_args()
    if given.fits:
        return time_what_fits(given.fits)

    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        client = stack.enter_context(distributed.Client(
            n_workers=given.workers, threads_per_worker=given.threads, memory_limit=0,
            host="127.0.0.1", dashboard_address=None))
        paths = [f"{folder}/{number}.npy" for number in range(given.parts)]
        writing = client.map(write_part, paths, range(given.parts),
                             edges=given.edges // given.parts, vertices=given.vertices)
        daemons = [stack.enter_context(Daemon("--max-vertices", given.max_vertices))
                   for _ in range(2)]
        client.gather(writing)
        oracle = multiprocessing.get_context("spawn").Process(
            target=write_expected, args=(folder, paths, given.vertices), daemon=True)
        oracle.start()
        print(f"{given.edges:,} edges in {given.parts} parts. Dask {dask.__version__}, "
              f"{given.workers} workers of {given.threads} threads, and two daemons of "
              f"{given.max_vertices:,} vertices on "
              f"{skerry.Client(daemons[0].url).info()['device']}", flush=True)

        report_rounds(start := time.perf_counter())
        result = skerry.dask.representatives([dask.delayed(np.load)(path) for path in paths],
                                             [daemon.url for daemon in daemons]).persist()
        distributed.wait(result)
        print(f"{time.perf_counter() - start:5.1f} s: done", flush=True)
        workers = list(client.run(peak_gb).values())
        print(f"Peak GB: largest worker {max(workers):.1f}, all workers {sum(workers):.1f}, "
              f"largest daemon {max(map(daemon_peak_gb, daemons)):.1f}, client {peak_gb():.1f}",
              flush=True)

        oracle.join()
        expected: NDArray[Any] = np.load(f"{folder}/expected.npy", mmap_mode="r")
        wrong = dask.compute(*(dask.delayed(wrong_rows)(table, folder)
                               for table in result.to_delayed()))
        if sum(wrong) or len(result) != np.count_nonzero(expected >= 0):
            raise SystemExit(f"{sum(wrong):,} of {len(result):,} rows are not scipy's")
        print(f"All {len(result):,} representatives are scipy's.", flush=True)
        del result
        time_levels([daemon.url for daemon in daemons])


if __name__ == "__main__":
    main()
