"""Edge tables and grids of numbers, as people's tools write them."""

import csv
import gzip
import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.ndimage

from binary_files import written
from graph_files import (NAMES, at_least, check_components, check_read, columns_body, random_graph,
                         vertices_of)

NUMBERED = random_graph([3, 10, 11, 12, 40, 41, 500, 501, 502, 9000, 9001, 70000], 14)
NAMED = random_graph(NAMES, 24)


def frame(graph):
    return nx.to_pandas_edgelist(graph)[["source", "target", "weight"]]


def table(graph, **options):
    return frame(graph).to_csv(**{"index": False, **options})


def gephi(graph):
    edges = frame(graph).rename(columns=str.title)
    edges.insert(2, "Type", "Directed")
    edges.insert(3, "Id", range(len(edges)))
    edges.insert(4, "Label", "")
    return edges.to_csv(index=False)


VARIANTS = {
    "plain": table,
    "index": lambda g: table(g, index=True),
    "unnamed columns": lambda g: frame(g).set_axis([0, 1, "weight"], axis=1).to_csv(),
    "no header": lambda g: table(g, header=False),
    "other names": lambda g: table(g, header=["gene", "partner", "combined_score"]),
    "columns reordered": lambda g: frame(g).iloc[:, ::-1].to_csv(index=False),
    "tabs": lambda g: table(g, sep="\t"),
    "bars": lambda g: table(g, sep="|"),
    "spaces": lambda g: table(g, sep=" "),
    "spaces and index": lambda g: table(g, sep=" ", index=True),
    "decimal commas": lambda g: table(g, sep=";", decimal=","),
    "decimal commas, no header": lambda g: table(g, sep=";", decimal=",", header=False),
    "quoted decimal commas": lambda g: table(g, decimal=","),
    "all quoted": lambda g: table(g, quoting=csv.QUOTE_ALL),
    "gephi": gephi,
    "declared delimiter": lambda g: "sep=;\r\n" + table(g, sep=";"),
    "comments": lambda g: "# made today\n" + table(g).replace("\n", "\n% so, \"far\n", 2),
    "empty rows": lambda g: "\n,,\n" + table(g).replace("\n", "\n\n,,\n  \n"),
    "trailing commas": lambda g: table(g).replace("\n", ",\n"),
    "no last line end": lambda g: table(g).rstrip(),
    "crlf": lambda g: table(g).replace("\n", "\r\n"),
    "cr": lambda g: table(g).replace("\n", "\r"),
    "cr cr lf": lambda g: table(g).replace("\n", "\r\r\n"),
    "bom": lambda g: table(g).encode("utf-8-sig"),
    "utf-16": lambda g: table(g, sep="\t").encode("utf-16"),
    "utf-16 with no bom": lambda g: table(g).encode("utf-16-be"),
    "utf-32": lambda g: table(g).encode("utf-32"),
    "gzip": lambda g: gzip.compress(table(g).encode()),
}


