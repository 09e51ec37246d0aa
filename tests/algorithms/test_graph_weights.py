"""Thresholds on weights, representatives, and edges appended to a resident graph."""

from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest

from algorithm_cases import Graph
from daemon import Daemon
from graph_files import check_components, columns_body

SCORED = "a,b,score\nann,bo,0.9\nbo,cy,0.5\ndi,ed,0.7\ned,flo,\n"


def put(daemon, body, **options):
    return daemon.request("PUT", "/graphs/weighed", body, **options)


def append(daemon, body, **options):
    return daemon.request("POST", "/graphs/weighed/edges", body, **options)


@pytest.fixture
def daemon(skerry):
    yield skerry
    skerry.request("DELETE", "/graphs/weighed")


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int8", "int64"])
def test_weights_compare_as_in_numpy(skerry, dtype):
    thresholds = [0.9, 0.1, 0.0, -0.0, -0.7, 3.0, 1e-7, 1e-40, -1e-45, 5e-324, 65519, 65520, 1e39]
    with np.errstate(over="ignore"):
        if dtype.startswith("int"):
            weights = np.arange(-5, 6).astype(dtype)
        else:
            near = np.array(thresholds + [np.inf, -np.inf, np.nan]).astype(dtype)
            weights = np.concatenate([near, *(np.nextafter(near, np.full_like(near, way * np.inf))
                                              for way in (1, -1))])
        compared = weights if dtype.startswith("float") else weights.astype(float)
        kept = [compared >= compared.dtype.type(least) for least in thresholds]
    sources = 2 * np.arange(len(weights))
    body = columns_body({"source": sources, "target": sources + 1, "weight": weights})
    reply = skerry.label(body, min_weight=tuple(thresholds)).json()
    labels = np.array(reply["labels"])
    assert np.array_equal(labels[:, ::2] == labels[:, 1::2], kept)
    assert reply["edge_counts"] == np.sum(kept, axis=1).tolist()


@pytest.mark.parametrize("options", [{}, {"algorithm": "soman"}, {"connection": "strong"},
                                     {"min_size": 3}])
def test_each_threshold_answers_as_it_does_alone(daemon, options):
    rng = np.random.default_rng(1)
    edges, weights = rng.integers(900, size=(9000, 2)), rng.random(9000) ** 8
    put(daemon, columns_body({"source": 7 * edges[:, 0], "target": 7 * edges[:, 1],
                              "weight": weights}), directed=True).ok()
    thresholds = (0.4, 2.0, 0.0, 0.4, 0.7, 0.01)
    options = {**options, "graph": "weighed", "fields": "labels,stats,representatives"}
    together = daemon.label(min_weight=thresholds, **options).json()
    alone = [daemon.label(min_weight=least, **options).json() for least in thresholds]
    for name, field in [("labels", "labels"), ("representatives", "representatives"),
                        ("counts", "count"), ("edge_counts", "num_edges")]:
        assert together[name] == [reply[field] for reply in alone]
    for column in ("size", "first_vertex"):
        assert together["stats"][column] == sum((reply["stats"][column] for reply in alone), [])
    assert together["stats"]["min_weight"] == np.repeat(thresholds, together["counts"]).tolist()
    if len(options) == 2:
        for least, reply in zip(thresholds, alone):
            labels = Graph(900, edges[weights >= least]).components()
            assert reply["labels"] == labels.tolist()
            assert reply["representatives"] == (7 * np.unique(labels, True)[1][labels]).tolist()


def test_the_most_thresholds(skerry):
    body = {"edges": [[i, i + 1, i] for i in range(300)]}
    reply = skerry.label(body, min_weight=tuple(range(256)), fields="none").json()
    assert reply["counts"] == list(range(1, 257))


def test_a_table_of_thresholds(skerry):
    reply = skerry.label(SCORED, min_weight=(0.9, 0.5), output="csv").ok()
    assert reply.body.decode().split() == ["vertex,label_0.9,label_0.5", "ann,0,0", "bo,0,0",
                                           "cy,1,0", "di,2,1", "ed,3,1", "flo,4,2"]
    assert "missing or NaN: 1 in all" in str(reply.summary()["warnings"])


