"""Matrix Market, DIMACS and METIS, and real files in every text format."""

import csv

import networkx as nx
import pytest
import scipy.io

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
