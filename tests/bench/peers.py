"""Other programs' times: recorded in peers.tsv, or taken in this run where they are installed."""

import csv
import functools
import statistics
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional

import numpy as np

from arrays import cupy, ndimage, optional, to_host
from workloads import Array


@dataclass(frozen=True)
class Peer:
    name: str
    ms: float
    recorded: bool = False


@functools.cache
def _records() -> list[dict[str, str]]:
    lines = Path(__file__).with_name("peers.tsv").read_text().splitlines()
    return list(csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t"))


def _matching(job: str, size: str, workload: str, connectivity: object) -> list[dict[str, str]]:
    return [row for row in _records() if (job, size, workload, str(connectivity))
            == (row["job"], row["size"], row["workload"], row["connectivity"])]


def recorded(job: str, size: str, workload: str, connectivity: object = "", *,
             data_on: str = "device", named: str = "") -> list[Peer]:
    """A peer that also measures components is listed only when `named` asks for stats."""
    return [Peer(row["peer"], float(row["ms"]), recorded=True)
            for row in _matching(job, size, workload, connectivity)
            if row["data_on"] == data_on and named in row["peer"]
            and ("stats" in named) == ("stats" in row["peer"])]


def recorded_component_count(size: str, workload: str) -> Optional[int]:
    rows = _matching("label", size, workload, "")
    return int(rows[0]["count_or_reached"]) if rows else None


def host_ms(work: Callable[[], object]) -> float:
    """The best of up to three runs; slow work runs once."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 200:
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return min(times)


def device_ms(work: Callable[[], object]) -> float:
    cuda, times = cupy().cuda, []
    for _ in range(4):
        start, end = cuda.Event(), cuda.Event()
        start.record()
        work()
        end.record()
        end.synchronize()
        times.append(float(cuda.get_elapsed_time(start, end)))
    return statistics.median(times[1:])


@functools.cache
def copy_floor(bytes_moved: int) -> Optional[float]:
    """The time of a device copy that reads and writes this many bytes in all."""
    if not cupy():
        return None
    source, target = (cupy().empty(bytes_moved // 2, np.uint8) for _ in range(2))
    return device_ms(lambda: cupy().copyto(target, source))


def structure(connectivity: int) -> Array:
    rank, reach = {4: (2, 1), 8: (2, 2), 6: (3, 1), 18: (3, 2), 26: (3, 3)}[connectivity]
    return np.abs(np.indices((3,) * rank) - 1).sum(axis=0) <= reach


def cupy_on_device(mask: Array, connectivity: int) -> list[Peer]:
    if not cupy():
        return []
    labels, near = cupy().empty(mask.shape, np.int32), structure(connectivity)
    return [Peer("CuPy", device_ms(lambda: ndimage().label(mask, near, labels)))]


def cupy_from_host(mask: Array) -> list[Peer]:
    if not cupy():
        return []
    return [Peer("CuPy, host to host",
                 host_ms(lambda: to_host(ndimage().label(cupy().asarray(mask))[0])))]


def label_on_cpu(mask: Array, connectivity: int) -> list[Peer]:
    scipy, opencv = optional("scipy.ndimage"), optional("cv2")
    found = []
    if scipy:
        found.append(Peer("scipy", host_ms(lambda: scipy.label(mask, structure(connectivity)))))
    if opencv and mask.ndim == 2:
        found.append(Peer("OpenCV", host_ms(
            lambda: opencv.connectedComponents(mask, connectivity=connectivity))))
    return found


def stats_on_cpu(mask: Array, connectivity: int) -> list[Peer]:
    opencv = optional("cv2")
    if not opencv:
        return []
    return [Peer("OpenCV with stats", host_ms(
        lambda: opencv.connectedComponentsWithStats(mask, connectivity=connectivity)))]


def components_on_cpu(matrix: Array) -> list[Peer]:
    """On a symmetric matrix the strong components are the same, and scipy finds them sooner."""
    csgraph = optional("scipy.sparse.csgraph")
    return [Peer("scipy", host_ms(
        lambda: csgraph.connected_components(matrix, connection="strong")))]


def search_on_cpu(matrix: Array, source: int) -> list[Peer]:
    csgraph = optional("scipy.sparse.csgraph")
    return [Peer("scipy", host_ms(
        lambda: csgraph.breadth_first_order(matrix, source, return_predecessors=False)))]
