"""One graph, and one image, give the same answer as a file and as every Python object."""

import importlib.util
import io
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage, sparse

from daemon import npy

pytestmark = pytest.mark.filterwarnings("error::skerry.SkerryWarning")
NAMES = {"dense": int, "large": lambda n: 2**62 - 977 * n, "negative": lambda n: 20 - n,
         "text": lambda n: f'id "{n}", é' * (1 + n % 3)}
MIN_WEIGHT = 0.7


def random_rows(seed, name, blanks):
    """With repeats, loops and float32 weights, some of which are the threshold itself."""
    random = np.random.default_rng(seed)
    ends = random.integers(0, 40, (45, 2)).tolist()
    rows = [(name(u), None if blanks and random.random() < 0.1 else name(v),
             np.float32(random.choice([0.2, MIN_WEIGHT, 0.9]))) for u, v in ends]
    return rows + [rows[0], (name(3), name(3), np.float32(1))]


def as_frame(rows, id_type):
    sources, targets, weights = zip(*rows)
    return pd.DataFrame({"weight": np.array(weights), "target": pd.array(targets, id_type),
                         "source": pd.array(sources, id_type)})


def arrow_forms(frame, folder):
    if not all(map(importlib.util.find_spec, ("pyarrow", "polars", "duckdb"))):
        return
    import duckdb
    import polars
    import pyarrow as pa
    from pyarrow import dataset, feather

    table = pa.Table.from_pandas(frame)
    frame.to_parquet(folder / "g.parquet", row_group_size=16)
    feather.write_feather(table, folder / "g.feather")
    polars.from_arrow(table).write_ipc_stream(folder / "g.arrows")
    yield from (table, table.to_batches()[0], table.to_reader(7), polars.from_arrow(table),
                polars.scan_parquet(folder / "g.parquet"), duckdb.from_arrow(table),
                dataset.dataset(folder / "g.parquet"), table.to_pandas(types_mapper=pd.ArrowDtype),
                folder / "g.parquet", folder / "g.feather", folder / "g.arrows",
                (folder / "g.parquet").read_bytes())


def graph_forms(rows, graph, folder):
    is_text = isinstance(rows[0][0], str)
    frame = as_frame(rows, "string" if is_text else "Int64")
    frame.to_csv(folder / "g.csv", index=False)
    listed = [[u, v, float(str(weight))] for u, v, weight in rows]
    for data in (folder / "g.csv", json.dumps({"edges": listed}).encode(), frame, graph,
                 as_frame(rows, object), frame.astype({"source": "category", "target": "category"}),
                 *arrow_forms(frame, folder)):
        yield {"data": data}
    for edges in (rows, iter(listed), np.array(listed, object), frame):
        yield {"edges": edges}


@pytest.mark.parametrize("seed, kind", list(enumerate(NAMES)))
def test_a_graph(client, tmp_path, seed, kind):
    rows = random_rows(seed, NAMES[kind], blanks=seed % 2)
    graph = nx.MultiGraph()
    graph.add_nodes_from(u for u, _, _ in rows)
    graph.add_weighted_edges_from(row for row in rows if row[1] is not None)
    heavy = nx.create_empty_copy(graph)
    heavy.add_edges_from((u, v) for u, v, weight in graph.edges(data="weight")
                         if weight >= np.float32(MIN_WEIGHT))
    components = sorted(nx.connected_components(heavy), key=min)
    label_of = {vertex: label for label, members in enumerate(components) for vertex in members}
    vertices = sorted(graph)
    labels = [label_of[vertex] for vertex in vertices]

    for given in graph_forms(rows, graph, tmp_path):
        result = client.label(**given, min_weight=MIN_WEIGHT)
        found = result.vertices.tolist(), result.labels.tolist(), result.num_edges
        assert found == (vertices, labels, heavy.number_of_edges()), given

    ends = np.searchsorted(np.array(vertices, object), np.array(list(heavy.edges()), object))
    matrix = sparse.coo_matrix((np.ones(len(ends)), ends.T), (len(vertices),) * 2)
    sparse.save_npz(tmp_path / "g.npz", matrix)
    for data in (tmp_path / "g.npz", *map(matrix.asformat, ["coo", "csc", "dok", "dia", "bsr"])):
        assert client.label(data).labels.tolist() == labels, data
    for edges in (ends, ends.T, ends.astype(">u2"), ends.astype(float)):
        assert client.label(edges=edges, num_vertices=len(vertices)).labels.tolist() == labels


@pytest.mark.parametrize("options", [{}, {"columns": ("source", "target")}], ids=str)
def test_no_row_of_a_table_is_taken_for_its_header(client, options):
    table = pd.DataFrame({"target": ["target", "a"], "source": ["source", "b"]})
    result = client.bfs(table, "source", directed=True, vertices=["c"], **options)
    assert dict(zip(result.vertices, result.distances)) == \
        {"a": -1, "b": -1, "c": -1, "source": 0, "target": 1}


def picture(pixels, form):
    from PIL import Image

    out = io.BytesIO()
    Image.fromarray(pixels).save(out, form)
    return out.getvalue()


@pytest.mark.parametrize("seed, options", list(enumerate(
    [{}, {"mode": "value"}, {"threshold": 1}, {"background": 2}, {"invert": True}])), ids=str)
def test_an_image(client, tmp_path, seed, options):
    from skimage import measure

    random = np.random.default_rng(seed)
    grain = (1, int(random.choice([1, 20])))
    image = np.kron(random.integers(0, 4, random.integers(5, 12, 2)), np.ones(grain)).astype("u1")
    foreground = [image != 0, None, image > 1, image != 2, image == 0][seed]
    expected = measure.label(image, connectivity=1) if foreground is None else \
        ndimage.label(foreground)[0]
    (tmp_path / "image.png").write_bytes(picture(image, "png"))
    np.save(tmp_path / "image.npy", image)
    for data in (tmp_path / "image.png", picture(image, "tiff"), npy(image), image, image.tolist(),
                 np.asfortranarray(image), image[::-1].copy()[::-1], pd.DataFrame(image),
                 np.load(tmp_path / "image.npy", "r"),
                 *map(image.astype, ["i1", ">u2", "i8", "f2", ">f4", "f8"])):
        assert_array_equal(client.label(data, input="image", **options).labels, expected, str(data))
    assert_array_equal(client.label(image, format="npy", **options).labels, expected)
