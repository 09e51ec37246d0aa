"""Tables, keys and lists of ids from Python. The daemon's rules for a CSV apply to them all."""

import datetime
import decimal
import io
import pickle
import uuid

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from client_package import package

pytestmark = pytest.mark.filterwarnings("error::skerry.SkerryWarning")
PAIRS = pd.DataFrame({"source": ["a", "b", "c", "é"], "target": ["b", "c", "d", "é"],
                      "weight": [0.95, 0.6, 0.92, 0.1]})


def groups(result):
    table = pd.Series(result.vertices).groupby(result.labels)
    return sorted((set(members) for _, members in table), key=lambda group: min(map(str, group)))


def test_the_names_of_columns_give_the_direction(client):
    table = pd.DataFrame({"target_id": [2, 3], "source_id": [1, 2]})
    assert client.bfs(table, 1, directed=True).distances.tolist() == [0, 1, 2]


def test_named_columns_alone_are_read(client):
    table = pd.DataFrame({"when": pd.date_range("2020", periods=2), "a,b": [1, 3], 7: [2, 4],
                          "notes": [[1], {}]})
    assert groups(client.label(table, columns=("a,b", 7))) == [{1, 2}, {3, 4}]
    with pytest.raises(ValueError, match="notes"):
        client.label(table, columns=(1, "notes"))


def test_ids_that_floats_have_rounded_are_refused(client):
    table = pd.DataFrame({"a": [2**60 + 1], "b": [2**60 + 2], "weight": [0.5]})
    assert client.label(table).num_vertices == 2
    for edges in (table.values, table.values.tolist(), table.values[:, :2].astype(np.float32)):
        with pytest.raises(package.SkerryError, match="float"):
            client.label(edges=edges)


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, pd.NaT, ""], ids=repr)
@pytest.mark.parametrize("a, b, c", [(1, 2, 2**60 + 1), ("a", "b", "c")])
def test_a_missing_id_is_no_vertex(client, missing, a, b, c):
    found = groups(client.label(edges=[(a, b), (c, missing)]))
    assert found == [{a, b}, {c}]


@pytest.mark.parametrize("name", [uuid.UUID(int=5).bytes.__mul__, lambda n: uuid.UUID(int=n),
                                  lambda n: datetime.date(2020, 1, n),
                                  lambda n: pd.Timestamp(2020, 1, n), lambda n: (n, None),
                                  lambda n: 2**64 + n])
def test_ids_of_other_types_come_back_as_they_were(client, name):
    a, b, c, d = map(name, (1, 2, 3, 4))
    for data in ({"edges": [(c, b), (b, a)]}, {"data": pd.DataFrame({"u": [c, b], "v": [b, a]})}):
        result = client.label(**data, vertices=[d], fields="labels,representatives")
        assert result.vertices.tolist() == [a, b, c, d]
        assert result.representatives.tolist() == [a, a, a, d]
        assert client.bfs(**data, source=a, target=c).path.tolist() == [a, b, c]


def test_an_integer_is_one_id_beside_any_other(client):
    assert groups(client.label(edges=[(2**70, 5, 1), (5, 6, 1)], min_weight=1)) == [{5, 6, 2**70}]
    table = pd.DataFrame({"u": [2**70, 5], "v": [5, 6]})
    assert groups(client.label(table, ids="string")) == [{"5", "6", str(2**70)}]


def test_weights_keep_their_type(client):
    single = pd.DataFrame({"a": [1], "b": [2], "weight": np.float32([0.7])})
    assert client.label(single, min_weight=0.7).count == 1
    assert client.label(edges=[(1, 2, decimal.Decimal("0.7"))], min_weight=0.7).count == 1
    matrix = sparse.coo_matrix(np.float32([[0, 0.7], [0, 0]]))
    assert client.label(matrix, min_weight=0.7).count == 1


def test_a_matrix_has_scipys_entries(client):
    assert client.label(sparse.bsr_matrix(np.eye(6), blocksize=(2, 2))).count == 6
    repeated = sparse.coo_matrix(([0.5, 0.5], ([0, 0], [1, 1])), (2, 2))
    assert client.label(repeated, min_weight=0.8).count == 1 and repeated.nnz == 2
    rectangle = sparse.coo_matrix([[0, 0, 1], [1, 0, 0]])
    assert client.label(rectangle, bipartite=True).labels.tolist() == [0, 1, 1, 2, 0]
    assert client.bfs(rectangle, 4, bipartite=True).distances.tolist() == [1, -1, -1, -1, 0]


