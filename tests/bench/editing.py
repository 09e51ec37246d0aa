"""The section that times writes to a resident graph, and reading it back."""

import statistics
from collections import defaultdict
from typing import Any, Iterator

import numpy as np

from checks import require
from harness import Bench
from report import Row, figure
from wire import Connection, Reply, Request, npy_body
from workloads import Array

PATH = "/graphs/bench-edits"


def _write(path: str, edges: Array, method: str = "POST") -> Request:
    return Request(PATH + path, {"input": "graph"}, npy_body(edges), method)


def _sorted_keys(sources: Array, targets: Array) -> Array:
    return np.sort(sources.astype(np.int64) << 32 | targets)


def edits(bench: Bench) -> Iterator[Row]:
    """Changing a resident graph: whole requests"""
    count, rng = bench.sizes.text_edges, np.random.default_rng(0)
    edges = 2 * rng.integers(count // 4, size=(count, 2), dtype=np.int32)
    added = edges[:count // 100] + 1  # on odd ids, so that none is there already
    erased = int(edges[0, 0])
    left = edges[(edges != erased).all(axis=1)]
    erase = Request(PATH + "/remove", body=[memoryview(b'{"vertices": [%d]}' % erased)])
    steps = [(f"PUT {count:,} edges", _write("", edges, "PUT"), count),
             (f"Append {len(added):,}", _write("/edges", added), count + len(added)),
             ("Remove those", _write("/remove", added), count),
             ("Remove one vertex", erase, len(left))]
    export = Request(PATH + "/edges", {"output": "npz"}, method="GET")
    buffer = memoryview(bytearray(20 * count + 4096))
    replies: dict[str, list[Reply]] = defaultdict(list)
    with Connection(bench.url) as connection:
        for _ in range(bench.sizes.repeats + 1):
            for work, request, expected in steps:
                replies[work].append(connection.send(request))
                require(replies[work][-1].json()["num_edges"] == expected, "the edges add up")
            replies["Read it back as npz"].append(reply := connection.send(export, buffer))
        arrays: Any = reply.arrays()
        require(np.array_equal(_sorted_keys(arrays["edges_source"], arrays["edges_target"]),
                               _sorted_keys(*left.T)), "the right edges are left")
        connection.send(Request(PATH, method="DELETE"))
    for work, (_, *warm) in replies.items():
        compute = statistics.median(one.stages()["compute"] for one in warm)
        yield Row(work, statistics.median(one.ms for one in warm),
                  more={"compute": figure(compute)})
