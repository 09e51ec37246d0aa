"""JSON bodies: images, and graphs in each of their forms."""

import json
import random

import networkx as nx
import numpy as np
import pytest
import scipy.ndimage

from graph_files import NAMES, at_least, check_components, check_read, random_graph

NAMED = random_graph(NAMES + ["😀", "back\\slash", "]}"], 24)
COUNTED = random_graph(range(30), 30)
COUNTED.add_nodes_from(range(32))
STYLES = [{}, {"separators": (",", ":")}, {"indent": "\t", "ensure_ascii": False}]


@pytest.mark.parametrize("style", STYLES, ids=str)
@pytest.mark.parametrize("graph", [NAMED, COUNTED], ids=["names", "numbers"])
def test_edges(skerry, graph, style):
    lone = list(nx.isolates(graph))
    body = json.dumps({"edges": list(graph.edges), "vertices": lone, "directed": True}, **style)
    assert check_read(skerry, body, graph) == []
    for edges in graph.edges(data="weight"), graph.edges(data=True):
        body = json.dumps({"vertices": lone, "edges": list(edges), "min_weight": 0.75}, **style)
        check_read(skerry, body, at_least(graph, 0.75), directed=True)
        check_read(skerry, {"vertices": lone, "edges": list(edges)}, graph, directed=True)


@pytest.mark.parametrize("key", ["links", "edges"])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiDiGraph])
@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_node_link(skerry, kind, key):
    graph = kind(NAMED, name="friends", edges=[1, 2])
    graph.add_node("alone", source={"id": [1, None]})
    data = nx.node_link_data(graph)
    data[key] = data.pop("links" if "links" in data else "edges")
    check_read(skerry, data, graph)
    check_read(skerry, data, at_least(graph, 0.75), min_weight=0.75)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_tuples_as_nodes(skerry):
    body = json.dumps(nx.node_link_data(nx.grid_2d_graph(2, 2)), indent=2)
    reply = skerry.label(body).json()
    assert (reply["vertices"], reply["count"]) == (["[0,0]", "[0,1]", "[1,0]", "[1,1]"], 1)


def test_adjacency(skerry):
    check_read(skerry, {"adjacency": [list(COUNTED[v]) for v in sorted(COUNTED)]}, COUNTED)
    check_read(skerry, {"adjacency": nx.to_dict_of_lists(NAMED)}, NAMED)


def test_csr(skerry):
    matrix = nx.to_scipy_sparse_array(COUNTED, sorted(COUNTED), format="csr")
    body = {"indices": matrix.indices.tolist(), "indptr": matrix.indptr.tolist()}
    check_read(skerry, body, COUNTED)
    check_read(skerry, {**body, "data": matrix.data.tolist()}, at_least(COUNTED, 2), min_weight=2)


def test_options_may_follow_the_data_that_they_govern(skerry):
    assert skerry.label('{"edges": [[10, 9]], "ids": "string"}').json()["vertices"] == ["10", "9"]
    assert skerry.label('{"edges": [[1, 2]], "num_vertices": 4}').json()["labels"] == [0, 1, 1, 2]


def test_utf_16_as_powershell_writes_it(skerry):
    body = json.dumps({"edges": list(NAMED.edges)}, ensure_ascii=False).encode("utf-16")
    check_components(skerry.label(body).json(), NAMED)


@pytest.mark.parametrize("values", [
    [1, 255], [1, 256], [255, -1], [-128, 127, -129], [65535, 65536], [2**31, -1], [-2**31, 2**32],
    [2**64 - 1, 2**64 - 2], [-2**63, 2**63 - 1, 2**63 - 2], [200, -70000, 0.1, 2**53],
    [1 + 2**-52, 1, 1e300],
], ids=str)
def test_pixel_values_stay_exact(skerry, values):
    reply = skerry.label({"image": [values]}, mode="value", fields="stats").json()
    assert reply["stats"]["value"] == values


@pytest.mark.parametrize("shape", [(1, 1), (7, 1), (13, 17), (3, 4, 5)])
def test_images(skerry, shape):
    mask = np.random.default_rng(3).random(shape) < 0.5
    labels = scipy.ndimage.label(mask)[0].tolist()
    for pixels in mask, mask * 1, np.where(mask, 0.5, np.nan), np.where(mask, 1, None):
        assert skerry.label({"image": pixels.tolist()}).json()["labels"] == labels


