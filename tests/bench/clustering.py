"""The sections that time strong components and several thresholds, by the daemon's `compute`."""

import importlib
import struct
from typing import Iterator

import numpy as np

import peers
import workloads
from arrays import library
from checks import Check, require
from harness import Bench
from inputs import Graph
from report import Row
from wire import Body, Reply, Request
from workloads import Array


def _scipy_labels(count: int, sources: Array, targets: Array, connection: str) -> Array:
    """Numbered by first vertex, as scipy numbers only its weak components."""
    matrix = importlib.import_module("scipy.sparse").csr_matrix(
        (np.ones(len(sources), bool), (sources, targets)), (count, count))
    csgraph = importlib.import_module("scipy.sparse.csgraph")
    labels = csgraph.connected_components(matrix, connection=connection)[1]
    return np.argsort(np.argsort(np.unique(labels, return_index=True)[1]))[labels]


def _labels_are(expected: Array) -> Check:
    def check(reply: Reply) -> None:
        require(np.array_equal(reply.arrays()["labels"], expected), "the labels are scipy's")
    return check


def _columns(table: dict[str, Array]) -> Body:
    """The columns format, for 8-byte numbers under names of up to eight letters."""
    parts = [struct.pack("<8sII", b"\x93COLUMNS", 1, len(table))]
    for name, values in table.items():
        parts.append(struct.pack("<cBBBHHQ8s", values.dtype.kind.encode(), 8, 0, 1, 0, len(name),
                                 len(values), name.encode()))
    for position, values in enumerate(table.values()):
        parts += [struct.pack("<IHHQ", position, 0, 0, len(values)), values.tobytes()]
    return [memoryview(part) for part in parts]


def strong(bench: Bench) -> Iterator[Row]:
    """Strong components of a resident graph: compute"""
    targets = {"kron": 4, "urand": 4, "road": 50}
    for name in bench.chosen(targets):
        scale = bench.sizes.scale
        graph = Graph(name, f"scale {scale}", *workloads.directed_graph(name, scale, library()))
        expected = _scipy_labels(graph.vertex_count, graph.host[:, 0], graph.host[:, 1], "strong")
        bench.send(graph.request("/graphs/bench-strong", "PUT").using(directed="true"))
        options = {"graph": "bench-strong", "connection": "strong", "output": "npz"}
        timing = bench.measure(Request("/label", options), _labels_are(expected))
        bench.send(Request("/graphs/bench-strong", method="DELETE"))
        yield Row(f"Strong components of {graph}", timing.compute,
                  peers.recorded("strong", graph.size, name), targets[name],
                  more={"Passes": str(timing.iterations)}, kernels=timing.kernels)


def thresholds(bench: Bench) -> Iterator[Row]:
    """Thresholds on resident scored pairs: compute"""
    left, right, scores = workloads.scored_pairs(bench.sizes.text_edges)
    ids, positions = np.unique(np.concatenate([left, right]), return_inverse=True)
    sources, targets = positions.reshape(2, -1)
    table = _columns({"source": left, "target": right, "weight": scores})
    bench.send(Request("/graphs/bench-pairs", body=table, method="PUT"))

    def measure(work: str, values: list[float]) -> Row:
        expected = [_scipy_labels(len(ids), sources[scores >= least], targets[scores >= least],
                                  "weak") for least in values]
        options = {"graph": "bench-pairs", "min_weight": ",".join(map(str, values)),
                   "output": "npz"}
        timing = bench.measure(Request("/label", options), _labels_are(np.squeeze(expected)))
        return Row(f"{work} of {len(scores):,} pairs", timing.compute, kernels=timing.kernels)

    one = measure("One threshold", [0.5])
    yield one
    ten = measure("Ten thresholds", [(2 * step + 1) / 20 for step in range(10)])
    ten.target = 3 * one.ms if one.ms else None
    yield ten
    bench.send(Request("/graphs/bench-pairs", method="DELETE"))
