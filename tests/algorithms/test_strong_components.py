"""connection=strong gives scipy's partition, numbered by first vertex, in few passes."""

import numpy as np
import pytest
from scipy.sparse import csgraph

from algorithm_cases import LARGE, Graph, assert_same, kept, path, random_graph

LENGTH = 1_000_000 if LARGE else 30_000


def strong_labels(graph):
    labels = csgraph.connected_components(graph.matrix, connection="strong")[1]
    firsts = np.unique(labels, return_index=True)[1]
    return np.argsort(np.argsort(firsts))[labels].astype(np.int32)


def check(daemon, graph, resident=None):
    body, options = graph.asked(resident)
    reply = daemon.label(body, connection="strong", output="npy", **options)
    expected = strong_labels(graph)
    assert_same(reply.array(), expected, str(graph))
    assert reply.summary()["count"] == expected.max() + 1
    return reply.summary()


def cycles(count, size):
    vertices = np.arange(count // size * size)
    return np.column_stack([vertices, vertices - vertices % size + (vertices + 1) % size])


def streets(side):
    rng = np.random.default_rng(1)
    grid = np.arange(side * side).reshape(side, side)
    edges = np.concatenate([np.column_stack([grid[:, :-1].ravel(), grid[:, 1:].ravel()]),
                            np.column_stack([grid[:-1].ravel(), grid[1:].ravel()])])
    edges = np.concatenate([edges, edges[:, ::-1]])
    return edges[rng.random(len(edges)) < 0.56]


LONG_SHAPES = {
    "path": lambda n: path(0, n),
    "two-way path": lambda n: np.concatenate([path(0, n), path(0, n)[:, ::-1]])[::-1],
    "one cycle": lambda n: cycles(n, n),
    "separate cycles": lambda n: cycles(n, 3),
    "chain of pairs": lambda n: np.concatenate([cycles(n, 2), path(0, n)]),
    "chain of cycles": lambda n: np.concatenate([cycles(n, 5), path(0, n)]),
    "comb": lambda n: np.concatenate([path(0, n // 2), np.arange(n).reshape(2, -1).T[:, ::-1]]),
    "ladder": lambda n: np.concatenate([path(0, n // 2), path(n // 2, n // 2),
                                        np.arange(n).reshape(2, -1).T]),
    "streets": lambda n: streets(int(n**0.5)),
}


def test_random_graphs(skerry):
    rng = np.random.default_rng(1)
    for seed in range(400 if LARGE else 40):
        count = int(2 ** rng.uniform(0, 12))
        edge_count = int(count * rng.choice([0, 0.5, 1, 1.2, 2, 5, 20]))
        check(skerry, random_graph(seed, count, edge_count, True, rng.choice([1, 4])))


@pytest.mark.parametrize("shape", LONG_SHAPES)
def test_passes_do_not_grow_with_length(skerry, shape):
    graph = Graph(LENGTH, LONG_SHAPES[shape](LENGTH), directed=True)
    for each in graph, graph.shuffled(2)[0]:
        assert check(skerry, each)["iterations"] < 1000


def test_a_resident_graph_with_filters_and_fields(skerry):
    graph = random_graph(3, 3000, 3900, directed=True)
    labels = strong_labels(graph)
    stays = np.bincount(labels) >= 2
    firsts = np.unique(labels, return_index=True)[1]
    with kept(skerry, graph) as name:
        check(skerry, graph, name)
        reply = skerry.label(graph=name, connection="strong", min_size=2,
                             fields="labels,stats,representatives").json()
    assert reply["labels"] == np.where(stays, np.cumsum(stays) - 1, -1)[labels].tolist()
    assert reply["stats"]["size"] == np.bincount(labels)[stays].tolist()
    assert reply["representatives"] == [int(firsts[label]) if stays[label] else None
                                        for label in labels]


def test_what_does_not_suit_it_is_refused(skerry):
    body = {"edges": [[0, 1], [1, 0]]}
    assert "directed=true" in skerry.label(body, connection="strong").problem(422)
    assert "contract" in skerry.label(body, connection="strong", directed=True,
                                      algorithm="soman").problem(422)
    assert "only for connection=strong" in skerry.label(body, algorithm="contract").problem(422)
    assert "warnings" not in skerry.label(body, connection="weak", directed=True).json()
    assert "4000" in skerry.label(np.array([[0, 1], [1, 4000]] * 9), input="graph", num_vertices=2,
                                  directed=True, connection="strong").problem(422)


def test_a_real_network(skerry, corpus):
    [file] = corpus.rglob("wiki-Vote.txt*")
    edges = np.loadtxt(file, dtype=int)
    ids, ends = np.unique(edges, return_inverse=True)
    reply = skerry.label(file.read_bytes(), directed=True, connection="strong").json()
    assert reply["labels"] == strong_labels(Graph(len(ids), ends, directed=True)).tolist()
    assert reply["count"] == 5816