@pytest.mark.parametrize("body, status, words", [
    ('{"edges": [[0, 1],]}', 400, "byte 18"),
    ('{"edges": [[0, 1]', 400, "ends at byte 17"),
    ('{"edges": [[0, 1] [1, 2]]}', 400, "byte 18"),
    ('{"edges": [[0, 1, "directed": true}', 400, "byte 28"),
    ('{"edges": [[0, 01]]}', 400, "byte 15"),
    ('{"edges": [[0]]}', 400, "byte 11"),
    ('{"edges": [[0, 1, 2, 3]]}', 400, "byte 19"),
    ('{"edges": [[0, true]]}', 400, "byte 15"),
    ('{"edges": [["\\ud800", 1]]}', 400, "byte 13"),
    ('{"edges": [["\\u0000", 1]]}', 400, "byte 13"),
    ('{"edges": []} {}', 400, "byte 14"),
    ('// saved today\n{"image": [[1, 0]]}', 400, "byte 0"),
    ('{"adjacency": {"%s": [1]}}' % ("x" * 1025), 422, "1024 bytes"),
    ("{'edges': []}", 400, "double quotes"),
    ("[[0, 1], [1, 2]]", 400, '{"edges"'),
    ('{"edges": [], "edges": []}', 400, "second"),
    ('{"edges": [], "image": [[1]]}', 400, "both"),
    ('{"edgs": []}', 400, "edgs"),
    ('{"edges": [], "nodes": [{"a": ' + "[" * 100000, 400, "64 deep"),
    ('{"edges": [[0, 1]], "min_weight": 1}', 422, "byte 11"),
    ('{"edges": [[0, 5]], "num_vertices": 5}', 422, "5 at byte 11"),
    ('{"edges": [[0, -1]], "num_vertices": 5}', 422, "-1"),
    ('{"adjacency": [[0, 1, 0], [1, 0, 0], [0, 0, 0]]}', 400, "matrix"),
    ('{"adjacency": [[1], [2]]}', 422, "0 to 1"),
    ('{"adjacency": [[1], []], "num_vertices": 3}', 422, "num_vertices"),
    ('{"indptr": [0, 1]}', 400, "indices"),
    ('{"indptr": [0, 2, 1], "indices": [0]}', 400, "item 2"),
    ('{"indptr": [0, 2], "indices": [0]}', 400, "only 1"),
    ('{"indptr": [0, 1], "indices": [0, 0]}', 400, "more items"),
    ('{"image": [[1, 0], [1]]}', 400, "byte 19"),
    ('{"image": [1, 0]}', 400, "2 deep"),
    ('{"image": [[1, [0]]]}', 400, "byte 15"),
    ('{"image": [["1"]]}', 400, "byte 12"),
    ('{"image": [[18446744073709551616]]}', 422, "64 bits"),
    ('{"image": [[9007199254740993, 0.5]]}', 422, "exact"),
], ids=lambda value: str(value)[:40])
def test_refusals_say_where_and_why(skerry, body, status, words):
    assert words in skerry.label(body).problem(status)


def test_damaged_bodies_are_refused_wherever_python_refuses_them(skerry):
    pick = random.Random(1)
    clean = json.dumps({"edges": [[n, n * 37] for n in range(12)] + [["a\n", -1.5e-7]],
                        "nodes": [{"id": 1, "tags": [{}, [], None]}]})
    refused = 0
    for _ in range(300):
        at = pick.randrange(len(clean))
        body = clean[:at] + pick.choice(["", *'[]{},:"\\0-e. ']) + clean[at + pick.randrange(2):]
        try:
            json.loads(body)
        except ValueError:
            refused += 1
            assert skerry.label(body, format="json").status == 400, body
    assert refused > 100


def test_pairs_of_tuples(skerry):
    reply = skerry.label({"edges": [[("a", 1), ("b", 1)]], "vertices": [("a", 2)]}).json()
    assert reply["vertices"] == ['["a",1]', '["a",2]', '["b",1]']
    assert reply["labels"] == [0, 1, 0]