def test_the_third_of_a_row_is_its_weight(client):
    graph = nx.Graph([(0, 1, {"weight": 0}), (1, 2, {"weight": 1})])
    for data in ({"data": graph}, {"edges": graph.edges(data=True)},
                 {"edges": [(0, 1, 0), (1, 2, 1)]}, {"data": nx.to_scipy_sparse_array(graph)}):
        assert client.label(**data).count == 1
        assert client.label(**data, min_weight=1).count == 2
        assert client.put_graph("thirds", **data).weighted
    assert not client.put_graph("thirds", edges=[(0, 1, "knows")]).weighted
    client.delete_graph("thirds")


def test_ids_come_with_distances_beside_what_was_visited(client):
    for data in ({"data": nx.path_graph("abc")}, {"edges": [("a", "b"), ("b", "c")]}):
        result = client.bfs(**data, source="c", fields="visited,distances")
        assert (result.vertices.tolist(), result.visited.tolist()) == (list("abc"), list("cba"))


def test_vertices_beside_a_table_or_a_file(client, tmp_path):
    PAIRS.to_csv(tmp_path / "pairs.csv", index=False)
    (tmp_path / "more.txt").write_text("z\na\n")
    more = pd.DataFrame({"id": ["z", "a"]})
    for data in (PAIRS, tmp_path / "pairs.csv"):
        for vertices in (more, more["id"], {"z", "a"}, np.array(["z"]), tmp_path / "more.txt"):
            assert groups(client.label(data, vertices=vertices)) == [set("abcd"), {"z"}, {"é"}]
        assert client.label(data, vertices=more.assign(age=[1, 2])).count == 3
        with pytest.raises(ValueError, match="column"):
            client.label(data, vertices=more.assign(age=[1, 2]).rename(columns={"id": "name"}))


def test_a_resident_graph_keeps_its_ids_apart_or_is_refused(client):
    graph = nx.Graph([(1, 2), ("1", "2")])
    assert client.label(graph).count == 2
    for refused in (graph, nx.Graph([("", "a")])):
        with pytest.raises(TypeError, match="vertex of its own"):
            client.put_graph("mixed", refused)


def test_keys_come_back_in_parts(client):
    table = pd.DataFrame({"set_l": ["x", "y"], "id_l": ["1", "1"], "set_r": ["y", 'x","2'],
                          "id_r": ["2", "2"], "p": [0.9, 0.9]})
    keys = {"source_columns": ["set_l", "id_l"], "target_columns": "set_r,id_r"}
    expected = [{("x", "1"), ("y", "2")}, {('x","2', "2"), ("y", "1")}]
    rows = [(row[:2], row[2:4], row[4]) for row in table.itertuples(index=False, name=None)]
    for data in ({"data": table, "weight_column": "p", **keys}, {"edges": rows}):
        result = client.label(**data, min_weight=0.5)
        assert sorted(groups(result), key=min) == expected
        joined = table.merge(result.to_pandas(), left_on=["set_l", "id_l"],
                             right_on=["vertex_0", "vertex_1"])
        assert sorted(joined["label"]) == [0, 1]
    found = client.bfs(table, ("x", "1"), target=("y", "2"), **keys)
    assert found.path.tolist() == [("x", "1"), ("y", "2")]
    assert client.bfs(table, [("x", "1"), ("y", "1")] * 20, **keys).reached == 4
    assert client.label(table, vertices=[("z", "9")], **keys).count == 3


def test_the_two_sides_of_a_bipartite_table(client):
    table = pd.DataFrame({"account": [1, 2], "device": [2, 3]})
    found = client.label(table, bipartite=True).to_pandas()
    assert found.to_dict("list") == {"side": [0, 0, 1, 1], "vertex": [1, 2, 2, 3],
                                     "label": [0, 1, 0, 1]}
    assert client.bfs(table, (1, 2), bipartite=True, fields="visited").visited.tolist() == \
        [(1, 2), (0, 1)]


@pytest.mark.parametrize("route, options", [
    ("label", {"fields": "labels,representatives", "min_weight": (0.9, 0.5)}),
    ("label", {"fields": "labels,representatives", "min_size": 2}),
    ("label", {"fields": "stats", "min_weight": (0.9, 0.5)}),
    ("label", {"fields": "stats"}),
    ("label", {"fields": "stats", "measure": "edges"}),
    ("label", {"fields": "labels,representatives,degrees", "min_weight": (0.9, 0.5)}),
    ("label", {"fields": "bridges"}),
    ("label", {"fields": "bridges", "min_weight": (0.9, 0.5)}),
    ("label", {"fields": "contacts", "min_weight": 0.9}),
    ("bfs", {"source": ["a", "d"], "fields": "distances,predecessors,nearest"}),
    ("bfs", {"source": "b", "avoid": "d", "fields": "edges"}),
    ("bfs", {"source": "b", "fields": "distances,predecessors"}),
    ("bfs", {"source": "b", "fields": "visited"}),
    ("bfs", {"source": "b", "fields": "levels"}),
    ("bfs", {"source": "a", "target": "d"}),
    *(("bfs", {"source": ["a", "é", "c"], "target": "d", "separately": True, "fields": fields})
      for fields in ("none", "path", "visited"))], ids=str)