@pytest.mark.parametrize("graph", [NUMBERED, NAMED], ids=["numbers", "names"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_gives_the_same_graph_with_no_warning(skerry, variant, graph):
    body = VARIANTS[variant](graph)
    assert check_read(skerry, body, graph, directed=True) == []
    check_components(skerry.label(body, min_weight=0.75).json(), at_least(graph, 0.75))


@pytest.mark.parametrize("graph", [NUMBERED, NAMED], ids=["numbers", "names"])
@pytest.mark.parametrize("title", ["Links of 2024\n", "Links,,\n,,\n", "Made by: me, here\nv2\n"])
@pytest.mark.parametrize("header", [True, False])
def test_titles_are_skipped(skerry, graph, title, header):
    if graph is NAMED and not header and title != "Links of 2024\n":
        title = "All the links\n"  # with commas after it, it could be a vertex with no edge
    warnings = check_read(skerry, title + table(graph, header=header), graph, directed=True)
    assert len(warnings) == 1 and "title" in warnings[0]


PAIRS = frame(NUMBERED).to_numpy()
WRITERS = {
    "networkx": lambda: written(lambda out: nx.write_edgelist(NUMBERED, out)),
    "networkx, weighted": lambda: written(lambda out: nx.write_weighted_edgelist(NUMBERED, out)),
    "savetxt": lambda: written(np.savetxt, PAIRS),
    "savetxt, aligned": lambda: written(np.savetxt, PAIRS, fmt="%8d %8d %7.3f"),
    "savetxt, header": lambda: written(np.savetxt, PAIRS[:, ::-1], fmt="%g", delimiter=",",
                                       header="weight,target,source"),
    "float ids": lambda: frame(NUMBERED).astype(float).to_csv(index=False),
    "remarks": lambda: table(NUMBERED, header=False, sep=" ").replace("\n", " # seen, twice\n"),
    "tabs and spaces": lambda: "".join(f"{u:g} {v:g}\t{w}\n" for u, v, w in PAIRS),
    "spaces and decimal commas": lambda: table(NUMBERED, header=False, sep=" ", decimal=","),
    "spaces after commas, and an index": lambda: table(NUMBERED, index=True).replace(",", ", "),
    "spaces after commas": lambda: table(NUMBERED).replace(",", ", "),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_tables_of_numbers(skerry, writer):
    body = WRITERS[writer]()
    assert check_read(skerry, body, at_least(NUMBERED, 0.5), directed=True, min_weight=0.5) == []


@pytest.mark.parametrize("seed", range(12))
def test_any_text_survives_as_an_id(skerry, seed):
    pick = random.Random(seed)
    ids = ["".join(pick.choices(',;|\t"\' \n#%ab1é', k=pick.randint(1, 12))) for _ in range(60)]
    graph = random_graph(ids, 70, seed)
    body = table(graph, sep=",;\t"[seed % 3], quoting=csv.QUOTE_NONNUMERIC)
    check_components(skerry.label(body).json(), graph)


WORDS = "word1,word2\ncat,dog\ndog,eel\nsource,target\nhen,ibis\n"


@pytest.mark.parametrize("body, options, vertices, warning", [
    ("alice,bob\nbob,dave\n", {}, ["alice", "bob", "dave"], None),
    ("alice,bob\ncarol,dave\n", {"header": False}, ["alice", "bob", "carol", "dave"], None),
    ("alice,bob\ncarol,dave\n", {"header": True}, ["carol", "dave"], None),
    ("source,target\na,b\n", {"header": False}, ["a", "b", "source", "target"], None),
    ("cat,dog\n1,2\n", {}, [1, 2], None),
    ("0,1\n5,1\n", {}, [0, 1, 5], None),
    ("0,1\n2,3\n", {}, [0, 1, 2, 3], None),
    ("0,1\n5,6\n", {"header": True}, [5, 6], None),
    ("id1,id2\n1,2\n", {}, [1, 2], None),
    ("node1,node2\nnode2,node3\n", {}, ["node1", "node2", "node3"], None),
    ("a b c d\n1 2 3 4\n", {"columns": "D,b"}, [2, 4], None),
    ("1,2,3\n4,5,6\n", {"columns": "2,0"}, [1, 3, 4, 6], None),
    ("id1,id2,kind\n1,2,3\n", {}, [1, 2], None),
    ("score,record_id_l,record_id_r\n0.5,7,8\n", {}, [7, 8], None),
    ('"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n', {}, ["a", "b", "c"], None),
    (",1,2\n,2,5\n", {}, [1, 2, 5], None),
    ("source,target\n#c,#go\n# note, here\n", {}, ["#c", "#go"], None),
    ("source,target\n1,2\n# 2,3\n#so,far\n", {}, [1, 2], None),
    ("source,target\n1,2\nsource,target\n2,3\n", {}, [1, 2, 3], "line 3"),
    ("1 2\n2 3\n3 4 5 6\n", {"columns": "0,1"}, [1, 2, 3, 4], None),
    ("1 2\n2 3 0.5\n3 4\n", {}, [1, 2, 3, 4], None),
    ("1,2\n2,3\nTotal,2\n", {}, [1, 2, 3], "line 3"),
    ("4 1\n1 2\n", {}, [1, 2, 4], None),
    ("source,target\nZoë,€\n".encode("cp1252"), {}, ["Zoë", "€"], "Windows-1252"),
    ("[bot],x\n", {"header": False}, ["[bot]", "x"], None),
    ("source,target,weight\n1,2,5\nTotal,,5\n,,\n", {}, [1, 2], "line 3"),
    ("source,target\nTotal,\na,b\n", {}, ["Total", "a", "b"], None),
    ("source,target\na,b\nTotal,\n", {}, ["Total", "a", "b"], None),
    ("| source | target |\n|---|--:|\n| 1 | 2 |\n", {}, [1, 2], "Line 2"),
    ("source,target\n", {}, [], None),
    ("# Nodes: 9 Edges: 0\n", {}, [], None),
    ("1 22 0.5", {}, [1, 22], None),
    ("0 1\n1 0\n", {}, [0, 1], None),
    ("0 1 1\n1 0 1\n", {"input": "graph"}, [0, 1], None),
    (WORDS, {"header": True}, ["cat", "dog", "eel", "hen", "ibis", "source", "target"], None),
    (WORDS, {"header": True, "columns": "0,1", "format": "edges"},
     ["cat", "dog", "eel", "hen", "ibis", "source", "target"], None),
    ("John Smith,\na,b\n", {"header": False}, ["John Smith", "a", "b"], None),
    ("John Smith,\na,John Smith\n", {}, ["John Smith", "a"], None),
    ("My links,\nfrom,to\na,b\n", {"format": "edges"}, ["a", "b"], "title"),
    ("My links,\nfrom,to\na,b\n", {"header": True}, ["a", "b"], "title"),
    ("My links,\nx,y\na,b\n", {"columns": "x,y"}, ["a", "b"], "title"),
    ("Values,\nperson,friend\na,b\n", {}, ["a", "b"], "title"),
    ("Links\nx,y\na,b\n", {"header": True}, ["a", "b"], "title"),
    # R's numbers.
    ('"from","to"\n99999,1e+05\n100000,100001\n-1.2e+07,6\n', {},
     [-12000000, 6, 99999, 100000, 100001], None),
    # Rows' names, from R and from pandas, after rows were filtered out.
    ('"from" "to"\n"2" 10 20\n"5" 20 30\n', {}, [10, 20, 30], None),
    ('"x" "y"\n"2" 10 20\n"5" 20 30\n', {}, [10, 20, 30], None),
    ('"x"\t"y"\n"first"\t10\t20\n"last"\t20\t30\n', {}, [10, 20, 30], None),
    (" from to\n2 10 20\n5 20 30\n", {}, [10, 20, 30], None),
    # The size line of a matrix.
    ("7 7 2\n2 1 1\n4 3 1\n", {"header": True}, [1, 2, 3, 4], None),
    ("1 2 2\n2 3 1\n4 3 1\n", {}, [1, 2, 3, 4], None),
])
def test_what_is_skipped_is_said(skerry, body, options, vertices, warning):
    reply = skerry.label(body, **options).json()
    assert vertices_of(reply) == vertices
    warnings = reply.get("warnings", [])
    assert any(warning in text for text in warnings) if warning else warnings == []


@pytest.mark.parametrize("body, options, status, words", [
    ("1 2\n\n3 4\n5\n", {}, 400, "line 4"),
    ("10 20\r\n" * 500 + "5\r\n" + "10 20\r\n" * 50, {}, 400, "line 501"),
    ("1 2\n" * 500 + "1 3\n" + "1 2\n" * 50, {"num_vertices": 3}, 422, "3 at line 501"),
    ('source,target\n"a\nb",c\n"d,e\nf,g\n', {}, 400, "line 4"),
    ("source,target\na,b\nSmith, J,c\n", {}, 400, "line 3"),
    ("1,2,0.5\n2,3,high\n", {"min_weight": 1}, 400, '"high" on line 2'),
    ("1,2\n2,3\n", {"min_weight": 1}, 422, "min_weight"),
    ("source,target,cost,score\n1,2,3,4\n", {"min_weight": 1}, 400, "weight_column=score"),
    ("match_weight,match_probability,unique_id_l,unique_id_r\n1.0,0.667,1,2\n5,0.97,3,4\n",
     {"min_weight": 0.9}, 400, "weight_column=match_weight or weight_column=match_probability"),
    ("a,b,w\n1,2,x\n", {"min_weight": 1, "weight_column": "w"}, 400, 'line 2, in column "w"'),
    ("a,b\n1,2\n", {"source_columns": "a"}, 400, "target_columns"),
    ("a,b\n1,2\n", {"source_columns": "a,b", "target_columns": "b"}, 400, "equally many"),
    ("Paris Rome {}\nNew York Rome {}\nOslo Rome {}\n", {}, 400, "line 2"),
    ("```csv\nsource,target\n1,2\n```\n", {}, 400, "Line 1 has a Markdown code fence"),
    ("1 2\n2\u00a03\n", {}, 400, "Line 2 has a no-break space"),
    ("1,2,\u22120.5\n", {"min_weight": 0}, 400, "typographic minus"),
    ("a,b\n1,2\n", {"columns": "a,c"}, 422, '"a", "b"'),
    ("1,2\n", {"columns": "0,2"}, 422, "columns="),
    ("0 1 0\n1 1 0\n0 0 1\n", {}, 400, "input=image"),
    ("source,target,weight1,2,0.5", {}, 400, "--data-binary"),
    ("# Directed graph" + "30\t14" * 40, {}, 400, "--data-binary"),
    ("a binds b\nc binds d\n", {}, 400, "columns="),
    ("1 22 33 44 5", {}, 400, "--data-binary"),
    ("1,2\n3,4\n".encode("utf-16")[:-1], {"format": "edges"}, 400, "byte 16"),
    (b"1,2\n3,\x004\n", {"format": "edges"}, 400, "byte 6"),
    (bytes(range(1, 200)), {}, 415, "format=raw"),
    (written(lambda out: nx.write_graphml(NUMBERED, out)), {}, 415, "GraphML"),
    (written(lambda out: nx.write_gml(NUMBERED, out)), {}, 415, "GML"),
    ("1,0,1\n,\n1,0,1\n", {"input": "image"}, 400, "line 2"),
    ("1,0\n1\n", {"input": "image"}, 400, "line 2"),
    ("1,0\n1,x\n", {"input": "image"}, 400, '"x" at line 2'),
    ("0,1,2\n1,1,0\n", {"input": "image"}, 400, "header="),
], ids=lambda value: str(value)[:20])
def test_refusals_say_where_and_why(skerry, body, options, status, words):
    assert words in skerry.label(body, **options).problem(status)


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
@pytest.mark.parametrize("data", [True, False])
def test_networkxs_tuples_stay_whole(skerry, delimiter, data):
    grid = nx.disjoint_union(nx.Graph(), nx.grid_2d_graph(2, 3))
    grid = nx.relabel_nodes(grid, {n: ((n, "a"), n // 2) if n % 2 else (n, 0) for n in grid})
    body = written(lambda out: nx.write_edgelist(grid, out, delimiter=delimiter, data=data))
    check_components(skerry.label(body).json(), nx.relabel_nodes(grid, str))


def test_long_decimals_are_rounded_as_python_rounds_them(skerry):
    pick = random.Random(3)
    halfway = [f"{2**53 + 1}.0", f"{2**53 + 1}.001", f"{2**52}.5", f"{2**52 + 1}.5"]
    digits = [str(pick.randrange(10**15, 2**64)) for _ in range(120)]
    texts = halfway + [f"{text[:n % 17] or 0}.{text[n % 17:]}" for n, text in enumerate(digits)]
    weights = np.array([float(text) for text in texts])
    cuts = [*weights, *np.nextafter(weights, np.inf)]
    body = "".join(f"{2 * n + 2},{2 * n + 3},{text}\n" for n, text in enumerate(texts))
    reply = skerry.label(body, min_weight=tuple(map(float, cuts))).json()
    assert reply["counts"] == [2 * len(texts) - np.sum(weights >= cut) for cut in cuts]


def test_missing_weights_are_left_out_with_a_warning(skerry):
    body = "source;target;weight\n1;2;1.234,5\n2;3;\n3;4;NaN\n4;5;999,9\n"
    reply = skerry.label(body, min_weight=1000).json()
    assert reply["labels"] == [0, 0, 1, 2, 3]
    assert "2 in all" in reply["warnings"][0]


@pytest.mark.parametrize("body, directed", [
    ("# Directed graph (each unordered pair of nodes is saved once): x.txt\n1\t2\n", True),
    ("% asym unweighted\n1 2\n", True),
    ("Source,Target,Type\n1,2,Directed\n", True),
    ('[{"source": 1, "target": 2, "type": "directed"}]', True),
    (columns_body({"Source": [1], "Target": [2], "Type": ["Directed"]}), True),
    ("# Undirected graph\n1\t2\n", False),
    ("# directed: false\n1\t2\n", False),
    ("# A directed graph,\n# made undirected\n1\t2\n", False),
    ("Source,Target,Type\n1,2,Undirected\n", False),
    ("Source,Target,Type\n1,2,Directed\n1,2,Produced\n", False),
], ids=lambda value: str(value)[:20])
def test_searches_follow_a_declared_direction(skerry, body, directed):
    reply = skerry.bfs(body, source=2).json()
    assert reply["distances"] == [-1 if directed else 1, 0] and "warnings" not in reply
    overruled = skerry.bfs(body, source=2, directed=not directed).json()
    assert overruled["distances"] == [1 if directed else -1, 0]


PIXELS = np.random.default_rng(5).integers(0, 3, (9, 11)) / 2
GRIDS = {
    "savetxt": (written(np.savetxt, PIXELS), {}),
    "pandas": (pd.DataFrame(PIXELS).to_csv(), {}),
    "pandas, no index": (pd.DataFrame(PIXELS).to_csv(index=False), {"header": True}),
    "booleans": (pd.DataFrame(PIXELS > 0.5).to_csv(index=False, header=False), {}),
    "trailing commas": (written(np.savetxt, PIXELS, delimiter=",", newline=",\n"), {}),
    "excel": ("Plate 1;;\r\n;;\r\n" + pd.DataFrame(PIXELS).replace(0, np.nan).to_csv(
        sep=";", decimal=",", index=False, header=False) + ";;\r\n", {}),
}


@pytest.mark.parametrize("writer", GRIDS)
def test_grids_of_numbers(skerry, writer):
    body, options = GRIDS[writer]
    reply = skerry.label(body, input="image", threshold=0.5, **options).json()
    assert reply["labels"] == scipy.ndimage.label(PIXELS > 0.5)[0].tolist()


def test_a_spreadsheet_error_starts_a_row_of_a_grid_and_no_comment(skerry):
    reply = skerry.label("#by,hand\n#N/A,1\n0,0\n#N/A,1\n", input="image").json()
    assert reply["labels"] == [[0, 1], [0, 0], [0, 2]]
    assert '"#DIV/0!" at line 2' in skerry.label("1,1\n#DIV/0!,1\n", input="image").problem(400)


def test_only_the_empty_rows_inside_a_grid_are_background(skerry):
    reply = skerry.label(",\n1,1\n,\n\n,\n0,1\n,\n", input="image").json()
    assert reply["labels"] == [[1, 1], [0, 0], [0, 0], [0, 2]]
    assert "inside the grid" in reply["warnings"][0]
