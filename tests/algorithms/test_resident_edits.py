"""Appending to, removing from and reading back a resident graph, against NetworkX and NumPy."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from graph_files import check_components, columns_body
from measure_oracles import multipart
from option_oracles import LARGE


class Resident:
    def __init__(self, daemon, name):
        self.daemon, self.name = daemon, name

    def send(self, method, route="", body=None, headers=None, **options):
        return self.daemon.request(method, f"/graphs/{self.name}{route}", body, headers, **options)

    def put(self, body, **options):
        return self.send("PUT", "", body, **options)

    def append(self, body, **options):
        return self.send("POST", "/edges", body, **options)

    def remove(self, body, **options):
        return self.send("POST", "/remove", body, **options)

    def edges(self, **options):
        return self.send("GET", "/edges", **options)

    def label(self, **options):
        return self.daemon.label(graph=self.name, **options).json()


@pytest.fixture
def kept(skerry):
    yield Resident(skerry, "edited")
    skerry.request("DELETE", "/graphs/edited")


@pytest.fixture
def copy(skerry):
    yield Resident(skerry, "copied")
    skerry.request("DELETE", "/graphs/copied")


def check_holds(resident, graph):
    def ordered(edges):
        return sorted((*(edge[:2] if graph.is_directed() else sorted(edge[:2])), edge[2])
                      for edge in edges)

    listed = resident.edges().json()
    assert listed["directed"] == graph.is_directed()
    assert ordered(listed["edges"]) == ordered(graph.edges(data="weight"))
    assert listed["vertices"] == sorted(nx.isolates(graph))
    check_components(resident.label(), graph)


@pytest.mark.parametrize("directed, name", [
    (False, int), (True, "v{}".format), (True, lambda i: i * 2**40 - 2**45),
    (False, lambda i: 2**63 - 20 + i)])
def test_any_series_of_writes_gives_networkxs_graph(kept, directed, name):
    rng = np.random.default_rng(3)
    graph = nx.MultiDiGraph() if directed else nx.MultiGraph()
    kept.put({"edges": [], "directed": directed}).ok()

    def some(items, share):
        return [item for item in items if rng.random() < share]

    for size in (6, 100_000 if LARGE else 2500, 30):
        edges = [[name(int(a)), name(int(b)), float(rng.random())]
                 for a, b in rng.integers(size // 3 + 2, size=(size, 2))]
        lone = name(size + 10)
        graph.add_weighted_edges_from(edges)
        graph.add_node(lone)
        kept.append({"edges": edges, "vertices": [lone]}).ok()

        pairs, vertices = some(list(graph.edges()), 0.3), some(graph, 0.1)
        before = graph.number_of_edges()
        graph.remove_edges_from([(a, b, key) for a, b in pairs for key in graph[a][b]])
        graph.remove_nodes_from(vertices)
        pairs = [pair[::1 if directed else rng.choice([1, -1])] for pair in pairs]
        reply = kept.remove({"edges": pairs, "vertices": vertices + vertices[:1]}).json()
        assert reply["removed_vertices"] == len(vertices)
        assert reply["removed_edges"] == before - graph.number_of_edges()
        check_holds(kept, graph)

    source = max(graph, key=graph.degree)
    found = kept.daemon.bfs(graph=kept.name, source=source).json()
    assert found["reached"] == 1 + len(nx.descendants(graph, source))
    assert kept.remove({"vertices": list(graph)}).json()["num_vertices"] == 0
    assert kept.label()["count"] == 0


def test_a_removal_takes_the_forms_of_an_append(kept):
    kept.put(np.array([[i, i + 1] for i in range(9)]), input="graph", num_vertices=10).ok()
    kept.remove("source,target,weight\n1,0,0.5\n").ok()
    kept.remove(np.array([[2, 3]]), input="graph", num_vertices=50).ok()
    kept.send("POST", "/remove", *multipart(file=b"4 5\n", vertices=b"9\n")).ok()
    kept.send("POST", "/remove", *multipart(vertices=b"0\n")).ok()
    reply = kept.label()
    assert (reply["vertices"], reply["labels"]) == ([*range(1, 9)], [0, 0, 1, 1, 2, 2, 2, 2])
    assert "not a vertex" in kept.daemon.bfs(graph=kept.name, source=9).problem(422)


@pytest.mark.parametrize("body, options, words", [
    ({"vertices": ["a", "nobody"]}, {}, '"nobody"'),
    ({"edges": [["a", "b"], ["c", "b"]]}, {}, 'from "c" to "b"'),
    ({"edges": [["a", "b"], ["a", "nobody"]]}, {}, "skip_missing"),
    ("source,target\na,b\nc,\n", {}, "`vertices`"),
    ({"adjacency": {"a": ["b"]}}, {}, "`vertices`"),
    ({"edges": [["a", "b", 1]]}, {"min_weight": 1}, "min_weight"),
    ({"edges": [["a", "b"]]}, {"directed": False}, "is directed"),
    ({"image": [[1]]}, {}, "image")])
def test_a_refused_removal_changes_nothing(kept, body, options, words):
    version = kept.put({"edges": [["a", "b"], ["b", "c"]]}, directed=True).json()["version"]
    assert words in kept.remove(body, **options).problem(422)
    assert kept.label()["version"] == version


def test_skip_missing_makes_a_removal_safe_to_repeat(kept):
    kept.put("1 2\n2 3\n3 4\n").ok()
    body = {"edges": [[1, 4], [7, 8], [4, 3]], "vertices": [1, "nobody"], "skip_missing": True}
    first, second = kept.remove(body).json(), kept.remove(body).json()
    assert (first["removed_edges"], second["removed_edges"]) == (2, 0)
    assert first["version"] == second["version"]
    assert kept.label()["vertices"] == [2, 3, 4]


def test_keys_are_removed_as_replies_write_them(kept):
    keys = {"bipartite": True, "header": True}
    kept.put("user,email\n1,a@x\n2,a@x\n3,7\n4,7\n", **keys).ok()
    kept.remove({"vertices": kept.label()["vertices"][:1]}).ok()
    kept.remove({"vertices": [[0, 2]]}).ok()
    kept.send("POST", "/remove", *multipart(vertices=b'[[1, "a@x"]]')).ok()
    kept.remove("user,email\n3,7\n", **keys).ok()
    assert kept.edges().json()["edges"] == [[4, "7"], [3, None]]
    assert "bipartite" in kept.remove("4 7\n").problem(422)
    assert "bipartite" in kept.append({"vertices": [[5, 5]]}).problem(422)
    assert "ids=string" in kept.append("user,email\nann,a@x\n", **keys).problem(422)


def test_a_graph_of_records_refuses_what_needs_their_values(kept):
    records = "email\na@x\na@x\na@x\n"
    assert kept.put(records, link_by="email").json()["version"] == kept.put(
        records, link_by="email").json()["version"]
    for reply in (kept.append(records, link_by="email"), kept.remove({"vertices": [0]}),
                  kept.edges()):
        assert "link_by" in reply.problem(422)
    assert kept.label()["labels"] == [0, 0, 0]


def test_only_edges_give_a_graph_weights(kept):
    kept.put({"edges": []}).ok()
    assert not kept.append("1 2\n").json()["weighted"]
    assert not kept.append({"vertices": [3]}).json()["weighted"]


def test_a_symmetric_matrix_is_not_added_one_way(kept):
    matrix = "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n"
    kept.put("5 6\n", directed=True).ok()
    assert "directed=true" in kept.append(matrix).problem(400)
    kept.append(matrix, directed=True).ok()
    assert sorted(kept.edges().json()["edges"]) == [[1, 2], [2, 1], [5, 6]]


def weighed(weights, first=0):
    sources = 2 * (first + np.arange(len(weights)))
    return columns_body({"source": sources, "target": sources + 1, "weight": weights})


@pytest.mark.parametrize("dtypes", [("float32", "float64"), ("float64", "float16"),
                                    ("float16", "float32", "float32")])
def test_a_weight_keeps_its_meaning_among_others(kept, copy, dtypes):
    """The thresholds lie on each side of every point where rounding to a weight's type turns."""
    groups, thresholds = [], [0.9, 0.95]
    for dtype in dtypes:
        limits = np.finfo(dtype)
        sizes = np.array([0, 0.9, 1, limits.smallest_subnormal, 2 * limits.smallest_subnormal,
                          limits.tiny, limits.max, np.inf], dtype)
        groups.append(np.concatenate([sizes, -sizes, np.array([np.nan], dtype)]))
        if dtype != "float64":
            with np.errstate(over="ignore"):
                above = np.nextafter(groups[-1], np.array(np.inf, dtype)).astype(float)
            beyond = 2.0 ** limits.maxexp
            ties = np.clip([groups[-1], above], -beyond, beyond).mean(axis=0)[:-1]
            thresholds += [*ties, *np.nextafter(ties, np.inf), *np.nextafter(ties, -np.inf)]
    kept.put(weighed(groups[0])).ok()
    for index, weights in enumerate(groups[1:], 1):
        kept.append(weighed(weights, index * len(weights))).ok()
    with np.errstate(over="ignore"):
        reaches = [np.concatenate([weights >= weights.dtype.type(least) for weights in groups])
                   for least in thresholds]
    copy.put(kept.edges().ok().body).ok()
    for resident in kept, copy:
        labels = np.array(resident.label(min_weight=tuple(map(float, thresholds)))["labels"])
        assert np.array_equal(labels[:, ::2] == labels[:, 1::2], reaches)


