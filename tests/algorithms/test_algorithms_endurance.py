"""Slow algorithms stop at the deadline, and no algorithm's answer depends on a race."""

import numpy as np
import pytest

from algorithm_cases import (STEPWISE, Graph, check_components, check_mask, check_search, each,
                             kept, large_only, lattice, listing, noise, path, random_graph, spiral,
                             stretches)
from daemon import Daemon

REPEATS = 500


@pytest.fixture(scope="module")
def impatient():
    with Daemon("--timeout", 1) as daemon:
        yield daemon


def check_recovery(daemon):
    found = daemon.label({"image": [[1, 0, 1]]}).json()
    assert found["labels"] == [[1, 0, 2]]


def test_propagating_along_a_spiral_times_out(impatient):
    reply = impatient.label(spiral(2048), algorithm="propagate", fields="none")
    assert "--timeout" in reply.problem(504)
    check_recovery(impatient)


@pytest.mark.parametrize("algorithm", ["scan", "queue"])
def test_searching_a_long_path_times_out(impatient, algorithm):
    graph = Graph(2_000_000, path(0, 2_000_000), directed=True)
    reply = impatient.bfs(graph.edges, algorithm=algorithm, source=0, fields="none",
                          **graph.options)
    assert "--timeout" in reply.problem(504)
    check_recovery(impatient)


@large_only
@each("/label", "image")
def test_images_never_differ(skerry, algorithm):
    """Noise near the percolation threshold has the most unions that compete."""
    shape = (97, 99) if algorithm in STEPWISE else (257, 259)
    check_mask(skerry, algorithm, noise(1, shape, 0.6), repeats=REPEATS)
    if listing()[algorithm]["default"]:
        check_mask(skerry, algorithm, noise(2, (515, 1100), 0.41), 8, repeats=REPEATS)
        check_mask(skerry, algorithm, noise(3, (40, 50, 70), 0.32), 6, repeats=REPEATS)
        check_mask(skerry, algorithm, noise(4, (40, 50, 70), 0.1), 26, repeats=REPEATS)


@large_only
@each("/label", "graph")
def test_components_never_differ(skerry, algorithm):
    check_components(skerry, algorithm, lattice(5, 200, 0.52).shuffled(5)[0], repeats=REPEATS)
    graph = random_graph(6, 40_000, 60_000, skew=3)
    with kept(skerry, graph) as name:
        check_components(skerry, algorithm, graph, name, repeats=REPEATS)


@large_only
@each("/bfs", "graph")
def test_distances_never_differ(skerry, algorithm):
    hubs = random_graph(7, 60_000, 500_000, skew=4)
    for graph, start in ((hubs, np.argmax(np.bincount(hubs.edges[:, 0]) == 2)),
                         stretches(8, False, 6, 8000)):
        with kept(skerry, graph) as name:
            check_search(skerry, algorithm, graph, [start], name, repeats=REPEATS)
