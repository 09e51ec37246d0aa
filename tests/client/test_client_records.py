"""Records that are linked by shared values, from every kind of table."""

import importlib.util
import uuid

import networkx as nx
import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.filterwarnings("error::skerry.SkerryWarning")
LINKS = [["email"], ["name", "born"], ["card: first"]]


def random_records(count=60):
    random = np.random.default_rng(0)

    def column(values):
        return [values[pick] if pick < len(values) else None
                for pick in random.integers(0, len(values) * 3 // 2, count)]
    return pd.DataFrame({
        "notes": [[n] for n in range(count)], "id": [f"{n:03}" for n in range(count)],
        "email": column([f"{n}@x" for n in range(70)]), "name": column(["ann", "bo", "cy"]),
        "born": pd.to_datetime(column([f"19{n}-01-01" for n in range(70, 90)])),
        "card: first": column([uuid.UUID(int=n).bytes for n in range(70)])})


def expected_clusters(records, ids):
    graph = nx.empty_graph(ids)
    for link in LINKS:
        for _, rows in records.assign(id=ids).dropna(subset=link).groupby(
                link if len(link) > 1 else link[0]):
            nx.add_path(graph, rows["id"])
    return sorted(map(sorted, nx.connected_components(graph)))


def clusters(result):
    return result.to_pandas().groupby("label")["vertex"].agg(list).tolist()


def forms_of(records, folder):
    yield from (records, records.set_index("id"), records.astype({"name": "category"}))
    if all(map(importlib.util.find_spec, ("pyarrow", "polars", "duckdb"))):
        import duckdb
        import polars
        import pyarrow as pa

        table = pa.Table.from_pandas(records)
        records.to_parquet(folder / "records.parquet")
        yield from (table, polars.from_arrow(table), polars.from_arrow(table).lazy(),
                    duckdb.from_arrow(table), folder / "records.parquet")


def test_records_in_every_kind_of_table(client, tmp_path):
    records = random_records()
    by_id, by_row = (expected_clusters(records, list(ids)) for ids in (records.id, records.index))
    assert 5 < len(by_id) < 55
    for data in forms_of(records, tmp_path):
        assert clusters(client.label(data, id_column="id", link_by=LINKS)) == by_id
        assert clusters(client.label(data, link_by=["email", "name:born", "card: first"])) == by_row
    client.put_graph("records", records, id_column="id", link_by=LINKS)
    assert clusters(client.label(graph="records")) == by_id
    client.delete_graph("records")


def test_the_ids_of_records_keep_their_types(client):
    for ids in ([1, 2, "x"], [uuid.UUID(int=n) for n in range(3)]):
        records = pd.DataFrame({"id": ids, "phone": ["7", "8", "7"], "fax": [0, 0, 0]})
        result = client.label(records, id_column="id", link_by="phone,fax", max_shared=2)
        assert (result.vertices.tolist(), result.labels.tolist()) == (ids, [0, 1, 0])
        assert result.ignored_values == 1


def test_id_column_picks_the_vertices_of_a_table(client):
    people = pd.DataFrame({"born": pd.to_datetime(["1970", "1980"]), "person": [7, 1]})
    result = client.label(edges=[("x", "y")], vertices=people, id_column="person")
    assert result.vertices.tolist() == [1, 7, "x", "y"]
    result = client.label(edges=[("x", "y")], vertices=people.rename(columns={"person": "id"}))
    assert result.vertices.tolist() == [1, 7, "x", "y"]
