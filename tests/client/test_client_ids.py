"""An id comes back as it went in, so a result merged with the caller's table loses no row."""

import datetime
import importlib.util
import random
import uuid

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from client_package import package

pytestmark = pytest.mark.filterwarnings("error::skerry.SkerryWarning")
HAS_ARROW = all(map(importlib.util.find_spec, ("pyarrow", "polars")))

AWKWARD = ["NA", " a", "a ", "#1", "+44", "=x", 'é"', "[1]"]
INTEGERS = {"small": int, "negative": lambda n: 5 - n, "wide": lambda n: 2**62 + n}
TEXTS = {"digits": lambda n: str(1000 + n), "zeros": "{:03}".format,
         "awkward": lambda n: AWKWARD[n % 8] + "," * (n // 8)}
OTHERS = {"uuid": lambda n: uuid.UUID(int=n), "bytes": lambda n: bytes([n, 255]),
          "huge": lambda n: 2**70 + n, "day": lambda n: datetime.date(2020, 1, 1 + n),
          "mixed": lambda n: n if n % 2 else f"v{n}"}
KINDS = {**INTEGERS, **TEXTS, **OTHERS}


def random_table(rng, source_kind, target_kind):
    return pd.DataFrame({end: [KINDS[kind](rng.randrange(20)) for _ in range(25)]
                         for end, kind in (("source", source_kind), ("target", target_kind))}
                        ).assign(weight=1.0)


def forms_of(table, kinds):
    yield {"data": table}
    yield {"data": table.set_index("source")}
    yield {"data": table.set_index(["source", "target"])["weight"]}
    yield {"edges": list(table.itertuples(index=False, name=None))}
    if HAS_ARROW and not {"huge", "mixed", "day"} & set(kinds):
        import polars
        import pyarrow as pa

        yield {"data": pa.Table.from_pandas(table.set_index("source"))}
        yield {"data": polars.DataFrame(table.to_dict("list"))}


def label(client, resident, given, **options):
    if not resident:
        return client.label(**given, **options)
    client.put_graph("merged", **given, **options)
    try:
        return client.label(graph="merged")
    finally:
        client.delete_graph("merged")


def assert_no_row_is_lost(result, sources, targets):
    """By a merge, and with NetworkX's components."""
    found = result.to_pandas()
    keys = list(found.columns[:-1])
    ends = [pd.DataFrame(ids, columns=keys) for ids in (sources, targets)]
    labels = [end.astype(object).merge(found.astype(object), on=keys)["label"] for end in ends]
    assert len(labels[0]) == len(labels[1]) == len(sources)

    graph = nx.Graph(zip(sources, targets))
    vertices = [id if len(keys) > 1 else (id,) for id in result.vertices.tolist()]
    assert sorted(map(repr, vertices)) == sorted(map(repr, graph))  # which shows the types
    members = pd.Series(vertices).groupby(result.labels).agg(frozenset)
    assert set(members) == set(map(frozenset, nx.connected_components(graph)))


@pytest.mark.parametrize("seed", range(24))
def test_a_merge_with_the_callers_table_loses_no_row(client, seed):
    rng = random.Random(seed)
    layout, resident = ("plain", "bipartite", "keys")[seed % 3], seed % 4 == 3
    offered = list({**INTEGERS, **TEXTS} if resident else KINDS)
    kinds = [rng.choice(offered), rng.choice(offered)]
    if layout != "bipartite" and (resident or rng.random() < 0.4):
        kinds[1] = kinds[0]
    table = random_table(rng, *kinds)
    sources, targets = ([(id,) for id in table[end].tolist()] for end in ("source", "target"))
    options = {}
    if layout == "bipartite":
        options = {"bipartite": True}
        sources, targets = [(0, *id) for id in sources], [(1, *id) for id in targets]
    elif layout == "keys":
        options = {"source_columns": "set,source", "target_columns": "set,target"}
        sources, targets = [("7", *id) for id in sources], [("7", *id) for id in targets]
    for given in [{"data": table.assign(set="7")}] if layout == "keys" else forms_of(table, kinds):
        assert_no_row_is_lost(label(client, resident, given, **options), sources, targets)


def test_a_number_beside_its_own_digits_is_refused(client):
    table = pd.DataFrame({"source": [1, 2], "target": ["2", "x"]})
    for given in ({"data": table}, {"data": table.assign(n=3, note="a")},
                  {"edges": [(1, "2"), (2, "x")]}, {"edges": [(1, 2)], "vertices": ["2"]}):
        with pytest.raises(package.SkerryError, match='number 2.*ids="string"') as caught:
            client.label(**given)
        assert caught.value.code == "ambiguous"
    assert client.label(table, ids="string").vertices.tolist() == ["1", "2", "x"]
    assert client.label(table, bipartite=True).count == 2
    counted = pd.DataFrame({"source": ["1"], "target": ["2"], "n": [2]})
    assert client.label(counted).vertices.tolist() == ["1", "2"]


def test_a_resident_graph_refuses_what_it_would_change(client):
    table = pd.DataFrame({"source": [1], "target": ["x"], "weight": [0.5]})
    client.put_graph("kept", edges=[(5, 6)])
    for given in ({"data": table}, {"edges": [(1, "x")]}, {"data": nx.Graph([(1, "x")])},
                  {"edges": [(("a", 1), ("a", "x"))]}):
        with pytest.raises(package.SkerryError, match='ids="string"'):
            client.put_graph("kept", **given)
    assert client.label(graph="kept").vertices.tolist() == [5, 6]
    client.put_graph("kept", table, ids="string")
    assert client.label(graph="kept").vertices.tolist() == ["1", "x"]
    client.delete_graph("kept")


def test_every_list_of_ids_has_the_callers_types(client):
    user = uuid.UUID(int=1)
    found = client.bfs(edges=[(user, "e"), (7, "e")], source=(0, user), target=(0, 7),
                       bipartite=True, fields="path,visited")
    assert found.path.tolist() == found.visited.tolist() == [(0, user), (1, "e"), (0, 7)]
    result = client.label(edges=[(7, "a"), ("b", 0.5), ("c", "d")], fields="stats,representatives")
    assert result.stats["first_vertex"].tolist() == [0.5, 7, "c"]
    assert result.representatives.tolist() == [0.5, 7, 7, 0.5, "c", "c"]
    days = np.array([["2020-01-01", "2020-01-02"], ["2020-01-03", "NaT"]], "M8[ns]")
    assert list(client.label(edges=days).vertices) == list(days.flat[:3])


def test_sources_in_a_table_are_the_callers_ids(client):
    for name in (lambda n: 9 - n, lambda n: uuid.UUID(int=n)):
        graph = nx.path_graph(map(name, range(3)))
        sources = pd.DataFrame({"id": [name(0)]})
        for given in ({"data": graph}, {"edges": list(graph.edges)}):
            assert client.bfs(**given, source=sources, fields="visited").visited.tolist() == \
                list(graph)


def test_rows_that_name_their_cells(client):
    table = pd.DataFrame({"target": [20, 40], "source": [10, 30]})
    for given in ({"data": table.to_dict("records")}, {"edges": table.to_dict("records")},
                  {"edges": table.itertuples()}):
        assert client.bfs(**given, source=10, directed=True).distances.tolist() == [0, 1, -1, -1]


def test_a_grid_is_not_taken_for_edges(client):
    weighted = nx.to_pandas_adjacency(nx.path_graph(4)) * 7
    for table in (nx.to_pandas_adjacency(nx.path_graph(3)), weighted, pd.DataFrame(np.eye(5, 8))):
        with pytest.raises(package.SkerryError, match='input="image"'):
            client.label(table)
    assert client.label(weighted, input="graph").count == client.label(edges=weighted).count == 1
    assert client.label(pd.DataFrame([[1, 2, 1, 99], [5, 6, 1, 99]])).count == 2


def test_dates_beside_a_weight(client):
    days = pd.date_range("2020", periods=2)
    table = pd.DataFrame({"source": days[:1], "target": days[1:], "weight": [1.0]})
    assert client.label(table).vertices.tolist() == list(days)


def test_the_levels_of_an_index(client):
    pairs = pd.MultiIndex.from_tuples([(10, 20), (30, 40)])
    scores = pd.DataFrame({"name": [1.0, 0.0], "city": [1.0, 1.0]}, pairs)
    named = scores.rename_axis(["rec_id_1", "rec_id_2"])
    for data in (pairs, scores["name"], scores[["name"]], named, named.index):
        assert client.label(data).to_pandas().values.tolist() == \
            [[10, 0], [20, 0], [30, 1], [40, 1]]
    assert client.label(scores.sum(axis=1), min_weight=2).count == 3
    with pytest.raises(package.SkerryError, match="columns="):
        client.label(scores)
    edges = pd.DataFrame({"source": [1], "target": [2]})
    for data in (pd.concat([edges], keys=["a"]), edges.set_index("source", drop=False)):
        assert client.label(data).vertices.tolist() == [1, 2]


@pytest.mark.parametrize("word, count", [("no", 1), ("FALSE", 1), (0, 1), ("Yes", 2), (1, 2)])
def test_a_flag_as_text(client, word, count):
    from scipy import sparse

    assert client.label(edges=[(0, 1), (1, 2)], bipartite=word).count == count
    assert client.label(sparse.coo_matrix([[0, 1], [1, 0]]), bipartite=word).count == count
    with pytest.raises(package.SkerryError, match="true or false"):
        client.label(sparse.eye(2), bipartite="perhaps")
