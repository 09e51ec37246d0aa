"""An id comes back as it went in, so a result merges with the caller's table and loses no row."""

import csv
import io
import json
import random

import networkx as nx
import pytest

from graph_files import columns_body, read_columns, vertices_of

TEXTS = ["+4412345", "@bob", "#7", "% x", "//y", "007", "1e3", "1.5", "Zoë", "a,b", 'say "hi"',
         "two\nlines", "Total", "none", "-", "(0, 1)", "[1]", "{x}", "\\", "source"]
POOLS = {
    "integers": [0, 1, 2, 7, -5, 100_000, 2**53 + 1, -2**63],
    "text": TEXTS,
    "digits": ["1", "2", "7", "10", "-5"],
}
# How the table is read: the options, and the columns of each end.
SHAPES = {
    "plain": ({}, ["source"], ["target"]),
    "bipartite": ({"bipartite": True}, ["source"], ["target"]),
    "keys": ({"source_columns": "a,source", "target_columns": "b,target"},
             ["a", "source"], ["b", "target"]),
}


def as_csv(table):
    out = io.StringIO()
    csv.writer(out).writerows([table, *zip(*table.values())])
    return out.getvalue()


def as_records(table):
    return json.dumps([dict(zip(table, row)) for row in zip(*table.values())])


def random_table(pick, shape, is_typed):
    """In CSV, digits are integers. Only a bipartite graph's two ends may differ in type."""
    names = [name for name in POOLS if is_typed or name != "digits"]
    first, source, target = (POOLS[pick.choice(names)] for _ in range(3))
    pools = {"source": source, "target": target if shape == "bipartite" else source}
    if shape == "keys":
        pools.update(a=first, b=first)
    table = {name: pick.choices(pool, k=12) for name, pool in pools.items()}
    table["target"][pick.randrange(1, 12)] = None
    return table


def ids_of(table, shape):
    """The two ends of each row, as a reply should give them; None for a missing one."""
    def end(row, side):
        parts = [table[name][row] for name in SHAPES[shape][1 + side]]
        if None in parts:
            return None
        return parts[0] if shape == "plain" else (side, *parts) if len(parts) == 1 else tuple(parts)
    return [(end(row, 0), end(row, 1)) for row in range(len(table["source"]))]


def key_parts(arrays):
    parts = []
    while (values := arrays.get(name := f"key/vertices.{len(parts)}")) is not None:
        is_integer = arrays.get(name + ".integer", [False] * len(values))
        parts.append([int(value) if flag else value for value, flag in zip(values, is_integer)])
    return list(zip(*parts))


def labels_by_id(skerry, body, shape, **options):
    """From each form of reply."""
    def parsed(ids):
        return ids if shape == "plain" else [tuple(json.loads(id)) for id in ids]

    reply = skerry.label(body, **options).json()
    yield dict(zip(parsed(vertices_of(reply)), reply["labels"]))
    arrays = read_columns(skerry.label(body, output="columns", **options).ok().body)
    ids = key_parts(arrays) or arrays.get("vertices", range(len(arrays["labels"])))
    assert ("key/sided" in arrays) == (shape == "bipartite")
    yield dict(zip(ids, arrays["labels"]))
    text = skerry.label(body, output="csv", **options).ok().body.decode()
    rows = list(csv.reader(io.StringIO(text, newline="")))[1:]
    own = {str(id): id for id in vertices_of(reply)}
    yield dict(zip(parsed([own[id] for id, _ in rows]), (int(label) for _, label in rows)))


def check_merge(labels, ends):
    graph = nx.Graph(pair for pair in ends if None not in pair)
    graph.add_nodes_from(id for pair in ends for id in pair if id is not None)
    assert labels.keys() == set(graph)
    assert [len({labels[id] for id in component}) for component in nx.connected_components(graph)] \
        == [1] * len(set(labels.values()))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("write", [as_csv, as_records, columns_body])
def test_no_row_is_lost_in_a_merge(skerry, write, shape):
    options = SHAPES[shape][0]
    for seed in range(8):
        table = random_table(random.Random(seed), shape, write is not as_csv)
        for labels in labels_by_id(skerry, write(table), shape, **options):
            check_merge(labels, ids_of(table, shape))

        halves = [{name: values[half] for name, values in table.items()}
                  for half in (slice(8), slice(8, None))]
        skerry.request("PUT", "/graphs/merged", write(halves[0]), **options).ok()
        skerry.request("POST", "/graphs/merged/edges", write(halves[1]), **options).ok()
        for labels in labels_by_id(skerry, None, shape, graph="merged"):
            check_merge(labels, ids_of(table, shape))
    skerry.request("DELETE", "/graphs/merged").ok()


def test_added_keys_take_the_types_of_the_graphs(skerry):
    options = SHAPES["keys"][0]
    typed = columns_body({"a": ["crm"], "source": ["1"], "b": ["crm"], "target": ["2"]})
    skerry.request("PUT", "/graphs/keyed", typed, **options).ok()
    added = "a,source,b,target\ncrm,2,crm,3\n"
    skerry.request("POST", "/graphs/keyed/edges", added, **options).ok()
    found = skerry.bfs(None, graph="keyed", source='["crm",1]', target='["crm","3"]').json()
    assert found["path"] == ['["crm","1"]', '["crm","2"]', '["crm","3"]']
    skerry.request("DELETE", "/graphs/keyed").ok()


@pytest.mark.parametrize("edges, vertices", [
    ([[("a", 1), ("é", 2)], [("a", 3), None]], ['["a",1]', '["a",3]', '["é",2]']),
    ([[("a", 1), ("a", "1")]], ['["a","1"]', '["a",1]']),
    ([[("a", 1), "b"], [(0.5, 1, 2), 7]], ["7", '["a",1]', "[0.5,1,2]", "b"]),
])
def test_tuples_in_json_keep_the_types_of_their_parts(skerry, edges, vertices):
    assert skerry.label({"edges": edges}).json()["vertices"] == vertices
