"""The section that times answers about edges and nearest sources, by the daemon's `compute`."""

from typing import Iterator

import numpy as np

import inputs
from arrays import library, to_host
from checks import Check, require
from harness import Bench
from inputs import Graph
from report import Row
from wire import Reply, Request
from workloads import Array

SOURCES = 100


def _chain_of_cycles(scale: int) -> Graph:
    """Squares in a row, each joined to the next by a bridge."""
    xp, count = library(), 1 << scale
    steps, corners = xp.arange(count - 1, dtype=xp.uint32), xp.arange(0, count, 4, dtype=xp.uint32)
    return Graph("cycles", f"scale {scale}", count, xp.concatenate([steps, corners]),
                 xp.concatenate([steps + 1, corners + 3]))


def _degrees_are_right(graph: Graph) -> Check:
    xp = library()
    degrees = to_host(sum(xp.bincount(ends, minlength=graph.vertex_count)
                          for ends in (graph.sources, graph.targets)))

    def check(reply: Reply) -> None:
        found = reply.arrays()
        require(np.array_equal(found["degrees"], degrees), "the degrees are NumPy's")
        ends = np.bincount(found["labels"], degrees)
        require(np.array_equal(found["edges"], ends / 2), "a component has an edge for two ends")
    return check


def _bridges_split(bench: Bench, graph: Graph) -> Check:
    """It takes the counts of components from the daemon, which other sections prove."""
    xp = library()
    proved: list[Array] = []

    def check(reply: Reply) -> None:
        found = reply.arrays()
        bridges = (found["bridges_source"] << 32) + found["bridges_target"]
        if not proved:
            is_kept = ~xp.isin((graph.sources.astype(xp.int64) << 32) + graph.targets,
                               xp.asarray(bridges))
            rest = Graph("", "", graph.vertex_count, graph.sources[is_kept], graph.targets[is_kept])
            sizes = np.bincount(bench.send(rest.request()).array())
            require(len(sizes) == reply.summary()["count"] + len(bridges),
                    "each bridge splits a component")
            degrees = np.bincount(rest.host.ravel())
            require((degrees != 1).all() and (graph.name != "cycles" or (sizes == 4).all()),
                    "no plain bridge is left")
            proved.append(bridges)
        require(np.array_equal(bridges, proved[0]), "the reply repeats the first")
    return check


def _nearest_is_least(graph: Graph) -> Check:
    """For sources in ascending order: each vertex has the least among its predecessors."""
    xp = library()

    def check(reply: Reply) -> None:
        found = reply.arrays()
        distances, nearest = xp.asarray(found["distances"]), xp.asarray(found["nearest"])
        explained = (distances < 0) | (nearest == xp.arange(len(nearest)))
        for tails, heads in ((graph.sources, graph.targets), (graph.targets, graph.sources)):
            leads_on = (distances[tails] >= 0) & (distances[heads] == distances[tails] + 1)
            require(not (leads_on & (nearest[tails] < nearest[heads])).any(), "the first wins ties")
            explained[heads[leads_on & (nearest[tails] == nearest[heads])]] = True
        require(explained.all(), "each vertex has the source of a predecessor")
    return check


def _rows(bench: Bench, graph: Graph) -> Iterator[Row]:
    sources = np.linspace(0, graph.vertex_count - 1, SOURCES).astype(int)
    with bench.resident(graph) as resident:
        options = {**resident, "output": "npz"}
        search = f'{{"source": {sources.tolist()}}}'.encode()
        for work, request, check in [
            ("Labels, degrees and measure=edges", Request("/label", options).using(
                fields="labels,stats,degrees", measure="edges"), _degrees_are_right(graph)),
            ("Bridges", Request("/label", options).using(fields="bridges"),
             _bridges_split(bench, graph)),
            (f"Distances and the nearest of {SOURCES} sources", Request(
                "/bfs", options, [memoryview(search)]).using(fields="distances,nearest"),
             _nearest_is_least(graph)),
        ]:
            timing = bench.measure(request, check)
            yield Row(f"{work} in {graph}", timing.compute, kernels=timing.kernels)


def edges(bench: Bench) -> Iterator[Row]:
    """Edges and nearest sources in a resident graph: compute"""
    scale = bench.sizes.scale
    for name in bench.chosen(["kron", "road"]):
        yield from _rows(bench, inputs.graph(name, scale))
    if not bench.workloads:
        yield from _rows(bench, _chain_of_cycles(scale))
