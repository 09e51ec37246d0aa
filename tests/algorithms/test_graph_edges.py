"""Degrees, bridges, contacts and the edges within components, against NetworkX."""

import io
from typing import Any

import networkx as nx
import numpy as np
import pytest
import scipy.io
from scipy import sparse

import edge_oracles as oracle
from algorithm_cases import LARGE, Graph, dispatches, kept
from daemon import Daemon
from option_oracles import pick, seeds


def ask(daemon: Daemon, network: oracle.Network, resident: bool, **options: Any) -> Any:
    if not resident:
        return daemon.label(network.body(), **options).json()
    daemon.request("PUT", "/graphs/edges", network.body()).ok()
    reply = daemon.label(graph="edges", **options)
    daemon.request("DELETE", "/graphs/edges").ok()
    return reply.json()


def stacked(tables: list[oracle.Table], thresholds: list[float]) -> oracle.Table:
    rows = [len(next(iter(table.values()))) for table in tables]
    return {"min_weight": np.repeat(thresholds, rows).tolist(),
            **{name: sum((table[name] for table in tables), []) for name in tables[0]}}


@pytest.mark.parametrize("seed", seeds(36, 150))
def test_random_graphs(skerry: Daemon, seed: int) -> None:
    rng = np.random.default_rng([27, seed])
    network = oracle.random_network(rng, 1500 if LARGE else 400)
    thresholds = pick(rng, [[None], [0.5], [0.9, -2.0, 0.5]]) if network.weighted else [None]
    strong, min_size = network.directed and rng.random() < 0.5, pick(rng, [0, 0, 2, 4])
    fields = ["labels", "stats", "degrees", "contacts"] + ["bridges"] * (not strong)
    if rng.random() < 0.3:
        fields = [pick(rng, fields[1:])]
    reply = ask(skerry, network, seed % 2 == 1, fields=tuple(fields), min_size=min_size or None,
                measure="edges" if "stats" in fields else None,
                connection="strong" if strong else "weak",
                min_weight=tuple(thresholds) if thresholds != [None] else None)
    expected = [oracle.answers(network, threshold, strong, min_size) for threshold in thresholds]
    for name in fields:
        each = [answers[name] for answers in expected]
        if len(each) == 1:
            assert reply[name] == each[0], name
        elif name in ("labels", "degrees"):
            assert reply[name] == each, name
        else:
            reply[name].pop("label", None)
            assert reply[name] == stacked(each, thresholds), name


def test_contacts_of_strong_components_are_the_condensation(skerry: Daemon) -> None:
    graph = nx.gnm_random_graph(300, 420, seed=1, directed=True)
    reply = skerry.label({"edges": list(graph.edges)}, num_vertices=300, directed=True,
                         connection="strong", fields="labels,contacts").json()
    condensed = nx.condensation(graph)
    label = {node: reply["labels"][min(members)] for node, members in condensed.nodes("members")}
    assert list(zip(reply["contacts"]["a"], reply["contacts"]["b"])) == sorted(
        (label[a], label[b]) for a, b in condensed.edges)


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("shape", ["path", "ring", "cycles"])
def test_deep_graphs_take_few_passes(skerry: Daemon, shape: str, shuffled: bool) -> None:
    count = 3_000_000 if LARGE else 72_000  # past the steps that lavapipe allows a loop
    steps = np.arange(count - 1)[:, None] + [0, 1]
    closing = {"path": steps[:0], "ring": [[0, count - 1]],
               "cycles": np.arange(0, count, 4)[:, None] + [0, 3]}[shape]
    bridges = {"path": steps, "ring": steps[:0], "cycles": steps[3::4]}[shape]
    ids = np.random.default_rng(0).permutation(count) if shuffled else np.arange(count)
    graph = Graph(count, ids[np.concatenate([steps, closing])])
    reply = skerry.label(graph.edges, fields="bridges", output="npz", profile=True, **graph.options)
    found = reply.array()
    assert np.array_equal(np.column_stack([found["bridges_source"], found["bridges_target"]]),
                          ids[bridges])
    assert sum(dispatches(reply.summary()).values()) < 70


def test_a_repeated_edge_is_no_bridge(skerry: Daemon) -> None:
    reply = skerry.label({"edges": [[1, 2], [2, 1], [2, 3], [3, 3], [3, 4], [3, 4]]},
                         fields="bridges,degrees").json()
    assert (reply["bridges"], reply["degrees"]) == ({"source": [2], "target": [3]}, [2, 3, 5, 2])


