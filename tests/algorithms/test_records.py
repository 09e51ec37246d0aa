"""Tables of records, against NetworkX on the graph of records and their values."""

import collections
import csv
import io
import json
import random

import networkx as nx
import numpy as np
import pytest

from graph_files import ascending, check_components, columns_body, post_parts, vertices_of

LINKS = ["email", "phone", "band:hash"]


def random_table(rows, seed, spell):
    """Ids repeat, a fifth of the values are missing, and the phone 0 is a placeholder."""
    pick = random.Random(seed)

    def column(make):
        return [make() if pick.random() > 0.2 else None for _ in range(rows)]

    return {"city": column(lambda: pick.choice(["Oslo", "New York", "a, b"])),
            "id": [spell(pick.randrange(2 * rows) - 5) for _ in range(rows)],
            "email": column(lambda: f"é{pick.randrange(3 * rows)}@example.com"),
            "phone": column(lambda: pick.randrange(4 * rows) * (pick.random() > 0.1)),
            "band": column(lambda: pick.randrange(3)),
            "hash": column(lambda: pick.randrange(rows) * 2**45 - 2**62)}


def expected(table, ids, most=None):
    """The graph of the records, and how many values more than `most` of them hold."""
    holders = collections.defaultdict(set)
    for link in LINKS:
        for id, *value in zip(ids, *(table[name] for name in link.split(":"))):
            if None not in value:
                holders[link, tuple(value)].add(id)
    kept = [records for records in holders.values() if most is None or len(records) <= most]
    graph = nx.empty_graph(ids, nx.MultiGraph)
    for records in kept:
        nx.add_path(graph, records)
    return graph, len(holders) - len(kept)


def as_csv(table):
    out = io.StringIO()
    csv.writer(out).writerows([table, *zip(*table.values())])
    return out.getvalue()


def as_json_lines(table):
    return "".join(json.dumps({name: value for name, value in zip(table, row) if value is not None})
                   + "\n" for row in zip(*table.values()))


def check(reply, table, ids, most=None):
    graph, ignored = expected(table, ids, most)
    check_components(reply, graph)
    assert (reply["num_edges"], reply.get("ignored_values", 0)) == (len(graph.edges), ignored)
    assert reply["stats"]["size"] == np.bincount(reply["labels"]).tolist()


@pytest.mark.parametrize("write, rows, spell", [
    (as_csv, 60, int), (as_json_lines, 60, "c{}".format), (columns_body, 60, int),
    (as_csv, 2500, "c{}".format)])
def test_records_that_share_a_value_are_joined(skerry, write, rows, spell):
    table = random_table(rows, rows, spell)
    body, options = write(table), {"link_by": ",".join(LINKS), "fields": "labels,stats"}
    check(skerry.label(body, **options).json(), table, range(rows))
    for most in (None, 1, 3) if rows < 100 else (3,):
        reply = skerry.label(body, id_column="id", max_shared=most, **options).json()
        check(reply, table, table["id"], most)


def test_long_chunks_are_read_where_they_lie(skerry):
    table = random_table(17_000, 1, int)
    reply = skerry.label(columns_body(table, chunk_rows=16_500), id_column="id", max_shared=9,
                         link_by=",".join(LINKS), fields="labels,stats").json()
    check(reply, table, table["id"], 9)


@pytest.mark.parametrize("body, options, labels", [
    ("a,b\nx,y\ny,x\n", {"link_by": "a,b"}, [0, 1]),
    ("a,b\n1,23\n12,3\n1,23\n1,\n1,\n", {"link_by": "a:b"}, [0, 1, 0, 2, 3]),
    ("a,b\n1,2\n,\n\n1,3\n", {"link_by": "a"}, [0, 1, 0]),
    ("name\nAnn Lee\nAnn Roe\nAnn Lee\n", {"link_by": "name"}, [0, 1, 0]),
    ("dc:title,n\nx,1\nx,2\n", {"link_by": "dc:title"}, [0, 0]),
    ("7,a\n8,b\n9,a\n", {"link_by": 1, "id_column": 0}, [0, 1, 0]),
    ("id,phone\n1,NA\n2,NA\n3,55.0\n4,55\n", {"link_by": "phone"}, [0, 1, 2, 2]),
    ("id,mail\n1,n/a\n2,n/a\n3,x\n", {"link_by": "mail", "missing": "n/a"}, [0, 1, 2]),
    ("id,v\n1,a\n1,a\n1,a\n2,a\n", {"link_by": "v", "id_column": "id", "max_shared": 2}, [0, 0]),
    ('{"a": 1}\n' * 41 + '{"b": 5}\n' * 2, {"link_by": "a,b"}, [0] * 41 + [1, 1]),
    ("id,v\n", {"link_by": "v", "id_column": "id"}, []),
    ("id,v\n", {"link_by": "v"}, []),
], ids=lambda value: str(value)[:24])
def test_small_tables(skerry, body, options, labels):
    assert skerry.label(body, **options).json()["labels"] == labels


TABLE = "id,email\n1,a\n2,a\n"


@pytest.mark.parametrize("body, options, status, words", [
    (TABLE, {"link_by": "mail"}, 422, '"id", "email"'),
    (TABLE + ",b\n", {"id_column": "id"}, 422, "line 4 has no id"),
    (TABLE + "3,N/A\n", {}, 400, "missing=N/A"),
    (columns_body({"email": ["a", "NULL"]}), {}, 400, "missing=NULL"),
    (TABLE + "(2 rows)\n", {}, 400, "line 4"),
    (TABLE + "3,b,c\n", {}, 400, "line 4"),
    ("id,email\n1,4.41E+11\n", {}, 422, "lost digits"),
    (TABLE, {"min_weight": 1}, 422, "min_weight"),
    (TABLE, {"directed": True}, 422, "directed"),
    (TABLE, {"fields": "degrees"}, 422, "link_by"),
    (TABLE, {"fields": "bridges"}, 422, "link_by"),
    (TABLE, {"measure": "edges"}, 422, "link_by"),
    (TABLE, {"link_by": None, "max_shared": 2}, 422, "max_shared"),
    ({"edges": [[1, 2]], "link_by": "a"}, {"link_by": None}, 422, "link_by"),
], ids=lambda value: str(value)[:24])
def test_refusals(skerry, body, options, status, words):
    assert words in skerry.label(body, **{"link_by": "email", **options}).problem(status)


def test_a_list_of_vertices_is_refused(skerry):
    parts = {"file": TABLE, "vertices": "9\n"}
    assert "records" in post_parts(skerry, "/label", parts, link_by="email").problem(422)


def test_resident_records(skerry):
    table = random_table(60, 2, "c{}".format)
    options = {"id_column": "id", "link_by": ",".join(LINKS), "max_shared": 3}
    put = skerry.request("PUT", "/graphs/records", as_csv(table), **options).json()
    assert put["ignored_values"] == expected(table, table["id"], 3)[1] > 0
    reply = skerry.label(None, graph="records", fields="labels,stats").json()
    check(reply, table, table["id"], 3)
    assert vertices_of(reply) == ascending(set(table["id"]))
    assert "link_by" in skerry.bfs(None, graph="records", source=table["id"][0]).problem(422)
    added = skerry.request("POST", "/graphs/records/edges", as_csv(table), **options)
    assert "link_by" in added.problem(422)
    skerry.request("DELETE", "/graphs/records").ok()
