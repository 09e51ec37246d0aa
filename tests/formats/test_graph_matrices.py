"""Matrix Market, DIMACS and METIS, and real files in every text format."""

import csv

import networkx as nx
import numpy as np
import pytest
import scipy.io
import scipy.sparse
from scipy.sparse.csgraph import connected_components

from binary_files import written
from graph_files import at_least, check_read, random_graph

DIRECTED = random_graph(range(1, 25), 24)
DIRECTED.add_nodes_from(range(1, 27))
UNDIRECTED = DIRECTED.to_undirected()
SAVED_AS = {
    "lf": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "padded": lambda text: text.replace(" ", " \t").replace("\n", " \n") + "\n\n",
    "trimmed": lambda text: text.rstrip(),
    "utf-16": lambda text: text.encode("utf-16"),
}
BANNER = "%%MatrixMarket matrix coordinate real general\n"


def matrix_market(graph, dense=False, **options):
    matrix = nx.to_scipy_sparse_array(graph, sorted(graph), format="coo")
    symmetry = "general" if graph.is_directed() else "symmetric"
    return written(scipy.io.mmwrite, matrix.toarray() if dense else matrix, symmetry=symmetry,
                   **options).decode()


def dimacs(graph):
    kind, letter = ("sp", "a") if graph.is_directed() else ("edge", "e")
    return f"c made up\np {kind} {len(graph)} {graph.number_of_edges()}\n" + "".join(
        f"{letter} {u} {v} {w}\n" for u, v, w in graph.edges(data="weight"))


def metis(graph, flags=""):
    def line(vertex):
        words = ["5 6"] if "2" in flags else []
        for neighbour, edge in graph[vertex].items():
            words.append(f"{neighbour} {edge['weight']}" if flags else str(neighbour))
        return " ".join(words) + "\n"

    return (f"% made up\n{len(graph)} {graph.number_of_edges()} {flags}\n"
            + "".join(map(line, sorted(graph))))


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("write", [matrix_market, dimacs])
@pytest.mark.parametrize("graph", [DIRECTED, UNDIRECTED], ids=["directed", "undirected"])
def test_matrix_market_and_dimacs(skerry, graph, write, saved):
    body = SAVED_AS[saved](write(graph))
    assert check_read(skerry, body, graph) == []
    check_read(skerry, body, at_least(graph, 0.75), min_weight=0.75)


@pytest.mark.parametrize("options", [{"field": "pattern"}, {"field": "complex"}, {"dense": True}])
@pytest.mark.parametrize("graph", [DIRECTED, UNDIRECTED], ids=["directed", "undirected"])
def test_other_kinds_of_matrix(skerry, graph, options):
    check_read(skerry, matrix_market(graph, **options), graph)


def test_a_stored_zero_is_an_edge(skerry):
    assert skerry.label(BANNER + "3 3 1\n1 3 0\n").json()["labels"] == [0, 1, 0]


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("flags", ["", "1", "011 2"])
def test_metis(skerry, flags, saved):
    body = SAVED_AS[saved](metis(UNDIRECTED, flags))
    assert check_read(skerry, body, UNDIRECTED, 2 * UNDIRECTED.number_of_edges()) == []
    if flags:
        kept = at_least(UNDIRECTED, 0.75)
        check_read(skerry, body, kept, 2 * kept.number_of_edges(), min_weight=0.75)


def test_metis_may_list_arcs_once(skerry):
    graph = nx.DiGraph([(1, 2), (1, 3), (3, 2)])
    graph.add_node(4)
    check_read(skerry, "4 3 1\n2 70 3 80\n\n2 90\n\n", graph, format="metis", directed=True)


def npz(matrix):
    return written(scipy.sparse.save_npz, matrix)


def components_of(matrix):
    return connected_components(matrix, directed=False)[1].tolist()


