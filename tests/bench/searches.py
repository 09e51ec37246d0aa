"""The sections that time searches through pixels, short searches, and many at once."""

import importlib
import json
from typing import Iterator

import numpy as np

import inputs
import peers
from checks import Check, require
from harness import Bench
from peers import Peer
from report import Row
from wire import Reply, Request, npy_body
from workloads import Array

PAIRS, CHECKED_PAIRS = 1024, 4


def _pixel_matrix(mask: Array) -> Array:
    index = np.arange(mask.size, dtype=np.int32).reshape(mask.shape)
    right, down = index[:, :-1][mask[:, :-1] & mask[:, 1:]], index[:-1][mask[:-1] & mask[1:]]
    ends = np.concatenate([right, down]), np.concatenate([right + 1, down + mask.shape[1]])
    matrix = importlib.import_module("scipy.sparse").csr_matrix(
        (np.ones(len(ends[0])), ends), (mask.size,) * 2)
    return matrix + matrix.T


def _pixel_distances(mask: Array) -> Check:
    """From the corner, each pixel is one further than its nearest neighbour."""
    def check(reply: Reply) -> None:
        far = np.uint32(2**32 - 1)
        found = np.pad(reply.array().view(np.uint32), 1, constant_values=far)
        nearest = np.minimum(np.minimum(found[:-2, 1:-1], found[2:, 1:-1]),
                             np.minimum(found[1:-1, :-2], found[1:-1, 2:]))
        expected = np.where(mask & (nearest != far), nearest + np.uint32(1), far)
        expected[0, 0] = 0
        require(np.array_equal(found[1:-1, 1:-1], expected), "each pixel has its distance")
    return check


def pixels(bench: Bench) -> Iterator[Row]:
    """Searching an image from its corner: compute"""
    side = bench.sizes.side
    cases = [("spiral", side // 4, width, 20) for width in (1, 2, 3, 4, 8)]
    for name, length, width, target in [*cases, ("dense", side, 1, 15)]:
        if not bench.chosen([name]):
            continue
        mask = inputs.image(name, length // width).host.repeat(width, 0).repeat(width, 1) > 0
        mask[0] = True
        timing = bench.measure(Request("/bfs", {"source": "0,0", "output": "npy"}, npy_body(mask)),
                               _pixel_distances(mask))
        with_scipy = bench.cpu_peers and name != "dense"  # whose matrix takes gigabytes
        yield Row(f"{len(mask)}² {name}" + f", {width} wide" * (name == "spiral"), timing.compute,
                  peers.search_on_cpu(_pixel_matrix(mask), 0) if with_scipy else [], target,
                  more={"Iterations": str(timing.iterations)}, kernels=timing.kernels)


def separately(bench: Bench) -> Iterator[Row]:
    """Separate searches of an open image: compute"""
    side, count = min(158, bench.sizes.side // 8), bench.sizes.side // 8
    sources = np.random.default_rng(0).integers(side, size=(count, 2))
    depths = np.maximum(sources, side - 1 - sources).sum(axis=1)
    mask = np.ones((side, side), bool)
    body = json.dumps({"image": mask.astype(int).tolist(), "source": sources.tolist()}).encode()
    timing = bench.measure(
        Request("/bfs", {"separately": "true", "output": "npz"}, [memoryview(body)]),
        lambda reply: require(np.array_equal(reply.arrays()["searches_depth"], depths),
                              "each search ends in the furthest corner"))
    one = bench.measure(Request("/bfs", {"source": "0,0", "output": "npy"}, npy_body(mask)),
                        _pixel_distances(mask))
    yield Row(f"{count:,} sources on {side}²", timing.compute,
              [Peer("one search, times as many", count * one.compute)], count * one.compute,
              kernels=timing.kernels)


def _distances_from(bench: Bench, resident: dict[str, str], source: int) -> Array:
    """By the single search, which the benchmark's other sections prove."""
    return bench.send(Request("/bfs", {**resident, "source": source})).array()


def _nearby(bench: Bench) -> Row:
    graph = inputs.graph("road", bench.sizes.scale)
    with bench.resident(graph) as resident:
        distances = _distances_from(bench, resident, graph.start)
        near = np.flatnonzero((distances >= 0) & (distances <= 3))
        expected = near[np.argsort(distances[near], kind="stable")]
        request = Request("/bfs", resident).using(source=graph.start, max_depth=3,
                                                  fields="visited", output="npz")
        timing = bench.measure(request, lambda reply: require(
            np.array_equal(reply.arrays()["visited"], expected), "all within 3 hops are listed"))
    return Row(f"What lies within 3 hops in {graph}", timing.whole, target=1.5,
               kernels=timing.kernels)


def _pairs(bench: Bench) -> Row:
    graph = inputs.graph("kron", bench.sizes.scale)
    with_edges = np.flatnonzero(np.bincount(graph.host[:, 0]))
    sources, targets = np.random.default_rng(0).choice(with_edges, (2, PAIRS)).tolist()
    body = json.dumps({"source": sources, "target": targets}).encode()
    with bench.resident(graph) as resident:
        expected = [_distances_from(bench, resident, sources[i])[targets[i]]
                    for i in range(CHECKED_PAIRS)]
        request = Request("/bfs", resident, [memoryview(body)]).using(separately="true",
                                                                      output="npz")
        timing = bench.measure(request, lambda reply: require(
            reply.arrays()["searches_distance"][:CHECKED_PAIRS].tolist() == expected,
            "the first pairs have the distances of single searches"))
    return Row(f"The distances of {PAIRS:,} pairs in {graph}", timing.whole, target=50,
               kernels=timing.kernels)


def questions(bench: Bench) -> Iterator[Row]:
    """Questions to a resident graph: whole requests"""
    if bench.chosen(["road"]):
        yield _nearby(bench)
    if bench.chosen(["kron"]):
        yield _pairs(bench)
