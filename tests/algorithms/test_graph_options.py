"""Seeded combinations of the options for graphs, against scipy and NetworkX."""

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csgraph

import option_oracles as oracle
from daemon import Daemon
from option_oracles import LARGE, assert_same, pick, seeds

ID_STYLES = {
    "from 0": lambda number: number,
    "from 1000": lambda number: number + 1000,
    "signed": lambda number: (number * 0x9E3779B97F4A7C15) % 2**64 - 2**63,
    "unsigned": lambda number: 2**64 - 1 - 3 * number,
    "strings": lambda number: ["v", "0", "é ", '"', "😀,"][number % 5] + str(number // 5),
}


class RandomGraph:
    """Its ids are in the order of the reply, and `tails` and `heads` hold positions."""

    def __init__(self, rng, style):
        count = pick(rng, [1, 2, 33, 256, 257, 1500] + [20_000, 70_000] * LARGE)
        ids = [ID_STYLES[style](number) for number in range(count)]
        self.ids = sorted(ids, key=lambda id: id.encode() if style == "strings" else id)
        size = int(count * pick(rng, [0.3, 0.6, 1.2, 6])) + 1
        tails = rng.integers(count, size=size)
        heads = pick(rng, [rng.integers(count, size=size),
                           (tails + rng.integers(1, 4, size=size)) % count,  # long and thin
                           (count * rng.random(size) ** 6).astype(int)])  # a few hubs
        weights = rng.integers(4, size=size) / 2
        self.body = {"vertices": ids,
                     "edges": [[self.ids[tail], self.ids[head], weight]
                               for tail, head, weight in zip(tails, heads, weights.tolist())]}
        self.options = {"directed": bool(rng.random() < 0.5),
                        "min_weight": pick(rng, [None, None, 0.5, 1])}
        kept = weights >= (self.options["min_weight"] or 0)
        self.tails, self.heads = tails[kept], heads[kept]
        self.resident = rng.random() < 0.5

    def ask(self, daemon, route, **options):
        if not self.resident:
            return daemon.request("POST", route, self.body, **self.options, **options).json()
        daemon.request("PUT", "/graphs/random", self.body, **self.options).ok()
        reply = daemon.request("POST", route, graph="random", **options)
        daemon.request("DELETE", "/graphs/random").ok()
        return reply.json()

    def check_facts(self, reply, has_vertex_arrays):
        assert (reply["num_vertices"], reply["num_edges"]) == (len(self.ids), len(self.tails))
        listed = has_vertex_arrays and self.ids != list(range(len(self.ids)))
        assert reply.get("vertices") == (self.ids if listed else None)


@pytest.mark.parametrize("seed", seeds(40, 200))
def test_labelling(skerry, seed):
    rng = np.random.default_rng([3, seed])
    graph = RandomGraph(rng, list(ID_STYLES)[seed % len(ID_STYLES)])
    options = {name: pick(rng, [1, 2, 3, 40]) for name in ("min_size", "largest")
               if rng.random() < 0.4}
    fields = pick(rng, ["labels,stats", "labels,stats", "labels", "stats", "none"])
    matrix = oracle.adjacency(len(graph.ids), graph.tails, graph.heads)
    components = csgraph.connected_components(matrix, directed=False)[1]
    labels = oracle.renumbering(np.bincount(components), options)[components]
    numbers, first, sizes = np.unique(labels, return_index=True, return_counts=True)

    reply = graph.ask(skerry, "/label", fields=fields, **options)
    graph.check_facts(reply, "labels" in fields)
    assert reply["count"] == labels.max() + 1
    assert ("labels" in reply, "stats" in reply) == ("labels" in fields, "stats" in fields)
    if "labels" in fields:
        assert_same(reply["labels"], labels, f"labels with {options}")
    if "stats" in fields:
        assert reply["stats"] == {"size": sizes[numbers >= 0].tolist(),
                                  "first_vertex": [graph.ids[at] for at in first[numbers >= 0]]}


def check_graph500_rules(network, sources, distances, predecessors, depth):
    """The tree is rooted at the sources, made of the graph's edges, and spans what is in reach."""
    for vertex, parent in predecessors.items():
        if parent is None:
            assert distances[vertex] == (0 if vertex in sources else -1)
        else:
            assert network.has_edge(parent, vertex)
            assert distances[vertex] == distances[parent] + 1 > 0
    for tail, head in network.to_directed().edges:
        if 0 <= distances[tail] < depth:
            assert 0 <= distances[head] <= distances[tail] + 1


@pytest.mark.parametrize("seed", seeds(50, 200))
def test_searching(skerry, seed):
    rng = np.random.default_rng([4, seed])
    graph = RandomGraph(rng, list(ID_STYLES)[seed % len(ID_STYLES)])
    ids, tails, heads = graph.ids, graph.tails, graph.heads
    if not graph.options["directed"]:
        tails, heads = np.r_[tails, heads], np.r_[heads, tails]
    sources = rng.choice(tails if len(tails) else len(ids), pick(rng, [1, 1, 2, 20])).tolist()
    target = int(rng.integers(len(ids))) if rng.random() < 0.5 else None
    max_depth = pick(rng, [None, None, None, 0, 1, 3, 10])
    expected = oracle.search(len(ids), tails, heads, sources, target, max_depth)
    fields = ["distances", "predecessors", "levels"] + ["path"] * (target is not None)
    if rng.random() < 0.4:
        fields = [pick(rng, fields)]

    source_ids = [ids[source] for source in sources]
    reply = graph.ask(skerry, "/bfs", source=source_ids, max_depth=max_depth, fields=tuple(fields),
                      target=None if target is None else ids[target])
    graph.check_facts(reply, fields[0] in ("distances", "predecessors"))
    assert reply["directed"] == graph.options["directed"]
    expected["distances"] = expected["distances"].tolist()
    for name in ("predecessors", "path"):
        expected[name] = [ids[at] if at >= 0 else None for at in expected[name]]
    for name in ("distances", "predecessors", "levels", "path"):
        assert reply.get(name) == (expected[name] if name in fields else None), name
    for name in ("reached", "depth", "distance"):
        assert reply.get(name) == expected[name], name

    if len(fields) > 1 and len(ids) < 2000:
        network = nx.DiGraph() if graph.options["directed"] else nx.Graph()
        network.add_nodes_from(ids)
        network.add_edges_from((ids[u], ids[v]) for u, v in zip(graph.tails, graph.heads))
        distances = dict(zip(ids, reply["distances"]))
        assert {id: hops for id, hops in distances.items() if hops >= 0} == \
            nx.multi_source_dijkstra_path_length(network, set(source_ids), cutoff=reply["depth"])
        check_graph500_rules(network, source_ids, distances, dict(zip(ids, reply["predecessors"])),
                             reply["depth"])


@pytest.mark.parametrize("kind, source", [("directed", 1), ("undirected", 2)])
def test_ldbc_graphalytics(skerry, corpus, kind, source):
    def table(suffix):
        text = (corpus / "graphs" / "ldbc" / f"example-{kind}{suffix}").read_text()
        return [[int(cell) for cell in line.split()[:2]] for line in text.splitlines()]

    as_json = {"edges": table(".e"), "vertices": [row[0] for row in table(".v")]}
    as_saved = (corpus / "graphs" / "ldbc" / f"example-{kind}.e").read_bytes()
    for body in (as_json, as_saved):
        reply = skerry.bfs(body, source=source, directed=kind == "directed").json()
        assert [[id, hops if hops >= 0 else 2**63 - 1]
                for id, hops in zip(reply["vertices"], reply["distances"])] == table("-BFS")
        reply = skerry.label(body, fields="labels,stats").json()
        assert [[id, reply["stats"]["first_vertex"][label]]
                for id, label in zip(reply["vertices"], reply["labels"])] == table("-WCC")


def test_blank_ids_join_nobody(skerry):
    reply = skerry.label("source,target\na,\nb,\n").json()
    assert (reply["vertices"], reply["labels"], reply["num_edges"]) == (["a", "b"], [0, 1], 0)


def test_isolated_vertices_are_kept(skerry):
    assert skerry.label({"edges": [[1, 3]]}, num_vertices=5).json()["labels"] == [0, 1, 2, 1, 3]


def test_memory_follows_the_number_of_ids_not_their_size():
    with Daemon("--max-memory", "4M") as daemon:
        reply = daemon.label("3 4000000000\n").json()
    assert (reply["vertices"], reply["labels"]) == ([3, 4_000_000_000], [0, 0])


def test_string_ids_are_not_cast_to_numbers(skerry):
    reply = skerry.label({"edges": [["007", "x"], ["7", "y"]]}).json()
    assert (reply["vertices"], reply["labels"]) == (["007", "7", "x", "y"], [0, 1, 0, 1])


def test_several_sources_in_one_component(skerry):
    reply = skerry.bfs({"edges": [[0, 1], [1, 2], [2, 3], [3, 4]], "source": [0, 4]}).json()
    assert reply["distances"] == [0, 1, 2, 1, 0]


def test_a_matrix_runs_from_row_to_column(skerry):
    matrix = "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n"
    assert skerry.bfs(matrix, source=1).json()["distances"] == [0, 1]
    assert skerry.bfs(matrix, source=2).json()["distances"] == [-1, 0]


@pytest.mark.parametrize("stop", [{"max_depth": 2}, {"target": 2}])
def test_the_work_stops_with_the_search(skerry, stop):
    path = np.arange(99_999, dtype=np.int32)[:, None] + np.array([0, 1], np.int32)
    reply = skerry.bfs(path, input="graph", source=0, fields="levels", **stop).json()
    assert (reply["reached"], reply["levels"]) == (3, [1, 1, 1])
    assert reply["iterations"] <= 4


def test_graphs_without_edges_or_vertices(skerry):
    reply = skerry.label({"edges": []}, fields="labels,stats").json()
    assert (reply["count"], reply["labels"]) == (0, [])
    assert reply["stats"] == {"size": [], "first_vertex": []}
    assert skerry.bfs({"edges": []}, num_vertices=3, source=1).json()["distances"] == [-1, 0, -1]