def test_a_results_table_is_its_csv(client, skerry, route, options):
    csv = getattr(skerry, route)(PAIRS.to_csv(index=False), output="csv", **options).ok().body
    result = pickle.loads(pickle.dumps(getattr(client, route)(PAIRS, **options)))
    assert result.to_pandas().to_csv(index=False).splitlines() == csv.decode().splitlines()


def test_text_ids_are_built_when_asked_for(client):
    result = client.label(PAIRS, fields="labels,stats")
    assert "vertices=<ids>" in repr(result)
    assert vars(result)["vertices"].tolist() == list("abcdé")
    assert result.stats["first_vertex"].tolist() == ["a", "é"]
    assert result.to_pandas("stats")["size"].tolist() == [4, 1]
    with pytest.raises(ValueError, match="only vertices, stats"):
        result.to_pandas("path")


def test_a_dropped_vertex_has_no_representative(client):
    result = client.label(edges=[(2**60 + 1, 2**60 + 3), (5, 5)], min_size=2,
                          fields="representatives")
    assert result.representatives.tolist() == [None, 2**60 + 1, 2**60 + 1]
    assert result.to_pandas()["representative"][1] == 2**60 + 1


@pytest.mark.parametrize("name", [int, "v{}".format])
def test_a_resident_graph_grows_and_keeps_its_weights(client, name):
    graph = nx.Graph()
    graph.add_weighted_edges_from([(name(0), name(1), 0.9), (name(1), name(2), 0.2)])
    client.put_graph("growing", graph)
    assert client.append_edges("growing", edges=[(name(2), name(7), 0.8)]).num_edges == 3
    result = client.label(graph="growing", min_weight=[0.1, 0.5])
    assert result.vertices.tolist() == list(map(name, (0, 1, 2, 7)))
    assert (result.labels.tolist(), result.counts.tolist()) == ([[0] * 4, [0, 0, 1, 1]], [1, 2])
    client.delete_graph("growing")


@pytest.mark.parametrize("name", [int, "vertex {}".format, lambda n: (n, 0.5)])
def test_more_sources_than_a_url_holds(client, name):
    graph = nx.relabel_nodes(nx.DiGraph((n, n + 1) for n in range(0, 8000, 2)), name)
    sources = list(graph)[::2]
    result = client.bfs(graph, sources)
    assert dict(zip(result.vertices.tolist(), result.distances)) == \
        {node: number % 2 for number, node in enumerate(graph)}
    assert_array_equal(client.bfs(graph, result.distances == 0).distances, result.distances)
    assert client.bfs(edges=list(graph.edges), source=sources, max_depth=0).reached == 4000


@pytest.mark.parametrize("name", [int, str, lambda n: (n, 0.5)])
def test_avoiding_and_skipping_by_the_callers_ids(client, name):
    graph = nx.relabel_nodes(nx.cycle_graph(range(10, 110)), name)
    for data in ({"data": graph}, {"edges": list(graph.edges)}):
        for avoid, reached in ([], 100), ([name(11)], 99), (list(map(name, range(12, 70))), 42):
            assert client.bfs(**data, source=[name(10)], avoid=avoid).reached == reached
        found = client.bfs(**data, source=[name(10), name(0), name(1)], skip_missing=True,
                           max_depth=1, fields="edges")
        assert found.skipped_sources == 2
        assert set(map(frozenset, zip(found.edges["source"], found.edges["target"]))) == \
            set(map(frozenset, graph.edges(name(10))))


def test_strong_components_follow_the_objects_own_direction(client):
    graph = nx.gnm_random_graph(40, 60, seed=1, directed=True)
    expected = sorted(nx.strongly_connected_components(graph), key=lambda c: min(map(str, c)))
    for data in (graph, nx.to_scipy_sparse_array(graph)):
        assert groups(client.label(data, connection="strong")) == expected


def test_arrow_files_name_the_extra_that_reads_them(client, monkeypatch):
    monkeypatch.setattr(package._arrow, "installed", lambda: None)
    with pytest.raises(ImportError, match=r"skerry\[arrow\]"):
        client.label(b"PAR1\x15\x04")
    assert client.label(io.BytesIO(b"PAR1,PAR2\n1,2\n").read(), header=False).num_vertices == 4
