"""What NetworkX says about a graph's edges, and about searches that keep track of their sources."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any, Iterable, Optional, Sequence

import networkx as nx
import numpy as np

Edge = tuple[Any, Any, Optional[float]]
Table = dict[str, list[Any]]


@dataclass
class Network:
    """The vertices are in the order of a reply. A weight of None is a missing one."""

    vertices: list[Any]
    edges: list[Edge]
    directed: bool = False
    weighted: bool = True

    def reaching(self, min_weight: Optional[float]) -> "Network":
        heavy = [edge for edge in self.edges
                 if min_weight is None or (edge[2] is not None and edge[2] >= min_weight)]
        return Network(self.vertices, heavy, self.directed, self.weighted)

    def graph(self) -> Any:
        graph = nx.MultiDiGraph() if self.directed else nx.MultiGraph()
        graph.add_nodes_from(self.vertices)
        graph.add_weighted_edges_from(self.edges)
        return graph

    def body(self) -> dict[str, Any]:
        rows = [[u, v, math.nan if weight is None else weight][:2 + self.weighted]
                for u, v, weight in self.edges]
        return {"vertices": self.vertices, "edges": rows, "directed": self.directed}

    def table(self, edges: Sequence[Edge]) -> Table:
        names = ["source", "target", "weight"][:2 + self.weighted]
        return {name: [edge[column] for edge in edges] for column, name in enumerate(names)}


def random_network(rng: np.random.Generator, most: int) -> Network:
    """Sparse enough to have bridges, with loops, repeats and missing weights."""
    count = int(most ** rng.random()) + 1
    size = int(count * rng.choice([0.4, 0.8, 1.1, 1.5, 4])) + 1
    tails = rng.integers(count, size=size)
    heads = [rng.integers(count, size=size), (tails + rng.integers(-3, 4, size=size)) % count,
             (count * rng.random(size) ** 5).astype(int)][rng.integers(3)]
    ids: list[Any] = [[*range(count)], [7 * i - 20 for i in range(count)],
                      sorted(f"v{i}" for i in range(count))][rng.integers(3)]
    # Some differ only in their last bits.
    weights = [None, -1.5, 0.25, 0.5, 0.5 + 2**-40, 0.5 + 2**-41, 0.9, 3.0]
    weighted = bool(rng.random() < 0.7)
    edges = [(ids[u], ids[v], weights[rng.integers(len(weights))] if weighted else None)
             for u, v in zip(tails, heads)]
    return Network(ids, edges, bool(rng.random() < 0.5), weighted)


def bridges_of(network: Network) -> list[Edge]:
    """In their given order. NetworkX itself is quadratic in the number of components."""
    graph = Network(network.vertices, network.edges).graph()
    found = {frozenset(ends) for members in nx.connected_components(graph) if len(members) > 1
             for ends in nx.bridges(graph.subgraph(members).copy())}
    return [edge for edge in network.edges if frozenset(edge[:2]) in found]


def answers(whole: Network, min_weight: Optional[float], strong: bool,
            min_size: int) -> dict[str, Any]:
    """All that POST /label says at one threshold."""
    network = whole.reaching(min_weight)
    graph = network.graph()
    groups = (nx.strongly_connected_components(graph) if strong
              else nx.connected_components(graph.to_undirected(as_view=True)))
    groups = sorted((group for group in groups if len(group) >= min_size), key=min)
    labels = {vertex: label for label, group in enumerate(groups) for vertex in group}
    parts = [graph.subgraph(group) for group in groups]
    stats: Table = {"size": [len(part) for part in parts],
                    "first_vertex": [min(part) for part in parts],
                    "edges": [part.number_of_edges() for part in parts],
                    "density": [nx.density(part) for part in parts]}
    if whole.weighted:
        stats["min_edge_weight"] = [
            min((weight for *_, weight in part.edges(data="weight") if weight is not None),
                default=None) for part in parts]
    pairs = [(labels[u], labels[v]) for u, v, _ in whole.edges if u in labels and v in labels]
    contacts = sorted(Counter((a, b) if whole.directed else (min(a, b), max(a, b))
                              for a, b in pairs if a != b).items())
    return {"labels": [labels.get(vertex, -1) for vertex in whole.vertices],
            "degrees": [graph.degree[vertex] for vertex in whole.vertices],
            "stats": stats,
            "bridges": whole.table([edge for edge in bridges_of(network) if edge[0] in labels]),
            "contacts": {"a": [a for (a, _), _ in contacts], "b": [b for (_, b), _ in contacts],
                         "edges": [count for _, count in contacts]}}


def nearest_sources(graph: Any, sources: Iterable[Any],
                    max_depth: Optional[int] = None) -> dict[Any, tuple[int, Any]]:
    """Each reached vertex's distance and source, by a search from each source in turn."""
    found: dict[Any, tuple[int, Any]] = {}
    for source in sources:
        for vertex, hops in nx.single_source_shortest_path_length(graph, source, max_depth).items():
            if vertex not in found or hops < found[vertex][0]:
                found[vertex] = hops, source
    return found