def test_a_resident_graph_keeps_its_weights(daemon):
    assert put(daemon, SCORED, min_weight=0.5).json()["weighted"]
    assert daemon.bfs(graph="weighed", source="ann").json()["reached"] == 3
    assert daemon.bfs(graph="weighed", source="ann", min_weight=0.6).json()["reached"] == 2
    assert "several" in daemon.bfs(graph="weighed", source="ann", min_weight=(1, 2)).problem(422)
    assert "several" in put(daemon, SCORED, min_weight=(1, 2)).problem(422)
    assert not put(daemon, "1 2\n").json()["weighted"]
    assert "has none" in daemon.label(graph="weighed", min_weight=1).problem(422)


@pytest.mark.parametrize("name", [int, lambda i: i * 2**50 - 2**55, "v{}".format])
def test_appending_gives_the_graph_of_all_the_edges(daemon, name):
    rng = np.random.default_rng(2)
    graph = nx.Graph()
    put(daemon, {"edges": []}).ok()
    for size in (5, 0, 1500, 40):
        edges = [[name(int(a)), name(int(b)), float(rng.random())]
                 for a, b in rng.integers(3 * size + 1, size=(size, 2))]
        graph.add_nodes_from(end for edge in edges for end in edge[:2])
        graph.add_edges_from(edge[:2] for edge in edges if edge[2] >= 0.3)
        assert append(daemon, {"edges": edges}).json()["num_vertices"] == len(graph)
        check_components(daemon.label(graph="weighed", min_weight=0.3).json(), graph)
    source = max(graph, key=graph.degree)
    found = daemon.bfs(graph="weighed", source=source, min_weight=0.3).json()
    assert found["reached"] == len(nx.node_connected_component(graph, source))


def test_appended_ids_of_another_kind(daemon):
    put(daemon, "9 10\n").ok()
    assert "ids=string" in append(daemon, {"edges": [["x", "10"]]}).problem(400)
    assert daemon.label(graph="weighed").json()["vertices"] == [9, 10]
    append(daemon, {"edges": [["x", "10"]]}, ids="string").ok()
    append(daemon, "007 9\n").ok()
    append(daemon, np.array([[7, 8]]), input="graph").ok()
    reply = daemon.label(graph="weighed").json()
    assert dict(zip(reply["vertices"], reply["labels"])) == {"007": 0, "10": 0, "9": 0, "x": 0,
                                                             "7": 1, "8": 1}


def test_appends_at_once_all_count(daemon):
    put(daemon, "0 1\n").ok()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda i: append(daemon, f"{i} {i + 1}\n").ok(), range(1, 24)))
    assert daemon.label(graph="weighed").json()["labels"] == [0] * 25


def test_a_refused_append_changes_nothing():
    with Daemon("--max-vertices", 4, "--max-edges", 3, "--max-graphs", 1) as daemon:
        assert "weighed" in append(daemon, "0 1\n").problem(404)
        put(daemon, "0 1\n1 2\n").ok()
        before = daemon.get("/graphs").json()
        assert "5 vertices" in append(daemon, "5 6\n").problem(413)
        assert "4 edges" in append(daemon, "0 1\n0 2\n").problem(413)
        assert "not directed" in append(daemon, "0 1\n", directed=True).problem(422)
        assert "bipartite" in append(daemon, "0 1\n", bipartite=True).problem(422)
        assert "id 9" in append(daemon, np.array([[0, 9]]), input="graph",
                                num_vertices=3).problem(422)
        assert "limit" in daemon.request("PUT", "/graphs/second", "0 1\n").problem(507)
        assert daemon.get("/graphs").json() == before
        assert put(daemon, "0 1\n").status == 200


@pytest.mark.parametrize("fields", ["none", "labels,representatives", "stats"])
def test_thresholds_of_an_empty_graph(skerry, fields):
    assert skerry.label({"edges": []}, min_weight=1, fields=fields).json()["count"] == 0
    assert skerry.label({"edges": []}, min_weight=(1, 2), fields=fields).json()["counts"] == [0, 0]