@pytest.mark.parametrize("seed", range(3))
def test_repeated_entries_are_summed(skerry, seed):
    random = np.random.default_rng(seed)
    rows, columns = np.repeat(random.integers(40, size=(2, 30)), random.integers(1, 4, 30), axis=1)
    values = random.choice([0.5, 0.25, -0.5, 1], len(rows))
    order = random.permutation(len(rows))
    coo = scipy.sparse.coo_matrix((values[order], (rows[order], columns[order])), (40, 40))
    order = np.argsort(rows, kind="stable")
    csr = {"data": values[order].tolist(), "indices": columns[order].tolist(),
           "indptr": np.searchsorted(rows[order], range(41)).tolist()}
    entries = f"40 40 {len(rows)}\n" + "".join(
        f"{u + 1} {v + 1} {w}\n" for u, v, w in zip(coo.row, coo.col, coo.data))
    expected = components_of(coo.toarray() >= 0.7)
    for body in [npz(coo), npz(scipy.sparse.csr_matrix(tuple(csr.values()), (40, 40))), csr,
                 BANNER + entries]:
        assert skerry.label(body, min_weight=0.7).json()["labels"] == expected


@pytest.mark.parametrize("symmetry, second, count", [
    ("symmetric", "1 2 0.5", 1), ("symmetric", "2 1 -0.5", 2),
    ("skew-symmetric", "1 2 -0.5", 1), ("skew-symmetric", "1 2 0.5", 2)])
def test_repeats_across_the_diagonal(skerry, symmetry, second, count):
    body = BANNER.replace("general", symmetry) + f"2 2 2\n2 1 0.5\n{second}\n"
    assert skerry.label(body, min_weight=0.8).json()["count"] == count


def test_the_padding_of_blocks_is_no_edge(skerry):
    blocks = scipy.sparse.bsr_matrix(np.eye(6), blocksize=(2, 2))
    assert skerry.label(npz(blocks)).json()["count"] == 6


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_weights_are_compared_in_their_own_type(skerry, dtype):
    weights = np.array([0.7, np.nextafter(dtype(0.7), dtype(0))], dtype)
    matrix = scipy.sparse.coo_matrix((weights, ([0, 2], [1, 3])), (4, 4))
    assert skerry.label(npz(matrix), min_weight=0.7).json()["labels"] == [0, 0, 1, 2]


@pytest.mark.parametrize("shape", [(6, 10), (10, 6), (8, 8)])
def test_rows_and_then_columns_are_the_vertices_of_a_bipartite_matrix(skerry, shape):
    matrix = scipy.sparse.random(*shape, density=0.15, random_state=1, format="coo")
    symmetric = [(matrix + matrix.T, "symmetric")] if shape[0] == shape[1] else []
    bodies = [(matrix, npz(matrix.asformat(layout))) for layout in ["coo", "csr", "csc", "dia"]]
    bodies += [(matrix, npz(matrix.tobsr((2, 2)))),
               (matrix, written(scipy.io.mmwrite, matrix.toarray())),
               *[(each, written(scipy.io.mmwrite, each, symmetry=symmetry))
                 for each, symmetry in [(matrix, "general"), *symmetric]]]
    for each, body in bodies:
        for least in [None, 0.5]:
            kept = each > (least or 0)
            reply = skerry.label(body, bipartite=True, min_weight=least).json()
            both_sides = scipy.sparse.bmat([[None, kept], [kept.T, None]])
            assert reply["labels"] == components_of(both_sides)


def test_metis_or_an_edge_list(skerry):
    body = "4 4\n2 4\n1 3\n2 4\n1 3\n"
    assert "format=metis" in skerry.label(body).problem(400)
    assert skerry.label(body, format="metis").json()["count"] == 1
    assert skerry.label(body, format="edges").json()["count"] == 2


