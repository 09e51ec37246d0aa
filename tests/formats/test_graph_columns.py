"""The columns format both ways, keys of several columns, and lists of ids beside a graph."""

import csv
import importlib
import io
import json
import random
import re
import struct

import networkx as nx
import numpy as np
import pytest

from daemon import ROOT, npy
from graph_files import (NAMES, at_least, check_components, check_read, columns_body, post_parts,
                         random_graph, read_columns, vertices_of)


def as_csv(table):
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows([table, *zip(*table.values())])
    return out.getvalue()


def key(*parts):
    return json.dumps(parts, separators=(",", ":"), ensure_ascii=False)


def run_example(page):
    """The variables that the page's Python leaves."""
    text, scope = (ROOT / "docs" / page).read_text(encoding="utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], scope)
    return scope


def test_the_pages_example(skerry):
    reply = skerry.label(run_example("columns-format.md")["body"], output="columns").ok()
    assert read_columns(reply.body) == {"vertices": [1, 2, 3, 7, 8], "labels": [0, 0, 0, 1, 1]}


@pytest.mark.parametrize("table, options", [
    ({"target_id": [1, 2], "source_id": [5, 6]}, {}),
    ({"a": [1, 2], "b": [3, 4], "c": [0.5, 1]}, {"min_weight": 0.7}),
    ({"id": [0, 1], "user": [3, 4], "friend": [4, 9]}, {}),
    ({"score": [0.5, None], "id_l": ["a", "NULL"], "id_r": ["", "b"]}, {"min_weight": 0}),
    ({"source": [1, None, 7], "target": [2.0, 3.0, None]}, {}),
    ({"source": [1, 20], "target": ["x", "1"]}, {}),
    ({"source": [1, 20], "target": [3, 1]}, {"ids": "string"}),
    ({"source": [1, 2], "target": [3, 1], "weight": ["0,5", "NA"]}, {"min_weight": 0.5}),
    ({"source": [1, 2], "target": [3, 1]}, {"num_vertices": 5}),
    ({"p": [1, 2], "q": [3, 4], "r": [4, 1]}, {"columns": "R,0"}),
    ({"a": [1], "b": [2], "cost": [3], "score": [4]}, {"min_weight": 1}),
    ({"a": [1], "b": [2]}, {"columns": "a,c"}),
], ids=str)
def test_a_table_is_read_as_its_csv_is(skerry, table, options):
    def outcome(body):
        reply = json.loads(skerry.bfs(body, source=1, directed=True, **options).body)
        labelled = json.loads(skerry.label(body, **options).body)
        return [each.get(name) for each in (reply, labelled)
                for name in ["vertices", "labels", "distances", "num_edges", "warnings", "detail"]]

    expected = outcome(as_csv(table))
    assert any(expected) and outcome(columns_body(table)) == expected


def test_a_column_of_text_stays_text(skerry):
    reply = skerry.label(columns_body({0: ["10", "2"], 1: ["2", "3"]})).json()
    assert reply["vertices"] == ["10", "2", "3"]


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_weights_are_compared_in_their_own_type(skerry, dtype):
    weights = np.array([0.7, np.nextafter(dtype(0.7), dtype(0))], dtype)
    body = columns_body({"source": [0, 2], "notes": None, "target": [1, 3], "weight": weights})
    assert skerry.label(body, min_weight=0.7).json()["labels"] == [0, 0, 1, 2]


@pytest.mark.parametrize("spell", [int, "é{}".format], ids=["integers", "text"])
def test_long_chunks_with_a_few_gaps(skerry, spell):
    ends = np.random.default_rng(1).integers(90_000, size=(2, 70_000)).tolist()
    sources, targets = ([spell(id) for id in side] for side in ends)
    weights = np.resize(np.float32([0.25, 1, 1]), 70_000)
    graph = nx.Graph((u, v) for u, v, w in zip(sources[:-1], targets, weights) if w == 1)
    graph.add_nodes_from(sources + targets[:-1])
    body = columns_body({"source": sources, "target": targets[:-1] + [None], "weight": weights},
                        chunk_rows=20_000)
    check_components(skerry.label(body, min_weight=0.5).json(), graph)


GOOD = columns_body({"source": ["ab", "c"], "target": [1, 2]})
OFFSETS = struct.pack("<3I", 5, 7, 8)


@pytest.mark.parametrize("body, status, words", [
    (columns_body({"u": [1, 2], "v": [3, 4.5]}), 422, 'Row 1 of column "v"'),
    (columns_body({"u": [1], "v": [2.0**53]}), 422, "no exact id"),
    (columns_body({"u": [1], "v": np.float32([2**24])}), 422, "float32"),
    (columns_body({"u": ["a", "b\udcff"], "v": [3, 4]}), 400, 'Row 1 of column "u"'),
    (columns_body({"u": ["a\udcc3", "\udca9"], "v": ["a", "b"]}), 400, 'Row 0 of column "u"'),
    (columns_body({"u": ["a\0"], "v": ["b"]}), 400, "NUL"),
    (columns_body({"u": [1], "v": None}), 422, 'Column "v"'),
    (columns_body({"u": [1], "v": [True]}), 422, 'Column "v"'),
    (columns_body({"u": [1]}), 422, "too few columns"),
    (GOOD.replace(OFFSETS, struct.pack("<3I", 5, 9, 8)), 400, "offset"),
    (GOOD.replace(OFFSETS, struct.pack("<3I", 5, 7, 4)), 400, "cut short"),
    (GOOD[:8] + b"\2" + GOOD[9:], 415, "version 2"),
    (GOOD + GOOD[-32:], 400, "does not fit"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_refusals_say_where_and_why(skerry, body, status, words):
    assert words in skerry.label(body).problem(status)


def test_a_body_that_is_cut_anywhere_is_refused(skerry):
    for size in range(1, len(GOOD)):
        skerry.label(GOOD[:size], format="columns").problem(400)


def test_a_reply_has_what_its_json_has(skerry):
    body = {"edges": list(random_graph([*NAMES, "x" * 2000], 9).edges)}
    reply = skerry.label(body, fields="labels,stats").json()
    arrays = read_columns(skerry.label(body, fields="labels,stats", output="columns").ok().body)
    assert arrays == {"vertices": reply["vertices"], "labels": reply["labels"],
                      **{f"stats/{name}": values for name, values in reply["stats"].items()}}


def test_one_long_id_does_not_widen_the_others(skerry):
    body = {"edges": [[f"a{n}", "x" * (1 if n else 2000)] for n in range(1000)]}
    assert len(skerry.label(body, output="columns").ok().body) < 20_000


KEYS = {"source_columns": "a,b", "target_columns": "c,d"}


@pytest.mark.parametrize("write", [as_csv, columns_body])
@pytest.mark.parametrize("seed", range(3))
def test_different_keys_stay_apart_and_come_back(skerry, write, seed):
    pick = random.Random(seed)
    parts = ["1", "1.0", "01", "-", *("".join(pick.choices('",\\[]\n\1é1', k=2)) for _ in range(5))]
    graph = random_graph([(a, b) for a in parts for b in parts], 50, seed)
    table = dict(zip("abcdw", zip(*[(*u, *v, w) for u, v, w in graph.edges(data="weight")])))
    reply = skerry.label(write(table), output="columns", weight_column="w", min_weight=0.5,
                         format="edges" if write is as_csv else None, **KEYS)
    arrays = read_columns(reply.ok().body)
    keys = list(zip(arrays["key/vertices.0"], arrays["key/vertices.1"]))
    assert sorted(keys) == sorted(graph)
    assert arrays["vertices"] == [key(*parts) for parts in keys]
    check_components({**arrays, "num_vertices": len(keys)},
                     nx.relabel_nodes(at_least(graph, 0.5), dict(zip(keys, arrays["vertices"]))))


@pytest.mark.parametrize("write", [as_csv, columns_body])
def test_keys_with_integer_and_missing_parts(skerry, write):
    body = write({"a": ["x", "y", "x", "y"], "b": [1, 1, 2**60, 5],
                  "c": ["y", "x", "y", "NA"], "d": [2.0, 2.0, None, 1.0]})
    reply = skerry.label(body, output="columns", **KEYS)
    arrays = read_columns(reply.ok().body)
    assert arrays["key/vertices.1"] == [1, 2**60, 1, 2, 1, 2, 5]
    assert arrays["labels"] == [0, 1, 2, 3, 3, 2, 0]
    [partial] = reply.summary()["warnings"]
    assert "1 in all" in partial
    found = skerry.bfs(body, source=key("x", 1), target=key("y", 2), output="columns", **KEYS)
    assert read_columns(found.ok().body)["key/path.0"] == ["x", "y"]


def test_one_word_makes_a_part_text_and_either_spelling_finds_its_keys(skerry):
    body = 'a,b,c,d\nx,1,y,2\nx,"1,200",y,3\n'
    for source in key("x", 1), key("x", "1"), '["x", 1]':
        found = skerry.bfs(body, source=source, target=key("y", 2), **KEYS).json()
        assert found["path"] == [key("x", "1"), key("y", "2")]


PAIRS = [[1, 2], [2, 3], [3, 3]]


@pytest.mark.parametrize("body, options", [
    ("account,device\n1,2\n2,3\n3,3\n", {"bipartite": True, "header": True}),
    ("% bip unweighted\n% 3 3 3\n1 2\n2 3\n3 3\n", {}),
    ({"edges": PAIRS, "bipartite": True}, {}),
    (np.array(PAIRS), {"bipartite": True, "input": "graph"}),
    (columns_body(dict(enumerate(zip(*PAIRS)))), {"bipartite": True}),
], ids=["csv", "konect", "json", "npy", "columns"])
def test_bipartite_ids_start_with_their_side(skerry, body, options):
    graph = nx.Graph((key(0, u), key(1, v)) for u, v in PAIRS)
    assert check_read(skerry, body, graph, **options) == []


def test_an_option_overrules_konect(skerry):
    assert skerry.label("% bip unweighted\n1 2\n2 3\n", bipartite=False).json()["count"] == 1


def lists_of(ids):
    lines = io.StringIO()
    csv.writer(lines).writerows([id] for id in ids)
    return [lines.getvalue(), "unique_id\n" + lines.getvalue(), json.dumps(ids), npy(np.array(ids)),
            columns_body({"id": ids}), as_csv({"": range(len(ids)), "id": ids}).encode("utf-16")]


@pytest.mark.parametrize("ids", [[9, -4, 2**60, 5, 3], ["New York", "#tag", "Smith, J", "é", "7"]],
                         ids=["integers", "text"])
def test_vertices_may_come_beside_the_edges(skerry, ids):
    edges = as_csv({"source": ids[2:4], "target": ids[3:], "weight": [1, 0]})
    graph = nx.Graph([ids[2:4]])
    graph.add_nodes_from(ids)
    for listed in lists_of(ids[:3]):
        parts = {"file": edges, "vertices": listed}
        reply = post_parts(skerry, "/label", parts, min_weight=1).json()
        check_components(reply, graph)
        assert not reply.get("warnings")


@pytest.mark.parametrize("listed, vertices, warning", [
    ("id,\n7,\n", [1, 2, 7], None),
    ("All records\n\nrecord_id\n7\n", [1, 2, 7], "after line 3"),
    ("customer\n7\n", [1, 2, 7], None),
    ("David\nSigrid\n", ["1", "2", "David", "Sigrid"], None),
    ("cat\nbid\n", ["1", "2", "bid", "cat"], None),
    ("node1\nnode2\n", ["1", "2", "node1", "node2"], None),
    ("", [1, 2], None)])
def test_the_header_of_a_list(skerry, listed, vertices, warning):
    reply = post_parts(skerry, "/label", {"file": "1 2\n", "vertices": listed}).json()
    assert reply["vertices"] == vertices
    assert warning in reply["warnings"][0] if warning else not reply.get("warnings")


@pytest.mark.parametrize("listed", ["set,id\nx,1\nz,9\n", '[["x", 1], ["z", "9"]]',
                                    columns_body({"set": ["x", "z"], "id": [1, 9]})],
                         ids=["csv", "json", "columns"])
def test_a_list_of_keys(skerry, listed):
    parts = {"file": "a,b,c,d\nx,1,y,1\n", "vertices": listed}
    reply = post_parts(skerry, "/label", parts, **KEYS).json()
    assert vertices_of(reply) == [key("x", 1), key("y", 1), key("z", 9)]


@pytest.mark.parametrize("write", [as_csv, columns_body])
def test_a_lists_columns_are_found_by_name(skerry, write):
    parts = {"file": "set_l,id_l,set_r,id_r\nx,1,y,1\n",
             "vertices": write({"id": [1, 9], "city": ["Oslo", "Graz"], "set": ["x", "z"]})}
    reply = post_parts(skerry, "/label", parts, source_columns="set_l,id_l",
                       target_columns="set_r,id_r").json()
    assert vertices_of(reply) == [key("x", 1), key("y", 1), key("z", 9)]


@pytest.mark.parametrize("listed, options, status, words", [
    ("code,city\n1,Oslo\n", {}, 400, "id_column=code or id_column=city"),
    ("```\na\n```\n", {}, 400, "fence"),
    ("[1, true]", {}, 400, "byte 4"),
    (npy(np.array([1.5])), {}, 422, "1.5"),
    (npy(np.eye(2, dtype=int)), {}, 422, "(2, 2)"),
    ("1\n", {"num_vertices": 9}, 422, "count"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_list_is_named(skerry, listed, options, status, words):
    parts = {"file": "1 2\n", "vertices": listed}
    detail = post_parts(skerry, "/label", parts, **options).problem(status)
    assert "`vertices`" in detail and words in detail


def test_the_recipe_joins_each_record_to_its_cluster(skerry, monkeypatch):
    importlib.import_module("client_package")
    monkeypatch.setenv("SKERRY_URL", skerry.url)
    monkeypatch.chdir(ROOT)
    joined = run_example("recipes/records.md")["joined"]
    assert joined.groupby("label")["city"].agg(list).tolist() == [
        ["Lyon", "Lyon", "lyon"], ["Oslo", "OSLO"], ["Lyons"], ["Graz"]]
