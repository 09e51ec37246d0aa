"""The section that times measurements of intensity."""

import importlib
import statistics
import time
from typing import Any, Callable, Iterator

import numpy as np

import inputs
import workloads
from arrays import library, optional, to_host
from checks import oracle_labels, require
from harness import Bench
from peers import Peer
from report import Row

COLUMNS = ("intensity_mean", "intensity_min", "intensity_max")


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    answer = work()
    return 1000 * (time.perf_counter() - start), answer


def intensities(bench: Bench) -> Iterator[Row]:
    """Statistics with the intensities of a uint16 image, from Python"""
    client = importlib.import_module("client_package").package.Client(bench.url)
    for name in bench.chosen(["cells"]):
        image = inputs.image(name, bench.sizes.side)
        light = workloads.intensity(bench.sizes.side, library())
        sums = to_host(library().bincount(oracle_labels(image, 4).ravel(), light.ravel()))[1:]
        light = to_host(light)
        calls = [_timed(lambda: client.label(image.host, intensity=light))
                 for _ in range(2 + bench.sizes.repeats)][2:]
        require(all(np.array_equal(result.stats["intensity_sum"], sums) for _, result in calls),
                "the sums of intensities are the oracle's")
        found = []
        if bench.cpu_peers and (measure := optional("skimage.measure")):
            ms, table = _timed(lambda: measure.regionprops_table(
                measure.label(image.host, connectivity=1), light,
                ("area", "bbox", "centroid", *COLUMNS)))
            require(all(np.allclose(calls[0][1].stats[column], table[column])
                        for column in COLUMNS), "the intensities are scikit-image's")
            found.append(Peer("scikit-image", ms))
        yield Row(f"{image}, the whole call", statistics.median(ms for ms, _ in calls), found,
                  found[0].ms / 30 if found else None)
        yield Row(f"{image}, compute",
                  statistics.median(result.timing_ms["compute"] for _, result in calls), target=1.0)