@pytest.mark.parametrize("body, options, status, words", [
    (BANNER + "2 3 0\n", {}, 422, "square"),
    (BANNER + "2 2\n", {}, 400, "line 2"),
    (BANNER + "2 2 2\n1 2 1\n", {}, 400, "cut short"),
    (BANNER + "2 2 1\n1 2 1\n2 1 1\n", {}, 400, "line 4"),
    (BANNER + "2 2 1\n1 2\n", {}, 400, "line 3"),
    (BANNER + "2 2 1\n0 1 1\n", {}, 422, "0 at line 3"),
    (BANNER.replace("real", "pattern") + "2 2 1\n1 2\n", {"min_weight": 1}, 422, "min_weight"),
    (BANNER.replace("general", "odd") + "2 2 0\n", {}, 400, "banner"),
    (BANNER + "2 2 1\n1\u00a02 1\n", {}, 400, "Line 3 has a no-break space"),
    (BANNER.replace("general", "symmetric") + "2 3 0\n", {"bipartite": True}, 400, "not square"),
    (BANNER + "2 3 1\n3 1 1\n", {"bipartite": True}, 422, "3 at line 3"),
    ("p sp 2 1\na 1 2 1\n", {"bipartite": True}, 422, "bipartite"),
    ("3 2\n2\n3\n", {"format": "metis"}, 400, "directed=true"),
    ("p sp 2 2\na 1 2 1\n", {}, 400, "cut short"),
    ("p sp 2 1\na 1 3 1\n", {}, 422, "3 at line 2"),
    ("p sp 2 1\nq 1 2\n", {}, 400, "line 2"),
    ("p sp 2 2\na 1 2\ne 1 2\n", {}, 400, "directed="),
    ("p cnf 2 1\n1 -2 0\n", {}, 415, "formula"),
    ("3 2\n2\n1 3\n", {"format": "metis"}, 400, "cut short"),
    ("2 1\n2\n\n1\n", {"format": "metis"}, 400, "line 4"),
    ("2 1\n2\n3\n", {"format": "metis"}, 422, "3 at line 3"),
    ("2 1 1\n2 5\n1\n", {"format": "metis"}, 400, "line 3"),
], ids=lambda value: str(value)[-20:])
def test_refusals_say_where_and_why(skerry, body, options, status, words):
    assert words in skerry.label(body, **options).problem(status)


def test_real_files(skerry, corpus):
    with open(corpus / "graphs" / "EXPECTED.tsv") as listing:
        rows = list(csv.DictReader(listing, delimiter="\t"))
    assert rows
    for row in rows:
        body = (corpus / "graphs" / row.pop("file")).read_bytes()
        options = dict(pair.split("=") for pair in row.pop("bfs_options").split("&"))
        labelled = skerry.label(body, fields="stats").json()
        searched = skerry.bfs(body, **options).json()
        assert "warnings" not in labelled or not labelled["warnings"]
        assert {name: int(value) for name, value in row.items()} == {
            "vertices": labelled["num_vertices"],
            "components": labelled["count"],
            "largest": max(labelled["stats"]["size"]),
            "reached": searched["reached"],
            "depth": searched["depth"],
            "sum_of_distances": sum(max(distance, 0) for distance in searched["distances"]),
        }


@pytest.mark.parametrize("body", [
    "1,2,0.5\n" * 50 + "2,3,high\n",
    "source,target,cost,score\n1,2,3,4\n2,3,4,5\n",
    {"edges": [[1, 2, 0.5], [2, 3]]},
    {"edges": [[1, 2, "strong"], [2, 3, {"weight": [1]}]]},
    "p sp 3 2\na 1 2 1\na 2 3\n",
    BANNER + "3 3 2\n1 2 1\n2 3 x\n",
    npz(scipy.sparse.csr_matrix(np.eye(3, k=1) * 1j)),
], ids=["word", "two columns", "absent", "json", "dimacs", "mtx", "complex"])
def test_weights_that_cannot_be_read_do_not_stop_a_graph_from_staying(skerry, body):
    skerry.request("PUT", "/graphs/unweighed", body).ok()
    try:
        assert skerry.label(graph="unweighed").json()["count"] == 1
        assert "has none" in skerry.label(graph="unweighed", min_weight=1).problem(422)
    finally:
        skerry.request("DELETE", "/graphs/unweighed").ok()
