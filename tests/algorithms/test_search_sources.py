"""`nearest`, `avoid`, `skip_missing` and the edges among what was reached, against NetworkX."""

from typing import Any

import networkx as nx
import numpy as np
import pytest

import edge_oracles as oracle
from algorithm_cases import LARGE, Graph, dispatches, noise, serving, spiral
from daemon import Daemon, npy
from graph_files import post_parts
from option_oracles import REACH, neighbour_pairs, pick, seeds


@pytest.mark.parametrize("seed", seeds(36, 150))
def test_random_graphs(skerry: Daemon, seed: int) -> None:
    rng = np.random.default_rng([28, seed])
    whole = oracle.random_network(rng, 20_000 if LARGE else 1500)
    ids = whole.vertices
    min_weight = pick(rng, [None, 0.5]) if whole.weighted else None
    direction = pick(rng, ["out", "in", "both"]) if whole.directed else "both"
    max_depth, absent = pick(rng, [None, None, 0, 2]), "none" if ids[0] == "v0" else -99
    sources = [pick(rng, ids) for _ in range(pick(rng, [1, 3, 30]))]
    avoided = [id for id in ids if id not in sources and rng.random() < 0.1 * (seed % 3)][:100]
    options = {"source": sources + [absent] * (seed % 4), "skip_missing": seed % 4 > 0,
               "avoid": avoided or None, "min_weight": min_weight, "max_depth": max_depth,
               "direction": direction, "algorithm": pick(rng, serving("/bfs", "graph")),
               "fields": "distances,nearest,edges"}
    if seed % 2:
        skerry.request("PUT", "/graphs/searched", whole.body()).ok()
        reply = skerry.bfs(graph="searched", **options).json()
        skerry.request("DELETE", "/graphs/searched").ok()
    else:
        reply = skerry.bfs(whole.body(), **options).json()

    network = whole.reaching(min_weight)
    graph = network.graph()
    graph.remove_nodes_from(avoided)
    followed = (graph if direction == "out" else graph.reverse() if direction == "in"
                else graph.to_undirected())
    found = oracle.nearest_sources(followed, sources, max_depth)
    assert list(zip(reply["distances"], reply["nearest"])) == [
        found.get(id, (-1, None)) for id in ids]
    assert reply["edges"] == network.table(
        [edge for edge in network.edges if edge[0] in found and edge[1] in found])
    assert reply.get("skipped_sources") == (seed % 4 or None)


def pixel_graph(mask: Any, connectivity: int) -> Any:
    pairs = np.column_stack(neighbour_pairs(mask.shape, REACH[connectivity]))
    graph = nx.Graph(pairs[mask.ravel()[pairs].all(axis=1)].tolist())
    graph.add_nodes_from(np.flatnonzero(mask).tolist())
    return graph


def check_pixels(reply: Any, mask: Any, connectivity: int, sources: list[int]) -> None:
    found = oracle.nearest_sources(pixel_graph(mask, connectivity), sources)
    arrays = reply.array()
    assert arrays["nearest"].shape == mask.shape
    assert list(zip(arrays["distances"].flat, arrays["nearest"].flat)) == [
        found.get(pixel, (-1, -1)) for pixel in range(mask.size)]


@pytest.mark.parametrize("as_masks", [False, True])
@pytest.mark.parametrize("shape, connectivity", [((41, 53), 4), ((41, 53), 8), ((1, 90), 4),
                                                 ((9, 11, 13), 6), ((9, 11, 13), 26)])
def test_pixels(skerry: Daemon, shape: tuple[int, ...], connectivity: int, as_masks: bool) -> None:
    mask, avoided = noise(1, shape, 0.85), noise(2, shape, 0.1)
    sources = np.random.default_rng(3).choice(np.flatnonzero(mask & ~avoided), 12)
    parts = {"source": np.column_stack(np.unravel_index(sources, shape)),
             "avoid": np.argwhere(avoided)}
    if as_masks:
        sources.sort()
        chosen = np.isin(np.arange(mask.size), sources).reshape(shape)
        parts = {"source": chosen | avoided, "avoid": avoided}
    reply = post_parts(skerry, "/bfs", {"image": npy(mask), **{
        name: npy(part) for name, part in parts.items()}}, connectivity=connectivity,
        fields="distances,nearest", output="npz")
    check_pixels(reply, mask & ~avoided, connectivity, sources.tolist())


def test_a_winding_corridor(skerry: Daemon) -> None:
    mask = spiral(41).repeat(2, 0).repeat(2, 1)
    reply = skerry.bfs(mask, source=[(1, 0), (0, 1), (40, 40)], fields="distances,nearest",
                       output="npz")
    check_pixels(reply, mask, 4, [82, 1, 40 * 83])


