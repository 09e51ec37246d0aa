"""skerry.dask against scipy on the whole input: on threads, and on a real cluster."""

import os
import signal
import socket
import time

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage, sparse
from scipy.sparse import csgraph
from skimage import measure

from client_package import package
from daemon import Daemon

dask = pytest.importorskip("dask")
da = pytest.importorskip("dask.array")

SEEDS = 400 if os.environ.get("SKERRY_TEST_SCALE") == "large" else 30


def expected_labels(image, reach=1, mode="binary", threshold=None, min_size=None):
    if mode == "value":
        labels = measure.label(image, connectivity=reach)
    else:
        labels, _ = ndimage.label(image if threshold is None else image > threshold,
                                  ndimage.generate_binary_structure(image.ndim, reach))
    kept = np.bincount(labels.ravel()) >= (min_size or 0)
    kept[0] = False
    return (np.cumsum(kept) * kept)[labels]


def check(result, expected):
    labels, count = result
    assert count == expected.max(initial=0)
    assert labels.dtype == np.int32
    assert_array_equal(labels.compute(), expected)


def random_chunks(random, length):
    """Uneven, and sometimes one pixel thick or empty."""
    cuts = np.sort(random.integers(0, length + 1, random.integers(0, 4)))
    return tuple(np.diff([0, *cuts, length]).tolist())


@pytest.mark.parametrize("seed", range(SEEDS))
def test_any_chunking_gives_the_labels_of_the_whole(skerry, seed):
    random = np.random.default_rng(seed)
    rank, reach, connectivity = [(2, 1, 4), (2, 2, 8), (3, 1, 6), (3, 2, 18), (3, 3, 26)][seed % 5]
    shape = random.integers(4, 50 if rank == 2 else 14, rank)
    density = random.uniform(0.9, 2.2) / connectivity ** 0.8
    image = random.integers(1, 4, shape) * (random.random(shape) < 1.3 * density)
    options = dict([{}, {"mode": "value"}, {"threshold": 1}][seed % 3])
    if seed % 2:
        options["min_size"] = int(random.integers(2, 6))
    array = da.from_array(image, chunks=tuple(random_chunks(random, n) for n in shape))
    check(package.dask.label(array, skerry.url, connectivity=connectivity, **options),
          expected_labels(image, reach, **options))


@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_filters_and_statistics_are_those_of_the_whole(skerry, seed):
    random = np.random.default_rng([1, seed])
    shape = random.integers(6, 14, 3) if seed % 2 else random.integers(8, 40, 2)
    image = (random.integers(1, 3, shape) * (random.random(shape) < 0.9 / len(shape))).astype("u1")
    light = [random.integers(-999, 999, shape, "i2"), random.normal(1e6, 1, shape), None][seed % 3]
    choices = {"mode": ["value"], "min_size": [2, 3], "max_size": [3, 20], "largest": [1, 4, 9999],
               "clear_border": [True, "x", "y,x"]}
    options = {name: values[random.integers(len(values))]
               for name, values in choices.items() if random.random() < 0.5}
    array = da.from_array(image, chunks=tuple(random_chunks(random, n) for n in shape))

    *result, stats = package.dask.label(array, skerry.url, stats=True,
                                        intensity=array if light is None else light, **options)
    whole = package.Client(skerry.url).label(image, fields="labels,stats", measure="intensity",
                                             intensity=light, **options)
    check(result, whole.labels)
    assert list(stats) == list(whole.stats)
    for name, column in whole.stats.items():
        is_rounded = name == "intensity_std" or "intensity" in name and seed % 3 == 1
        assert_allclose(stats[name], column, 1e-8 * is_rounded, 1e-12 * is_rounded, err_msg=name)


def test_the_earlier_of_equal_components_is_among_the_largest(skerry):
    image = np.array([[0, 0, 0, 0, 1, 1], [1, 0, 0, 0, 0, 0], [1, 0, 1, 1, 0, 1], [0] * 5 + [1]])
    for largest in (1, 2, 3):
        expected = expected_labels(image)
        check(package.dask.label(da.from_array(image, chunks=(4, 3)), skerry.url, largest=largest),
              expected * (expected <= largest))


