"""skerry.dask's graphs against scipy, NetworkX, and one request for the whole table."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.sparse import csgraph

from client_package import package

dask = pytest.importorskip("dask")
da = pytest.importorskip("dask.array")
dd = pytest.importorskip("dask.dataframe")


def random_graph(vertices=400, edges=260):
    pairs = np.random.default_rng(edges).integers(0, vertices, (edges, 2))
    matrix = sparse.coo_matrix((np.ones(edges), tuple(pairs.T)), (vertices, vertices))
    return pairs, csgraph.connected_components(matrix, directed=False)


def test_components_of_an_array(skerry):
    pairs, (count, expected) = random_graph()
    array = da.from_array(pairs, chunks=((2, 0, 58) + (10,) * 20, 1))
    labels, found = package.dask.components(array, skerry.url, num_vertices=400)
    assert found == count
    assert_array_equal(labels, expected)

    labels, found = package.dask.components(array * 10**15, skerry.url)
    present = np.unique(pairs)
    assert_array_equal(labels.index, present * 10**15)
    assert_array_equal(labels, pd.factorize(expected[present])[0])
    assert found == len(set(expected[present]))


def test_components_of_a_table_of_names(skerry):
    table = pd.DataFrame({"score": [0.9, 0.9, 0.2, 0.9, 0.9, 0.9],
                          "left": ["7", "007", "7", "x", "lone", "8"],
                          "right": ["8", "x", "007", "y", None, "9"]})
    labels, count = package.dask.components(dd.from_pandas(table, npartitions=6), skerry.url,
                                            columns=("left", "right", "score"), min_weight=0.5)
    assert count == 3
    assert labels.to_dict() == {"007": 0, "7": 1, "8": 1, "9": 1, "lone": 2, "x": 0, "y": 0}


def test_parts_whose_ids_differ_in_type(skerry):
    parts = [[(1, 2)], [("2", "x")], np.array([[5, 6, 1], [6, 7, 1]])]
    labels, _ = package.dask.components(parts, skerry.url, ids="string")
    assert labels.to_dict() == {"1": 0, "2": 0, "5": 1, "6": 1, "7": 1, "x": 0}
    with pytest.raises(ValueError, match="2 both as a number and as text"):
        package.dask.components(parts, skerry.url)
    labels, _ = package.dask.components([b"1,2\n2,1\n", b"2,x\nx,2\n"], skerry.url, header=False)
    assert labels.to_dict() == {"1": 0, "2": 0, "x": 0}
    labels, _ = package.dask.components([[(1, 2)], [(10, 3)]], skerry.url, ids="string")
    assert list(labels.items()) == [("1", 0), ("10", 1), ("2", 0), ("3", 1)]
    labels, _ = package.dask.components([[((1, 2), (3, 4))]], skerry.url, vertices=[(5, 6)])
    assert labels.to_dict() == {(1, 2): 0, (3, 4): 0, (5, 6): 1}
    assert package.dask.components([[], []], skerry.url)[1] == 0
    assert package.dask.components([], skerry.url)[1] == 0


@pytest.mark.parametrize("options", [
    {"source_columns": ("left_set", "left"), "target_columns": ("right_set", "right"),
     "weight_column": "score", "min_weight": 0.4},
    {"columns": ("left", "right"), "bipartite": True},
    {"columns": ("left", "right"), "vertices": [-5, 1000]}], ids=["keys", "bipartite", "vertices"])
def test_parts_give_the_table_of_the_whole(skerry, tmp_path, monkeypatch, options):
    random = np.random.default_rng(2)
    table = pd.DataFrame({"left_set": random.choice(["a", "b"], 60),
                          "left": random.integers(0, 40, 60),
                          "right_set": random.choice(["b", "c"], 60),
                          "right": random.integers(0, 40, 60), "score": random.random(60)})
    table[:20].to_csv(tmp_path / "first.csv", index=False)
    monkeypatch.setattr(package.dask.forests, "MOST_MERGED_ROWS", 70)
    parts = [table[20:30], tmp_path / "first.csv", table[:0], table[30:50], table[50:]]
    labels, count = package.dask.components(parts, skerry.url, **options)
    whole = package.Client(skerry.url).label(table, **options)
    assert count == whole.count
    assert labels.reset_index().to_dict("list") == whole.to_pandas().to_dict("list")


def rows(table):
    """In any order, with the type of each cell, and None for a null."""
    table = table.compute() if hasattr(table, "compute") else table
    cells = [[None if pd.isna(cell) else cell for cell in table[name].astype(object).tolist()]
             for name in table]
    return list(table), sorted(map(repr, zip(*cells)))


def whole_table(url, data, **options):
    return package.Client(url).label(data, fields="representatives", **options).to_pandas()


def cut(table, count):
    return [table[start::count] for start in range(count)]


def chain(order):
    return np.stack([order[:-1], order[1:]], axis=1)


SHAPES = {
    "path": lambda random, n: chain(np.arange(n)),
    "star": lambda random, n: np.stack([np.zeros(n - 1, int), np.arange(1, n)], axis=1),
    "random": lambda random, n: random.integers(0, n, (n, 2)),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_no_step_holds_every_vertex_and_rounds_are_few(skerry, monkeypatch, shape):
    count, random = 3000, np.random.default_rng(0)
    pairs = random.permutation(SHAPES[shape](random, count))
    steps, held, rounds = package.dask.forests, [], set()
    hook, table_of = steps.hook, steps.table_of
    monkeypatch.setattr(steps, "hook", lambda *given: rounds.add(given[1]) or hook(*given))
    monkeypatch.setattr(steps, "table_of", lambda names, columns: held.append(len(columns[0]))
                        or table_of(names, columns))
    found = package.dask.representatives(cut(pairs, 6), skerry.url, part_size=600).compute()

    assert len(found) == len(np.unique(pairs))
    assert dict(found.values.tolist()) == {
        vertex: lowest for component in nx.connected_components(nx.Graph(pairs.tolist()))
        for lowest in [min(component)] for vertex in component}
    assert max(held) < count / 2 and 1 <= len(rounds) <= 6


def scored_pairs(name=int):
    random = np.random.default_rng(1)
    ends = np.sort(random.integers(0, 90, (70, 2)), axis=0)
    ends[::3, 1] = random.integers(0, 90, 24)
    source, target = (pd.Series([name(int(end)) for end in column], dtype=object)
                      for column in ends.T)
    return pd.DataFrame({"source": source, "target": target, "score": random.random(70),
                         "set": random.choice(["a", "b"], 70)})


ENDS = {"columns": ("source", "target", "score")}
IDS = {
    "text": (lambda n: f"é{n}", ENDS),
    "unsigned": (lambda n: n if n < 80 else 2**63 + n, ENDS),
    "mixed": (lambda n: n if n < 60 else f"{n - 60}x", ENDS),
    "dates": (lambda n: pd.Timestamp(2020, 1, 1) + pd.Timedelta(days=n), ENDS),
    "keys": (int, {"source_columns": ("set", "source"), "target_columns": ("set", "target")}),
    "sides": (int, {"columns": ("source", "set"), "bipartite": True}),
}


@pytest.mark.parametrize("kind", IDS)
def test_ids_come_back_as_from_one_request(skerry, kind):
    name, options = IDS[kind]
    table, client = scored_pairs(name), package.Client(skerry.url)
    parts = [table[:25], table[:0], table[25:]]
    found = package.dask.representatives(parts, skerry.url, min_size=3, **options)
    expected = whole_table(skerry.url, table, min_size=3, **options)
    assert rows(found) == rows(expected)
    assert found.dtypes.iloc[0] == expected.dtypes.iloc[0]

    labels, _ = package.dask.components(parts, skerry.url, part_size=32, **options)
    whole = client.label(table, **options)
    assert labels.index.tolist() == whole.vertices.tolist()
    assert_array_equal(labels, whole.labels)

    options = {**options, "source": whole.vertices[[0, -1]].tolist(), "max_depth": 2}
    assert rows(package.dask.bfs(parts, skerry.url, **options)) == \
        rows(client.bfs(table, fields="visited", **options).to_pandas())


def test_thresholds_sizes_and_lone_vertices(skerry):
    table = scored_pairs().astype({"source": int, "target": int})
    options = {**ENDS, "min_weight": [0.1, 0.5], "min_size": 3, "vertices": [-1, 5]}
    found = package.dask.representatives(dd.from_pandas(table, npartitions=2), skerry.url,
                                         part_size=32, **options)
    assert found.npartitions > 1 and found.dtypes.equals(found.compute().dtypes)
    assert rows(found) == rows(whole_table(skerry.url, table, **options))


@pytest.mark.parametrize("options", [{"missing": 1}, {"id_column": "name", "max_shared": 3}],
                         ids=str)
def test_records_are_linked_across_parts(skerry, options):
    random = np.random.default_rng(6)
    table = pd.DataFrame({"name": [f"r{n}" for n in random.integers(0, 70, 80)],
                          "phone": random.integers(0, 90, 80), "band": random.integers(0, 3, 80),
                          "hash": random.choice([None, *"abcdefghijklmnopqrstuvwxyz"], 80)})
    table.loc[::9, "phone"] = 0
    parts = [table[:30], table[30:60], table[60:].astype({"phone": float})]
    parts[2].loc[70, "phone"] = np.nan
    options = {**options, "link_by": ["phone", ("band", "hash")]}
    assert rows(package.dask.representatives(parts, skerry.url, part_size=64, **options)) == \
        rows(whole_table(skerry.url, pd.concat(parts), **options))


@pytest.mark.parametrize("options", [{}, {"directed": True, "max_depth": 3},
                                     {"directed": True, "direction": "in"}], ids=str)
def test_distances_are_those_of_networkx(skerry, options):
    pairs = np.random.default_rng(7).integers(0, 60, (130, 2))
    pairs[:40, 0] = 3
    graph = (nx.DiGraph if options else nx.Graph)(pairs.tolist())
    expected = nx.multi_source_dijkstra_path_length(
        graph.reverse() if "direction" in options else graph, {3, 8}, options.get("max_depth"))
    found = package.dask.bfs(cut(pairs, 2), skerry.url, source=[3, 8, 8, 1000], skip_missing=True,
                             part_size=50, **options).compute()
    assert sorted(map(tuple, found.values.tolist())) == sorted(expected.items())
    assert not [graph for graph in package.Client(skerry.url).list_graphs()
                if graph.name.startswith("dask-")]


def test_refusals(skerry, tmp_path):
    parts = [np.array([[0, 3]])]
    for name in ("connection", "fields", "measure", "largest", "max_size", "max_shared"):
        with pytest.raises(TypeError, match=f"{name}= does not work across parts"):
            package.dask.representatives(parts, skerry.url, **{name: 1})
    for name in ("avoid", "target", "separately", "fields", "link_by"):
        with pytest.raises(TypeError, match=f"{name}= does not work across parts"):
            package.dask.bfs(parts, skerry.url, source=0, **{name: 1})
    with pytest.raises(ValueError, match="num_vertices=3"):
        package.dask.components(parts, skerry.url, num_vertices=3)
    with pytest.raises(package.SkerryError, match="`source` 'x' is not a vertex"):
        package.dask.bfs(parts, skerry.url, source=[0, "x"])
    (tmp_path / "_delta_log").mkdir()
    (tmp_path / "part.parquet").touch()
    with pytest.raises(ValueError, match="Delta"):
        package.dask.components(tmp_path, skerry.url)