@pytest.mark.parametrize("bodies", [("1 2\n", "3 4 0.95\n"), ("3 4 0.95\n", "1 2\n")])
def test_edges_with_and_without_weights_join_as_in_one_table(kept, bodies):
    kept.put(bodies[0]).ok()
    assert kept.append(bodies[1]).json()["weighted"]
    assert kept.label()["labels"] == [0, 0, 1, 1]
    assert kept.label(min_weight=0.9)["labels"] == [0, 1, 2, 2]
    assert sorted(kept.edges().json()["edges"]) == [[1, 2, None], [3, 4, 0.95]]


@pytest.mark.parametrize("body, options", [
    ({"edges": []}, {}),
    ({"edges": [[2, 1], [1, 1]]}, {"num_vertices": 5, "directed": True}),
    ("7,8\n8,9\n", {"ids": "string"}),
    ({"edges": [['=a"\n', "NA", 1e999], ["é", "", -0.5]], "vertices": ["#x"]}, {}),
    pytest.param(weighed(np.array([0.1, 0.9, np.nan], "float32")), {}, id="float32"),
    ("user,email,weight\n1,a@x,1\n2,a@x,2\n3,,\n,7,\n", {"bipartite": True, "header": True}),
    ("a,b,c,d\ncrm,1,web,1\n", {"source_columns": "a,b", "target_columns": "c,d"}),
    ("a,b,c,d\ncrm,1,2,x\n", {"source_columns": "a,b", "target_columns": "c,d", "bipartite": True}),
    ("a,b,c,d\n,,2,x\n", {"source_columns": "a,b", "target_columns": "c,d", "bipartite": True}),
    ("2 1\n2\n1\n", {"format": "metis"}),
    ("%%MatrixMarket matrix coordinate real symmetric\n3 3 1\n2 1 0.5\n", {})])
def test_a_put_reads_the_export_as_the_same_graph(kept, copy, body, options):
    first = kept.put(body, **options).json()
    exported = kept.edges().ok().body
    second = copy.put(exported).json()
    for fact in "version", "num_vertices", "num_edges", "directed", "ids":
        assert first[fact] == second[fact]
    assert first["weighted"] == second["weighted"] or first["num_edges"] == 0
    assert copy.edges().body == exported
    assert kept.label().get("vertices") == copy.label().get("vertices")


def test_the_export_as_a_table(kept, copy):
    version = kept.put("source,target,weight\nb,a,0.5\nc,,\nb,d,\n").json()["version"]
    text = kept.edges(output="csv").ok().body
    assert pd.read_csv(io.BytesIO(text)).fillna("").values.tolist() == [
        ["b", "a", 0.5], ["b", "d", ""], ["c", "", ""]]
    assert copy.put(text).json()["version"] == version
    arrays = kept.edges(output="npz").array()
    assert (arrays["vertices"].tolist(), arrays["edges_target"].tolist()) == (["c"], ["a", "d"])
    assert "output=json" in kept.edges(output="npy").problem(422)