@pytest.mark.parametrize("shape", [(4, 4), (0, 4)])
def test_statistics_of_nothing(skerry, shape):
    array = da.zeros(shape, chunks=2)
    _, count, stats = package.dask.label(array, skerry.url, stats=True, intensity=array)
    assert (count, stats["centroid"].shape, stats["intensity_std"].shape) == (0, (0, 2), (0,))


def test_scipys_structure(skerry):
    array = da.from_array(np.eye(4), chunks=2)
    check(package.dask.label(array, skerry.url, structure=np.ones((3, 3))), np.eye(4))


@pytest.mark.parametrize("flip", [(), (0,), (1,), (2,)], ids=str)
def test_a_diagonal_joins_through_corners(skerry, flip):
    cube = np.zeros((4, 4, 4), bool)
    cube[np.diag_indices(4, 3)] = True
    array = da.from_array(np.flip(cube, flip), chunks=2)
    assert package.dask.label(array, skerry.url, connectivity=26)[1] == 1
    assert package.dask.label(array, skerry.url, connectivity=18)[1] == 4
    assert package.dask.label(array.max(axis=2), skerry.url, connectivity=8)[1] == 1


@pytest.mark.parametrize("image", [np.zeros((6, 6)), np.ones((6, 6)), np.ones((0, 6))],
                         ids=["blank", "full", "empty"])
def test_plain_images(skerry, image):
    check(package.dask.label(da.from_array(image, chunks=3), [skerry.url]), image)


def test_chunks_with_more_labels_than_a_byte_holds(skerry):
    image = np.indices((64, 64)).sum(axis=0) % 2
    image[:, 31:33] = 1
    check(package.dask.label(da.from_array(image, chunks=32), skerry.url), expected_labels(image))


def test_background_and_invert(skerry):
    image = np.random.default_rng(0).integers(0, 3, (20, 20))
    array = da.from_array(image, chunks=7)
    check(package.dask.label(array, skerry.url, invert=True), expected_labels(image == 0))
    check(package.dask.label(array, skerry.url, mode="value", background="none"),
          expected_labels(image + 1, mode="value"))


def test_zarr_in_and_out_with_progress(skerry, tmp_path, capsys):
    zarr = pytest.importorskip("zarr")
    image = np.random.default_rng(0).random((30, 40)) < 0.5
    da.from_array(image, chunks=16).to_zarr(str(tmp_path / "in"))
    with dask.config.set({"array.chunk-size": "512B"}):
        labels, _ = package.dask.label(zarr.open(str(tmp_path / "in")), skerry.url, progress=True)
    assert labels.npartitions > 1
    assert "100%" in capsys.readouterr().out
    labels.to_zarr(str(tmp_path / "out"))
    assert_array_equal(zarr.open(str(tmp_path / "out"))[:], expected_labels(image))


def test_labels_widen_past_int32(skerry, monkeypatch):
    """As if the first slab had led 2**31 more components than it does."""
    steps = package.dask._stitch
    number = steps.number
    monkeypatch.setattr(steps, "number", lambda tallies, verdicts: number(
        [tallies[0]._replace(leaders=tallies[0].leaders + 2**31), *tallies[1:]], verdicts))
    image = np.array([[1, 0, 0, 0], [0, 0, 0, 0], [0, 1, 1, 0], [1, 0, 0, 0]])
    labels, count = package.dask.label(da.from_array(image, chunks=2), skerry.url)
    assert (count, labels.dtype) == (2**31 + 3, np.int64)
    assert labels.compute()[image > 0].tolist() == [1, 2**31 + 2, 2**31 + 2, 2**31 + 3]


def test_labels_are_lazy_and_notice_a_changed_input(skerry):
    image, reads = np.eye(8), []

    def read(block, block_id):
        reads.append(block_id)
        return image[block_id[0] * 4:, block_id[1] * 4:][:4, :4]

    labels, _ = package.dask.label(da.empty((8, 8), chunks=4).map_blocks(read, meta=image[:0, :0]),
                                   skerry.url)
    assert len(reads) == 4
    assert labels[5, 5].compute() == 6
    assert reads[4:] == [(1, 1)]
    image[0, 0] = 0
    with pytest.raises(RuntimeError, match="has changed"):
        labels.compute()


