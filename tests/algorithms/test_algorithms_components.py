"""Every algorithm for a graph's components gives scipy's array."""

import numpy as np
import pytest

from algorithm_cases import (LARGE, Graph, assert_same, check_components, dispatches, each, kept,
                             large_only, lattice, listing, path, random_graph, star)

every = each("/label", "graph")


@every
def test_random_graphs(skerry, algorithm):
    rng = np.random.default_rng(1)
    for seed in range(300 if LARGE else 30):
        count = int(2 ** rng.uniform(0, 14))
        edge_count = int(count * rng.choice([0.1, 0.5, 0.7, 1, 3, 10]))
        check_components(skerry, algorithm,
                         random_graph(seed, count, edge_count, seed % 3 == 0, rng.choice([1, 4])))


@every
def test_counts_either_side_of_a_workgroup(skerry, algorithm):
    for size in (32, 256, 512, 1024, 8192):
        for count in (size - 1, size, size + 1):
            check_components(skerry, algorithm, random_graph(count, count, count))
            check_components(skerry, algorithm, Graph(count, [[count - 1, 0]]))


@every
def test_more_vertices_than_edges(skerry, algorithm):
    found = skerry.label({"edges": [[1, 3]], "num_vertices": 5}, algorithm=algorithm).json()
    assert found["labels"] == [0, 1, 2, 1, 3]
    check_components(skerry, algorithm, random_graph(2, 100_000, 40))
    check_components(skerry, algorithm, Graph(700, []))
    check_components(skerry, algorithm, Graph(3, [[1, 1], [2, 0], [0, 2], [2, 0]]))


@every
@pytest.mark.parametrize("hub", [0, 200_000])
def test_star_larger_than_a_drivers_loops(skerry, algorithm, hub):
    check_components(skerry, algorithm, Graph(200_001, star(hub, np.arange(200_001))))


@every
@pytest.mark.parametrize("order", ["ascending", "descending", "shuffled edges", "shuffled ids"])
def test_path_longer_than_a_drivers_loops(skerry, algorithm, order):
    edges = path(0, 200_000)
    graph = {"ascending": lambda: Graph(200_000, edges),
             "descending": lambda: Graph(200_000, edges[::-1, ::-1]),
             "shuffled edges": lambda: Graph(200_000, np.random.default_rng(3).permutation(edges)),
             "shuffled ids": lambda: Graph(200_000, edges).shuffled(3)[0]}[order]()
    assert check_components(skerry, algorithm, graph)["count"] == 1


@every
def test_more_workgroups_than_fit_on_one_axis(skerry, algorithm):
    """Only the first and last few of the 17 million edges join anything."""
    few = random_graph(4, 1000, 600)
    edges = np.zeros((17_000_000, 2), np.uint32)
    edges[:300], edges[-300:] = few.edges[:300], few.edges[300:]
    found = skerry.label(edges, algorithm=algorithm, output="npy", **few.options).array()
    assert_same(found, few.components(), "17 million edges")


@every
@pytest.mark.parametrize("degree", [1, 4, 7, 33])
def test_no_stretch_of_edges_is_passed_over(skerry, algorithm, degree):
    """Among repeats of one edge, every hundredth and the last each join a vertex of their own."""
    for edge_count in (65_537, 131_072, 300_001):
        edges = np.tile([0, 1], (edge_count, 1))
        needed = np.append(np.arange(0, edge_count - 1, 100), edge_count - 1)
        edges[needed, 1] = 2 + np.arange(len(needed))
        check_components(skerry, algorithm, Graph(edge_count // degree, edges))


@large_only
def test_a_giant_component_that_is_looked_up_in_two_parts(skerry):
    check_components(skerry, "union-find", random_graph(12, 3_000_001, 13_000_000, skew=4))


@every
def test_resident_graphs(skerry, algorithm):
    hub_last = Graph(70_001, star(70_000, np.arange(70_000)), directed=True)
    for graph in (random_graph(5, 5000, 2500), random_graph(6, 5000, 30_000, skew=4), hub_last,
                  random_graph(7, 5000, 9000, directed=True, skew=3), lattice(8, 70, 0.55),
                  Graph(9, [])):
        with kept(skerry, graph) as name:
            check_components(skerry, algorithm, graph, name, repeats=2)


@every
def test_an_end_out_of_range_is_refused(skerry, algorithm):
    graph = random_graph(9, 100, 5000)
    graph.edges[4321, 1] = 4_000_000_000
    assert "4000000000" in skerry.label(graph.edges, algorithm=algorithm,
                                        **graph.options).problem(422)
    check_components(skerry, algorithm, random_graph(9, 100, 70))


@every
def test_profile_names_the_listed_kernels(skerry, algorithm):
    summary = check_components(skerry, algorithm, random_graph(10, 3000, 3000), profile=True)
    ran, listed = set(dispatches(summary)), set(listing()[algorithm]["kernels"])
    assert summary["algorithm"] == algorithm
    assert ran & listed if listing()[algorithm]["default"] else ran >= listed


def test_soman_alternates_in_every_round(skerry):
    graph = Graph(20_000, path(0, 20_000)).shuffled(11)[0]
    summary = check_components(skerry, "soman", graph, profile=True)
    ran, rounds = dispatches(summary), summary["iterations"]
    assert rounds > 4
    assert (ran["select_winner"], ran["select_winner2"]) == ((rounds + 1) // 2, rounds // 2)
    assert set(ran) >= {"update_an", "update_mark", "select_winner_init", "p_jump", "update_mask",
                        "p_jump_masked", "p_jump_unmasked"}
