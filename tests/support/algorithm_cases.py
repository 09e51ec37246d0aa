"""What the tests of every algorithm share: the daemon's list of them, inputs, and the oracles."""

import contextlib
import functools
import os

import numpy as np
import pytest
from scipy import ndimage, sparse
from scipy.sparse import csgraph

from daemon import Daemon

LARGE = os.environ.get("SKERRY_TEST_SCALE") == "large"
large_only = pytest.mark.skipif(not LARGE, reason="SKERRY_TEST_SCALE is not `large`")

# These take a round for each step of the longest path, so long paths are beyond them.
STEPWISE = {"propagate", "grandparent", "merge-no-hop"}


@functools.cache
def listing():
    with Daemon() as daemon:
        return {entry["name"]: entry for entry in daemon.get("/algorithms").json()["algorithms"]}


def serving(route, kind):
    return [name for name, entry in listing().items()
            if entry["route"] == route and kind in entry["input"]]


def each(route, kind):
    return pytest.mark.parametrize("algorithm", serving(route, kind))


def structure(connectivity):
    rank, reach = {4: (2, 1), 8: (2, 2), 6: (3, 1), 18: (3, 2), 26: (3, 3)}[connectivity]
    return ndimage.generate_binary_structure(rank, reach)


def assert_same(found, expected, what):
    assert found.dtype == np.int32 and found.shape == expected.shape, what
    if not np.array_equal(found, expected):
        wrong = np.argwhere(found != expected)
        first = tuple(wrong[0])
        pytest.fail(f"{what}: {len(wrong)} differ; {found[first]} for {expected[first]} at {first}")


def check_mask(daemon, algorithm, mask, connectivity=4, repeats=1, **options):
    """Compares with scipy, and returns the last reply's summary."""
    expected, count = ndimage.label(mask, structure(connectivity))
    for _ in range(repeats):
        reply = daemon.label(mask, algorithm=algorithm, connectivity=connectivity, output="npy",
                             input="image", **options)
        assert_same(reply.array(), expected, f"{mask.shape} at connectivity {connectivity}")
        assert reply.summary()["count"] == count
    return reply.summary()


def spiral(side):
    y, x = np.ogrid[:side, :side]
    ring = np.minimum(np.minimum(y, x), np.minimum(side - 1 - y, side - 1 - x))
    return (ring % 2 == 0) ^ ((x == ring) & (y == ring + 1))


def noise(seed, shape, density):
    return np.random.default_rng(seed).random(shape) < density


class Graph:
    def __init__(self, count, edges, directed=False):
        self.count, self.directed = int(count), directed
        self.edges = np.ascontiguousarray(edges, np.uint32).reshape(-1, 2)
        self.options = {"input": "graph", "num_vertices": self.count, "directed": directed}

    def __str__(self):
        return f"{self.count} vertices, {len(self.edges)} edges, directed={self.directed}"

    @functools.cached_property
    def matrix(self):
        ends = self.edges.astype(np.int32)
        return sparse.csr_matrix((np.ones(len(ends)), (ends[:, 0], ends[:, 1])), (self.count,) * 2)

    def components(self):
        return csgraph.connected_components(self.matrix, directed=False)[1]

    def distances(self, sources):
        found = csgraph.dijkstra(self.matrix, self.directed, np.unique(sources), unweighted=True,
                                 min_only=True)
        return np.where(np.isinf(found), -1, found).astype(np.int32)

    def shuffled(self, seed):
        """With other ids and another order of edges, and the new id of each old one."""
        rng = np.random.default_rng(seed)
        ids = rng.permutation(self.count)
        return Graph(self.count, ids[self.edges][rng.permutation(len(self.edges))],
                     self.directed), ids

    def asked(self, resident):
        """The body and options of a query."""
        return (None, {"graph": resident}) if resident else (self.edges, self.options)


def path(first, length):
    """The edges through `length` vertices from `first`."""
    ids = np.arange(first, first + length)
    return np.column_stack([ids[:-1], ids[1:]])


def star(hub, leaves):
    return np.column_stack([np.full(len(leaves), hub), leaves])


def random_graph(seed, count, edge_count, directed=False, skew=1):
    """A `skew` above 1 gathers the edges on a few hubs."""
    ends = (np.random.default_rng(seed).random((edge_count, 2)) ** skew * count).astype(np.uint32)
    return Graph(count, ends, directed).shuffled(seed)[0]


def lattice(seed, side, share):
    ids = np.arange(side * side).reshape(side, side)
    edges = np.concatenate([np.column_stack([ids[:, :-1].ravel(), ids[:, 1:].ravel()]),
                            np.column_stack([ids[:-1].ravel(), ids[1:].ravel()])])
    return Graph(side * side, edges[noise(seed, len(edges), share)])


def stretches(seed, directed, length, width):
    """Paths, hubs and dense cores in a row, so that the frontier swells and shrinks repeatedly."""
    rng, parts, last = np.random.default_rng(seed), [], 0
    for kind in rng.permutation(["path", "hub", "core"] * 3):
        size = int(rng.integers(1, length) if kind == "path" else rng.integers(2, width))
        added = np.arange(last + 1, last + 1 + size)
        if kind == "path":
            parts.append(path(last, size + 1))
        elif kind == "hub":
            parts += [star(last, added), star(added[-1] + 1, added[::2])[:, ::-1]]
        else:
            parts += [star(last, added[:3]), rng.choice(added, (12 * size, 2)),
                      star(added[-1] + 1, added[-3:])[:, ::-1]]
        last = added[-1] + (kind != "path")
    graph, ids = Graph(last + 50, np.concatenate(parts), directed).shuffled(seed)
    return graph, ids[0]


def check_components(daemon, algorithm, graph, resident=None, repeats=1, **options):
    expected = graph.components()
    body, described = graph.asked(resident)
    for _ in range(repeats):
        reply = daemon.label(body, algorithm=algorithm, output="npy", **described, **options)
        assert_same(reply.array(), expected, graph)
        assert reply.summary()["count"] == expected.max() + 1
    return reply.summary()


def check_search(daemon, algorithm, graph, sources, resident=None, repeats=1, **options):
    expected = graph.distances(sources)
    if "max_depth" in options:
        expected[expected > options["max_depth"]] = -1
    if "target" in options and expected[options["target"]] >= 0:
        expected[expected > expected[options["target"]]] = -1
    body, described = graph.asked(resident)
    for _ in range(repeats):
        reply = daemon.bfs(body, algorithm=algorithm, source=[int(one) for one in sources],
                           fields="distances", output="npy", **described, **options)
        assert_same(reply.array(), expected, f"{graph}, from {sources[:5]}, {options}")
        summary = reply.summary()
        assert (summary["reached"], summary["depth"]) == ((expected >= 0).sum(), expected.max())
        if "target" in options:
            assert summary["distance"] == expected[options["target"]]
    return summary


@contextlib.contextmanager
def kept(daemon, graph, name="under-test"):
    daemon.request("PUT", f"/graphs/{name}", graph.edges, **graph.options).ok()
    try:
        yield name
    finally:
        daemon.request("DELETE", f"/graphs/{name}").ok()


def dispatches(summary):
    return {kernel["name"]: kernel["dispatches"] for kernel in summary["kernels"]}