def test_refusals(skerry, monkeypatch):
    array = da.ones((4, 4), chunks=2)
    with pytest.raises(TypeError, match="periodic"):
        package.dask.label(array, skerry.url, periodic=True)
    with pytest.raises(ValueError, match="connectivity"):
        package.dask.label(array, skerry.url, connectivity=26)
    with pytest.raises(package.SkerryError, match="threshold"):
        package.dask.label(array, skerry.url, mode="value", threshold=1)
    for options, words in [({"threshold": "otsu"}, "across chunks"), ({"largest": 0}, "at least"),
                           ({"mode": "given"}, "across chunks"), ({"clear_border": "z"}, "y,x"),
                           ({"stats": True, "intensity": np.ones((4, 5))}, r"\(4, 5\)")]:
        with pytest.raises(ValueError, match=words):
            package.dask.label(array, skerry.url, **options)
    with pytest.raises(ValueError, match="num_vertices=3"):
        package.dask.components([np.array([[0, 3]])], skerry.url, num_vertices=3)
    with socket.socket() as closed, pytest.raises(package.Unreachable, match="refused"):
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(time, "sleep", lambda seconds: None)
        package.dask.label(array, f"127.0.0.1:{closed.getsockname()[1]}")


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
    frames = pytest.importorskip("dask.dataframe")
    table = pd.DataFrame({"score": [0.9, 0.9, 0.2, 0.9, 0.9, 0.9],
                          "left": ["7", "007", "7", "x", "lone", "8"],
                          "right": ["8", "x", "007", "y", None, "9"]})
    labels, count = package.dask.components(frames.from_pandas(table, npartitions=6), skerry.url,
                                            columns=("left", "right", "score"), min_weight=0.5)
    assert count == 3
    assert labels.to_dict() == {"007": 0, "7": 1, "8": 1, "9": 1, "lone": 2, "x": 0, "y": 0}


def test_parts_whose_ids_differ_in_type(skerry):
    labels, _ = package.dask.components([[(1, 2)], [("2", "x")], np.array([[5, 6, 1], [6, 7, 1]])],
                                        skerry.url)
    assert labels.to_dict() == {"1": 0, "2": 0, "5": 1, "6": 1, "7": 1, "x": 0}
    labels, _ = package.dask.components([[(1, 2)], [(10, 3)]], skerry.url, ids="string")
    assert list(labels.items()) == [("1", 0), ("10", 1), ("2", 0), ("3", 1)]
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
    monkeypatch.setattr(package.dask._forests, "MOST_MERGED_ROWS", 70)
    parts = [table[20:30], tmp_path / "first.csv", table[:0], table[30:50], table[50:]]
    labels, count = package.dask.components(parts, skerry.url, **options)
    whole = package.Client(skerry.url).label(table, **options)
    assert count == whole.count
    assert labels.reset_index().to_dict("list") == whole.to_pandas().to_dict("list")


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1",
                                  dashboard_address=None) as cluster:
        with distributed.Client(cluster) as client:
            yield client


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM], ids=["killed", "stopped"])
def test_a_cluster_outlives_a_daemon(skerry, cluster, capsys, stop):
    volume = np.random.default_rng(5).random((24, 30, 36)) < 0.12
    pairs, (count, expected) = random_graph()
    doomed = Daemon()
    try:
        urls, pid = [doomed.url, skerry.url], doomed.process.pid

        def stop_midway(block):
            # Whichever chunk is read first after the doomed daemon has answered for one.
            with open(log) as lines:
                if "/label" in lines.read():
                    os.kill(pid, stop)  # it stays a zombie until reaped, so the id is not reused
            return block

        log = doomed._log.name
        array = da.from_array(volume, chunks=(8, 10, 12)).map_blocks(stop_midway, dtype=bool)
        result = package.dask.label(array, urls, connectivity=26, min_size=2, progress=True)
        assert 1 <= doomed.log().count("path=/label status=200") < 14  # its share of 27
        check(result, expected_labels(volume, 3, min_size=2))
        assert "100%" in capsys.readouterr().out

        labels, found = package.dask.components(da.from_array(pairs, chunks=(40, 2)), urls,
                                                num_vertices=400)
        assert found == count
        assert_array_equal(labels, expected)
    finally:
        doomed.stop()


def test_errors_cross_the_cluster(skerry, cluster):
    with pytest.raises(package.SkerryError, match="threshold") as caught:
        package.dask.label(da.ones((4, 4), chunks=2), skerry.url, mode="value", threshold=1)
    assert caught.value.status == 422