def test_ties_at_the_start_of_a_deep_search_are_all_that_is_swept(skerry: Daemon) -> None:
    """Both sources reach the inner lane at once, and from the first bend on all comes by that."""
    mask = spiral(151).repeat(2, 0).repeat(2, 1)
    reply = skerry.bfs(mask, source=[(1, 0), (0, 1)], fields="nearest", output="npy", profile=True)
    nearest, summary = reply.array(), reply.summary()
    assert (nearest[0, 1:] == 1).all() and (nearest[4:][mask[4:]] == 302).all()
    assert dispatches(summary)["sweep_small_levels"] < summary["depth"] // 2048


def ask_deep(daemon: Daemon, graph: Graph, sources: list[int]) -> tuple[Any, dict[str, int]]:
    reply = daemon.bfs(graph.edges, source=sources, fields="nearest", output="npy", profile=True,
                       **graph.options)
    return reply.array(), dispatches(reply.summary())


def test_a_long_path_takes_few_passes(skerry: Daemon) -> None:
    count = 70_001
    nearest, passes = ask_deep(skerry, Graph(count, np.arange(count - 1)[:, None] + [0, 1]),
                               [count - 1, 0])
    assert np.array_equal(nearest, np.where(np.arange(count) < count // 2, 0, count - 1))
    assert passes["inherit_ranks"] < 60 and passes.get("sweep_small_levels", 0) < 10


def test_a_tie_at_every_level_is_swept_once(skerry: Daemon) -> None:
    """Two lanes, and the first source gets along the second only by ties, one after another."""
    levels = 20_000
    first, second = np.arange(levels), np.arange(levels) + levels
    graph = Graph(2 * levels, np.concatenate([
        np.column_stack(ends) for ends in [(first[:-1], first[1:]), (second[:-1], second[1:]),
                                           (first[:-1], second[1:])]]), directed=True)
    nearest, passes = ask_deep(skerry, graph, [levels, 0])
    assert np.array_equal(nearest, np.repeat([0, levels], levels))
    assert passes["sweep_small_levels"] < levels // 500 and passes["pass_ranks_on"] < 15


def test_edges_are_those_of_the_ego_graph(skerry: Daemon, corpus: Any) -> None:
    path = corpus / "graphs" / "wiki-Vote.txt"
    graph = nx.read_edgelist(path, nodetype=int, create_using=nx.DiGraph)
    reply = skerry.bfs(path.read_bytes(), directed=True, source=3, max_depth=2,
                       fields="edges").json()
    assert sorted(zip(*reply["edges"].values())) == sorted(nx.ego_graph(graph, 3, 2).edges)
    sources = [30, 3, 28, 25]
    reply = skerry.bfs(path.read_bytes(), directed=True, source=sources, fields="nearest").json()
    found = oracle.nearest_sources(graph, sources)
    assert reply["nearest"] == [found.get(id, (-1, None))[1] for id in reply["vertices"]]


SQUARE = {"edges": [["a", "b"], ["b", "c"], ["c", "d"], ["a", "e"], ["e", "f"], ["f", "c"]]}


def test_a_path_goes_round_what_is_avoided(skerry: Daemon) -> None:
    assert skerry.bfs(SQUARE, source="a", target="d", avoid="b").json()["path"] == [*"aefcd"]
    assert skerry.bfs(SQUARE, source="a", target="d", avoid="d").json()["distance"] == -1
    reply = skerry.bfs(SQUARE, source=["a", "nobody", "f"], target="d", avoid=["b", "gone"],
                       separately=True, skip_missing=True, fields="path,visited").json()
    assert (reply["path"], reply["path_offsets"]) == ([*"aefcdfcd"], [0, 5, 5, 8])
    assert reply["searches"] == {"reached": [5, 0, 5], "depth": [4, 0, 2], "distance": [4, -1, 2]}
    assert (reply["skipped_sources"], reply["skipped_avoid"]) == (1, 1)


def test_missing_sources_in_a_part(skerry: Daemon) -> None:
    parts = {"graph": "source,target\n1,2\n2,3\n", "source": "id\n9\n3\nx\n", "avoid": "id\n1\n"}
    assert "skip_missing" in post_parts(skerry, "/bfs", parts).problem(422)
    reply = post_parts(skerry, "/bfs", parts, skip_missing=True).json()
    assert (reply["distances"], reply["skipped_sources"]) == ([-1, 1, 0], 2)


@pytest.mark.parametrize("edges", [[], [[1, 2]]])
@pytest.mark.parametrize("options", [{"fields": "distances,nearest,edges,visited,levels"},
                                     {"separately": True, "fields": "visited"}])
def test_no_source_is_left(skerry: Daemon, edges: list[Any], options: dict[str, Any]) -> None:
    reply = skerry.bfs({"edges": edges}, source=7, skip_missing=True, **options).json()
    assert (reply["visited"], reply["skipped_sources"]) == ([], 1)