def test_graphs_without_edges_or_vertices(skerry: Daemon) -> None:
    for count in (0, 3):
        reply = skerry.label({"edges": [], "vertices": [*range(count)]}, measure="edges",
                             fields="stats,degrees,bridges,contacts").json()
        assert reply["degrees"] == reply["stats"]["edges"] == [0] * count
        assert reply["bridges"]["source"] == reply["contacts"]["a"] == []


def test_an_end_out_of_range_is_reported(skerry: Daemon) -> None:
    graph = Graph(3, [[0, 1], [1, 2], [2, 4_000_000]])
    assert "Edge 2 " in skerry.label(graph.edges, fields="stats,degrees,bridges,contacts",
                                     measure="edges", **graph.options).problem(422)


def test_a_hub_in_a_resident_graph(skerry: Daemon) -> None:
    leaves = np.arange(1, 70_001)
    graph = Graph(70_001, np.r_[np.column_stack([leaves, 0 * leaves]), [[1, 2]]])
    with kept(skerry, graph) as name:
        found = skerry.label(graph=name, fields="stats,degrees,bridges", measure="edges",
                             output="npz").array()
    assert np.array_equal(found["bridges_source"], leaves[2:])
    assert (found["degrees"][0], found["edges"].tolist()) == (70_000, [70_001])


def check_simple_graph(reply: Any, graph: Any) -> None:
    vertices = reply.get("vertices", range(len(graph)))
    assert dict(zip(vertices, reply["degrees"])) == dict(graph.degree)
    parts = sorted(nx.connected_components(graph), key=min)
    assert reply["stats"]["edges"] == [graph.subgraph(part).number_of_edges() for part in parts]
    found = zip(reply["bridges"]["source"], reply["bridges"]["target"])
    assert sorted(map(sorted, found)) == sorted(map(sorted, nx.bridges(graph)))


ABOUT_EDGES = {"fields": "stats,degrees,bridges", "measure": "edges"}


def test_a_matrix_stores_each_undirected_edge_twice(skerry: Daemon) -> None:
    graph = nx.gnm_random_graph(60, 70, seed=2)
    saved = io.BytesIO()
    sparse.save_npz(saved, sparse.csr_matrix(nx.to_numpy_array(graph)))
    for body in (saved.getvalue(), {"adjacency": [list(graph[vertex]) for vertex in graph]}):
        check_simple_graph(skerry.label(body, directed=False, **ABOUT_EDGES).json(), graph)
    metis = "60 70\n" + "".join(" ".join(str(v + 1) for v in graph[u]) + "\n" for u in graph)
    skerry.request("PUT", "/graphs/metis", metis, format="metis").ok()
    reply = skerry.label(graph="metis", **ABOUT_EDGES).json()
    skerry.request("DELETE", "/graphs/metis").ok()
    check_simple_graph(reply, nx.relabel_nodes(graph, lambda vertex: vertex + 1))


@pytest.mark.parametrize("name", ["netscience.mtx", "bcspwr10.mtx", "hep-th.graph"])
def test_real_matrices(skerry: Daemon, corpus: Any, name: str) -> None:
    path = corpus / "graphs" / name
    if name.endswith(".mtx"):
        graph = nx.relabel_nodes(nx.Graph(scipy.io.mmread(path)), lambda vertex: vertex + 1)
    else:
        header, *rows = path.read_text().splitlines()
        graph = nx.Graph({vertex: [*map(int, row.split())]
                          for vertex, row in enumerate(rows[:int(header.split()[0])], 1)})
    check_simple_graph(skerry.label(path.read_bytes(), **ABOUT_EDGES).json(), graph)


def test_a_real_directed_graph(skerry: Daemon, corpus: Any) -> None:
    path = corpus / "graphs" / "p2p-Gnutella08.txt.gz"
    graph = nx.read_edgelist(path, nodetype=int, create_using=nx.DiGraph)
    reply = skerry.label(path.read_bytes(), directed=True, connection="strong",
                         fields="labels,degrees,contacts").json()
    condensed = nx.condensation(graph)
    label = {node: reply["labels"][min(members)] for node, members in condensed.nodes("members")}
    assert list(zip(reply["contacts"]["a"], reply["contacts"]["b"])) == sorted(
        (label[a], label[b]) for a, b in condensed.edges)
    assert dict(enumerate(reply["degrees"])) == dict(graph.degree)
    check_simple_graph(skerry.label(path.read_bytes(), directed=False, **ABOUT_EDGES).json(),
                       nx.Graph(graph))
