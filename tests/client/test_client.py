"""The Python package, through a daemon and in process, against scipy, scikit-image and NetworkX."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage, sparse
from scipy.sparse import csgraph
from skimage import measure

from client_package import package
from daemon import Daemon

pytestmark = pytest.mark.filterwarnings("error::skerry.SkerryWarning")


def noise(*shape, density=0.45):
    return np.random.default_rng(sum(shape)).random(shape) < density


def groups(result):
    members = [set() for _ in range(result.count)]
    for vertex, label in zip(result.vertices.tolist(), result.labels):
        members[label].add(vertex)
    return members


@pytest.mark.parametrize("shape", [(1, 1), (2, 9), (9, 2), (33, 67), (4, 5, 6), (3, 71, 61),
                                   (1, 64, 64), (2, 64, 64)], ids=str)
@pytest.mark.parametrize("dtype", ["?", "i1", ">u2", "i8", "f4"])
def test_masks_of_any_type_and_layout(client, shape, dtype):
    mask = noise(*shape)
    image = mask.astype(dtype)
    if image.itemsize > 1:
        image *= 256  # nothing in the low byte
    for view, plain in [(image, mask), (image.T, mask.T), (image[..., ::-2], mask[..., ::-2])]:
        labels, count = ndimage.label(plain)
        result = client.label(view, connectivity=2 * view.ndim)
        assert (result.count, result.shape, result.labels.dtype) == (count, view.shape, np.int32)
        assert_array_equal(result.labels, labels)
        assert result.labels.flags.writeable


@pytest.mark.parametrize("shape", [(40, 50), (3, 64, 70)], ids=str)
def test_options_see_the_values_and_not_packed_bits(client, shape):
    image = np.random.default_rng(1).integers(0, 4, shape, np.uint8)
    for options, expected in [
            ({"invert": True}, ndimage.label(image == 0)[0]),
            ({"threshold": 1}, ndimage.label(image > 1)[0]),
            ({"background": 1}, ndimage.label(image != 1)[0]),
            ({"mode": "value"}, measure.label(image, connectivity=1))]:
        assert_array_equal(client.label(image, **options).labels, expected, str(options))


def test_a_numpy_threshold_keeps_its_value(client):
    image = np.array([[0.1, 0, 0.100000001, 0, 0.2]])
    assert client.label(image, threshold=np.float32(0.1)).count == 1


def test_stats_and_timing(client):
    labels, count = ndimage.label(noise(60, 70))
    result = client.label(labels > 0, fields=["labels", "stats"], profile=True)
    regions = measure.regionprops(labels)
    assert_array_equal(result.labels, labels)
    assert_array_equal(result.stats["size"], [region.area for region in regions])
    assert_allclose(result.stats["centroid"], [region.centroid for region in regions])
    assert_array_equal(result.stats["bbox_stop"], [region.bbox[2:] for region in regions])
    assert 0 < result.timing_ms["compute"] <= result.timing_ms["total"]
    assert result.kernels

    counted = client.label(labels > 0, fields="none")
    assert counted.count == count
    with pytest.raises(AttributeError, match="fields="):
        counted.labels
    assert f"count={count}" in repr(pickle.loads(pickle.dumps(result)))


def test_a_batch_has_its_counts(client):
    images = noise(3, 64, 64)
    result = client.label(images, batch=True)
    assert_array_equal(result.labels, [ndimage.label(image)[0] for image in images])
    assert_array_equal(result.counts, [ndimage.label(image)[1] for image in images])


def test_the_stand_in_for_scipy(client):
    cases = [(noise(30), None), (noise(30), np.ones(3)), (noise(0, 4), None),
             (noise(20, 30).tolist(), np.ones((3, 3)))]
    cases += [(noise(9, 8, 7, density=0.2), ndimage.generate_binary_structure(3, reach))
              for reach in (1, 2, 3)]
    for mask, structure in cases:
        labels, count = package.label(mask, structure)
        assert count == ndimage.label(mask, structure)[1]
        assert_array_equal(labels, ndimage.label(mask, structure)[0])
    with pytest.raises(ValueError, match="generate_binary_structure"):
        package.label(noise(5, 5), np.eye(3))


def test_files(client, tmp_path):
    mask = noise(1100, 1000)  # more than one block of the upload
    np.save(tmp_path / "mask.npy", mask)
    assert_array_equal(client.label(tmp_path / "mask.npy").labels, ndimage.label(mask)[0])
    point = [int(at) for at in np.argwhere(mask)[0]]
    assert client.bfs(tmp_path / "mask.npy", source=tuple(point)).distances[tuple(point)] == 0

    table = tmp_path / "pairs.csv"
    table.write_text("source,target\nzoë,al\nal,bo\ncy,di\n", encoding="utf-8")
    result = client.label(str(table), fields="labels,stats")
    assert groups(result) == [{"al", "bo", "zoë"}, {"cy", "di"}]
    assert result.stats["first_vertex"].tolist() == ["al", "cy"]
    assert client.bfs(table, source="bo", target="zoë").path.tolist() == ["bo", "al", "zoë"]
    with pytest.raises(FileNotFoundError):
        client.label(tmp_path / "absent.png")


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil"])
def test_sparse_matrices(client, form):
    matrix = sparse.random(200, 200, 0.008, form, random_state=3)
    count, labels = csgraph.connected_components(matrix, directed=False)
    result = client.label(matrix)
    assert result.count == count
    assert_array_equal(result.labels, labels)
    assert_array_equal(result.vertices, np.arange(200))
    heavy = matrix.tocsr() >= 0.5
    assert_array_equal(client.label(matrix, min_weight=0.5).labels,
                       csgraph.connected_components(heavy, directed=False)[1])
    for options in ({}, {"directed": False}):
        hops = csgraph.shortest_path(matrix, unweighted=True, indices=[0, 7], **options).min(axis=0)
        assert_array_equal(client.bfs(matrix, source=[0, 7], **options).distances,
                           np.where(np.isinf(hops), -1, hops))


@pytest.mark.parametrize("name", [int, lambda n: 10**12 - 7 * n, str, lambda n: divmod(n, 7),
                                  lambda n: frozenset([n])],
                         ids=["dense", "sparse", "text", "tuples", "unordered"])
def test_networkx_graphs(client, name):
    graph = nx.relabel_nodes(nx.gnm_random_graph(60, 70, seed=2, directed=True), name)
    found = groups(client.label(graph))
    assert set(map(frozenset, found)) == set(map(frozenset, nx.weakly_connected_components(graph)))

    source = max(graph, key=lambda node: len(nx.descendants(graph, node)))
    hops = nx.single_source_shortest_path_length(graph, source)
    result = client.bfs(graph, source=[source])
    assert dict(zip(result.vertices.tolist(), result.distances)) == \
        {node: hops.get(node, -1) for node in graph}
    target = max(hops, key=hops.get)
    path = client.bfs(graph, source=[source], target=target).path.tolist()
    assert (path[0], path[-1], len(path)) == (source, target, hops[target] + 1)
    assert nx.is_path(graph, path)


def test_a_tuple_can_be_one_vertex(client):
    assert client.bfs(nx.grid_2d_graph(3, 4), source=(0, 0), target=(2, 3)).distance == 5


@pytest.mark.parametrize("columns, options, expected", [
    ({"a": [30, 4 * 10**9], "b": [5, 7]}, {}, [{5, 30}, {7, 4 * 10**9}]),
    ({"a": ["007", "7"], "b": ["x", "y"]}, {}, [{"007", "x"}, {"7", "y"}]),
    ({"a": ["a", "b", "c"], "b": [None, np.nan, ""]}, {}, [{"a"}, {"b"}, {"c"}]),
    ({"a": [1, 2, 8], "b": [2.0, np.nan, np.nan]}, {}, [{1, 2}, {8}]),
    ({"a": [1, 2], "b": ["2", "x"]}, {"ids": "string"}, [{"1", "2", "x"}]),
    ({"a": ["1", "10"], "b": ["2", "2"]}, {}, [{"1", "2", "10"}]),
    ({"a": pd.array([2**62 + 1, None], "Int64"), "b": [1, 3]}, {}, [{1, 2**62 + 1}, {3}]),
    ({"a": np.array([2**62 + 1], np.uint64), "b": [-1]}, {}, [{-1, 2**62 + 1}]),
    ({"a": pd.Categorical(["p", "q"]), "b": ["q", "r"]}, {}, [{"p", "q", "r"}]),
    ({"id": [0, 1], "Target": [1, 5], "Source": [2, 6]}, {}, [{1, 2}, {5, 6}]),
    ({"a": [1, 2], "b": [2, 3], "weight": [0.9, 0.1]}, {"min_weight": 0.5}, [{1, 2}, {3}]),
    ({"p": [0.9, 0.1], "l": ["a", "b"], "r": ["b", "c"]},
     {"columns": ("l", "r", "p"), "min_weight": 0.5}, [{"a", "b"}, {"c"}]),
    ({"a": ["a"], "b": ["b"]}, {"vertices": ["z", "a"]}, [{"a", "b"}, {"z"}]),
    ({"a": [1.0], "b": [3.0]}, {"num_vertices": 4}, [{0}, {1, 3}, {2}]),
    ({"a": [], "b": []}, {}, []),
])
def test_tables(client, columns, options, expected):
    assert groups(client.label(pd.DataFrame(columns), **options)) == expected


@pytest.mark.parametrize("dtype", ["u1", "i4", "i8", "u8", "f8"])
def test_arrays_of_pairs(client, dtype):
    edges = np.array([[1, 3], [5, 6], [6, 9], [9, 5]], dtype)
    for given in (edges, edges.T, edges.tolist()):
        assert groups(client.label(edges=given)) == [{1, 3}, {5, 6, 9}]
        assert client.label(edges=given, num_vertices=11).count == 8
        assert client.bfs(edges=given, source=5, target=9).path.tolist() == [5, 9]
    result = client.label(edges=edges, fields="stats")
    assert result.stats["first_vertex"].tolist() == [1, 5]
    result = client.bfs(edges=edges, source=5, fields="predecessors")
    assert result.predecessors.tolist() == [-1, -1, -1, 2, 2]


def test_a_large_id_does_not_wrap_into_range(client):
    with pytest.raises(package.SkerryError) as caught:
        client.label(edges=[[0, 2**32 + 1]], num_vertices=3)
    assert caught.value.status == 422


def test_searching_an_image(client):
    maze = np.array([[1, 1, 1], [0, 0, 1], [1, 1, 1]], bool)
    assert client.bfs(maze, source=[0, 0]).distances.tolist() == [[0, 1, 2], [-1, -1, 3], [6, 5, 4]]
    assert client.bfs(maze, source=np.array([[0, 0], [2, 0]])).depth == 3
    assert client.bfs(maze, (0, 1), target=(1, 2)).path.tolist() == [[0, 1], [0, 2], [1, 2]]


@pytest.mark.parametrize("ids", [[0, 1, 2, 3], [5, 70, 900, 2**60], ["1", "10", "2", "3"]], ids=str)
def test_resident_graphs(client, ids):
    graph = nx.DiGraph([(ids[0], ids[1]), (ids[1], ids[2])])
    graph.add_node(ids[3])
    assert client.put_graph("from-python", graph).num_vertices == 4
    assert client.get_graph("from-python").num_edges == 2
    assert "from-python" in [listed.name for listed in client.list_graphs()]
    assert client.bfs(graph="from-python", source=ids[0], target=ids[2]).path.tolist() == ids[:3]
    result = client.bfs(graph="from-python", source=ids[1])
    assert (result.vertices.tolist(), result.distances.tolist()) == (ids, [-1, 0, 1, -1])
    client.delete_graph("from-python")
    with pytest.raises(package.SkerryError) as caught:
        client.label(graph="from-python")
    assert caught.value.status == 404


def test_errors_and_warnings_are_the_daemons(client, skerry):
    with pytest.raises(package.SkerryError) as caught:
        client.label(noise(3, 3), conectivity=8)
    assert caught.value.detail == skerry.label(noise(3, 3), conectivity=8).problem(400)
    assert pickle.loads(pickle.dumps(caught.value)).code == caught.value.code is not None
    with pytest.warns(package.SkerryWarning, match="invert") as warned:
        client.label(b"P1 2 1 0 1")
    assert warned[0].filename == __file__


@pytest.mark.parametrize("call, message", [
    (lambda client: client.label(), "exactly one"),
    (lambda client: client.label(noise(2, 2), edges=[[0, 1]]), "exactly one"),
    (lambda client: client.label(noise(2, 2), output="png"), "NumPy"),
    (lambda client: client.label([["a", "b"]]), "edges="),
    (lambda client: client.label(edges=np.zeros((2, 3), int)), "three pairs"),
    (lambda client: client.label(edges=[[0, 1]], min_weight=1), "min_weight needs"),
    (lambda client: client.label(sparse.eye(2, 3)), "square"),
    (lambda client: client.label(pd.DataFrame({"a": [1], "b": [2]}), columns="a,c"), "column"),
    (lambda client: client.bfs(noise(2, 2)), "source="),
    (lambda client: client.bfs(edges=[("a", "b")], source="c"), '"c" is not a vertex'),
    (lambda client: client.put_graph("grid", nx.grid_2d_graph(2, 2)), "integers or strings"),
])
def test_mistakes_are_explained(client, call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call(client)


def test_threads_share_a_client(client):
    masks = [noise(50, 40 + n) for n in range(24)]
    with ThreadPoolExecutor(6) as pool:
        for mask, result in zip(masks, pool.map(client.label, masks)):
            assert_array_equal(result.labels, ndimage.label(mask)[0])


def test_compressed_replies(skerry):
    pytest.importorskip("zstandard")
    mask = np.kron(noise(20, 20), np.ones((30, 30), bool))
    client = package.Client(skerry.url, compress=True)
    for fields in ("labels", "labels,stats"):
        assert_array_equal(client.label(mask, fields=fields).labels, ndimage.label(mask)[0])


def test_a_unix_socket_with_a_token_and_a_limit(tmp_path_factory):
    address = f"unix:{tmp_path_factory.mktemp('socket') / 's'}"
    with Daemon("--listen", address, "--token", "open-sesame", "--max-body", "1M"):
        with package.Client(address, "open-sesame") as client:
            with pytest.raises(package.SkerryError, match="--max-body"):
                client.label(np.zeros((3000, 3000), np.float32))
            assert client.label(np.eye(3)).count == 3
            assert pickle.loads(pickle.dumps(client)).info()["version"] == package.__version__
        with pytest.raises(package.SkerryError) as caught:
            package.Client(address).label(np.eye(3))
        assert caught.value.status == 401
