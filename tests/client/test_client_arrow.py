"""Tables by way of Arrow. Without pyarrow these skip, and test_client_arrow_env.py runs them."""

import decimal
import tracemalloc
import uuid

import numpy as np
import pandas as pd
import pytest

from client_package import package

pa = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")
polars = pytest.importorskip("polars")
duckdb = pytest.importorskip("duckdb")

pytestmark = pytest.mark.filterwarnings("error::skerry.SkerryWarning")


def clusters(result):
    table = result.to_arrow()
    assert table.to_pydict() == result.to_pandas().to_dict("list")
    assert table["vertex"].to_pylist() == result.vertices.tolist()
    return dict(zip(*table.to_pydict().values()))


def test_a_table_is_no_image(client):
    columns = {"a": [1, 3, 5], "b": [2, 4, 6]}
    for table in (pa.table(columns), polars.DataFrame(columns), polars.LazyFrame(columns)):
        assert client.label(table).count == client.label(edges=table).count == 3
        with pytest.raises(TypeError, match="Client"):
            package.label(table)


def test_polars_needs_no_pyarrow(client, monkeypatch):
    monkeypatch.setattr(package._arrow, "installed", lambda: None)
    result = client.label(edges=polars.DataFrame({"a": ["p", "r"], "b": ["q", None]}))
    assert (result.vertices.tolist(), result.labels.tolist()) == (["p", "q", "r"], [0, 0, 1])


@pytest.mark.parametrize("kind", [
    pa.int8(), pa.uint32(), pa.int64(), pa.float64(), pa.decimal128(38, 0), pa.string(),
    pa.large_string(), pa.string_view(), pa.binary(), pa.dictionary(pa.int8(), pa.string())],
    ids=str)
def test_slices_chunks_and_nulls_of_every_type(client, kind):
    is_text = "string" in str(kind) or kind == pa.binary()
    name = (lambda n: f"{n}é".encode() if kind == pa.binary() else f"{n}é") if is_text else int
    sources = pa.array([None if n % 4 == 0 else name(n) for n in range(10, 40)], kind)
    targets = pa.array([name(n + 50) for n in range(10, 40)], kind)
    table = pa.table({"source": pa.chunked_array([sources[:3], sources[3:3], sources[3:]]),
                      "target": pa.chunked_array([targets[:20], targets[20:]])}).slice(1, 27)
    found = clusters(client.label(table))
    assert set(found) == {name(n + 50) for n in range(11, 38)} | \
        {name(n) for n in range(11, 38) if n % 4}
    assert all(found[name(n)] == found[name(n + 50)] for n in range(11, 38) if n % 4)
    assert len(set(found.values())) == 27
    assert client.label(table[:0]).count == 0


def test_decimal_weights_and_columns_that_cannot_be_ids(client):
    relation = duckdb.sql("select * from (values (date '2020-01-01', 1, 2, 0.7, [1]), "
                          "(null, 2, 3, 0.3, [])) t(day, src, dst, weight, tags)")
    assert isinstance(relation.fetchall()[0][3], decimal.Decimal)
    assert clusters(client.label(relation, min_weight=0.7)) == {1: 0, 2: 0, 3: 1}


def test_folders_indexes_and_lists_of_ids(client, tmp_path):
    frame = pd.DataFrame({"u": ["a", "b"], "v": ["b", "c"]}, index=[9, 4])
    for part in range(2):
        frame[part:part + 1].to_parquet(tmp_path / f"part-{part}.parquet", index=True)
    more = ["z", "a"]
    for vertices in (pa.array(more), polars.Series(more), pa.table({"id": more}), pd.Series(more)):
        assert clusters(client.label(tmp_path, vertices=vertices)) == \
            {"a": 0, "b": 0, "c": 0, "z": 1}
    assert client.bfs(tmp_path, polars.Series(["a", "c"] * 40)).depth == 1


def write_parts(folder, *parts):
    folder.mkdir()
    for number, part in enumerate(parts):
        parquet.write_table(pa.table(part), folder / f"part-{number}.parquet")
    return folder


def test_parts_whose_types_differ(client, tmp_path):
    nulls = write_parts(tmp_path / "nulls", {"u": ["a"], "v": [None]}, {"v": ["c"], "u": ["b"]})
    assert clusters(client.label(nulls)) == {"a": 0, "b": 1, "c": 1}
    wider = write_parts(tmp_path / "wider", {"u": np.int32([1]), "v": np.int32([2])},
                        {"u": [2], "v": [2**40]})
    assert clusters(client.label(wider)) == {1: 0, 2: 0, 2**40: 0}
    for side in "ab":
        write_parts(tmp_path / "wider" / f"side={side}", {"u": [7], "v": [8]})
    assert client.label(wider).count == 2


def test_folders_that_would_lose_or_revive_rows(client, tmp_path):
    edges = {"source": [1], "target": [2]}
    (write_parts(tmp_path / "delta", edges) / "_delta_log").mkdir()
    (write_parts(tmp_path / "zarr") / ".zarray").touch()
    for folder, words in [
            (write_parts(tmp_path / "names", edges, {"src": [3], "dst": [4]}), "different columns"),
            (write_parts(tmp_path / "types", edges, {"source": ["a"], "target": [4]}), "source"),
            (tmp_path / "delta", "Delta"), (tmp_path / "zarr", "Zarr")]:
        with pytest.raises(package.SkerryError, match=words):
            client.label(folder)


def test_an_index_that_pandas_stored(client, tmp_path):
    frame = pd.DataFrame({"v": [5, 0], "n": [7, 7]}, pd.RangeIndex(2, name="u"))
    for stored in (frame, frame.set_axis(pd.Index([0, 1], name="u"))):
        stored.to_parquet(tmp_path / "g.parquet")
        found = client.bfs(tmp_path / "g.parquet", 1, directed=True, columns=(0, 1), target=5)
        assert found.path.tolist() == [1, 0, 5]


def test_wide_integers_and_uuids(client):
    wide = polars.Series([2**100, 2**100 + 1], dtype=polars.Int128)
    frame = polars.DataFrame({"source": [1, 2], "target": [2, 3], "hash": wide})
    assert client.label(frame).count == client.label(frame.lazy()).count == 1
    assert set(client.label(frame, columns="source,hash", vertices=wide).vertices) == {1, 2, *wide}
    a, b, c = (uuid.UUID(int=n) for n in range(3))
    table = pa.table({"source": pa.array([a.bytes, b.bytes], pa.uuid()),
                      "target": pa.array([b.bytes, c.bytes], pa.uuid()), "weight": [1, 0.1]})
    result = client.label(table, min_weight=0.5)
    assert (result.vertices.tolist(), result.labels.tolist()) == ([a, b, c], [0, 0, 1])
    assert result.to_arrow()["vertex"].type == pa.uuid()


def test_no_python_object_is_made_for_a_row(client):
    ids = pa.array(np.arange(10**6, 10**6 + 40000)).cast(pa.string())
    table = pa.table({"source": ids[::2], "target": ids[1::2]})
    for data in (table, polars.from_arrow(table), table.to_pandas(types_mapper=pd.ArrowDtype)):
        client.label(data).to_arrow()
        tracemalloc.start()
        try:
            found = client.label(data).to_arrow()
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
        assert found["vertex"].cast(pa.string()).combine_chunks().equals(ids)
        assert peak < 40 * len(ids)  # a string alone takes 56 bytes
