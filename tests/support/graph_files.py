"""Seeded graphs, and checks of what the daemon reads from a file against NetworkX."""

import networkx as nx
import numpy as np

NAMES = ["Ada", "ada", "Zoë", "New York", "O'Neil", 'the "Rock"', "Smith, J", "a;b", "007", "7",
         "李", "x|y", "a-long-shared-prefix-1", "a-long-shared-prefix-2"]
WEIGHTS = [0.125, 0.5, 0.75, 2.0]


def random_graph(ids, edge_count=20, seed=0):
    """Directed and weighted, and with no vertex that lacks an edge."""
    random = np.random.default_rng(seed)
    graph = nx.DiGraph()
    for source, target in random.integers(len(ids), size=(edge_count, 2)):
        if source != target:
            graph.add_edge(ids[source], ids[target], weight=float(random.choice(WEIGHTS)))
    return graph


def ascending(ids):
    return sorted(ids, key=lambda id: id.encode() if isinstance(id, str) else id)


def vertices_of(reply):
    return reply.get("vertices", list(range(reply["num_vertices"])))


def check_components(reply, graph):
    order = ascending(graph)
    assert vertices_of(reply) == order
    labels = {}
    count = 0
    undirected = graph.to_undirected()
    for vertex in order:
        if vertex not in labels:
            labels.update(dict.fromkeys(nx.node_connected_component(undirected, vertex), count))
            count += 1
    assert reply["labels"] == [labels[vertex] for vertex in order]


def check_read(skerry, body, graph, entries=None, **options):
    """The body must give this graph's vertices, components and distances. Returns the warnings."""
    reply = skerry.label(body, **options).json()
    check_components(reply, graph)
    assert reply["num_edges"] == (graph.number_of_edges() if entries is None else entries)
    source = max(graph, key=graph.degree)
    found = skerry.bfs(body, source=source, **options).json()
    assert found["directed"] == graph.is_directed()
    distances = nx.single_source_shortest_path_length(graph, source)
    assert found["distances"] == [distances.get(vertex, -1) for vertex in ascending(graph)]
    return [text for text in reply.get("warnings", []) if "weak" not in text]


def at_least(graph, weight):
    kept = graph.copy()
    kept.remove_edges_from([(u, v) for u, v, w in graph.edges(data="weight") if w < weight])
    return kept
