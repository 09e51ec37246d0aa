"""Each binary form of reply, read back with the libraries that callers use."""

import gzip
import io
import re
import zipfile

import numpy as np
import pytest
import scipy.ndimage
import tifffile
from PIL import Image, ImageSequence

from binary_files import read_nifti, zstd
from pixel_checks import noise


def picture_of(reply):
    assert reply.ok().headers["Content-Type"] == "image/png"
    return np.asarray(Image.open(io.BytesIO(reply.body)).convert("RGB"))


@pytest.mark.parametrize("shape", [(7, 9), (1, 1), (3, 7, 9), (7, 5, 3), (1, 7, 9)])
@pytest.mark.parametrize("dtype", ["int32", "uint16", "uint8"])
def test_one_array(skerry, shape, dtype):
    mask = noise(shape, bool)
    expected = scipy.ndimage.label(mask)[0].astype(dtype)
    bodies = {output: skerry.label(mask, output=output, label_dtype=dtype).ok().body
              for output in ("npy", "raw", "tiff")}
    assert bodies["raw"] == expected.tobytes()
    for array in np.load(io.BytesIO(bodies["npy"])), tifffile.imread(io.BytesIO(bodies["tiff"])):
        assert (array.dtype, array.shape) == (expected.dtype, shape)
        np.testing.assert_array_equal(array, expected)
    opened = Image.open(io.BytesIO(bodies["tiff"]))
    pages = [np.array(page) for page in ImageSequence.Iterator(opened)]
    np.testing.assert_array_equal(np.reshape(pages, shape), expected)
    np.testing.assert_array_equal(skerry.label(bodies["tiff"], output="npy").array(), expected)


@pytest.mark.parametrize("code", "? i1 u2 i8 f2 f4 f8".split())
def test_cleaned_in_its_own_type(skerry, code):
    image = noise((2, 7, 9), code)
    labels = scipy.ndimage.label(image != 0)[0]
    expected = np.where(np.bincount(labels.ravel())[labels] > 1, image, np.zeros_like(image))
    as_tiff, as_nifti = (skerry.label(image, min_size=2, fields="cleaned", output=output).ok().body
                         for output in ("tiff", "nifti"))
    for array, widened in [(tifffile.imread(io.BytesIO(as_tiff)), {"?": "u1"}),
                           (np.asarray(read_nifti(as_nifti).dataobj).T, {"?": "u1", "f2": "f4"})]:
        assert array.dtype == widened.get(code, code)
        np.testing.assert_array_equal(array, expected)


def test_graph_as_tiff(skerry):
    reply = skerry.bfs({"edges": [[0, 1]], "num_vertices": 3}, source=0, output="tiff").ok()
    assert tifffile.imread(io.BytesIO(reply.body)).tolist() == [0, 1, -1]


def test_empty_arrays(skerry):
    empty = np.zeros((0, 5), bool)
    assert skerry.label(empty, output="npy").array().shape == (0, 5)
    for output in "tiff", "png":
        assert "empty" in skerry.label(empty, output=output).problem(422)
    assert list(skerry.label(np.eye(3), fields="none", output="npz").array()) == []


def test_npz_matches_json(skerry):
    options = {"fields": ("labels", "stats"), "batch": True, "mode": "value"}
    images = noise((2, 7, 9), top=3)
    expected = skerry.label(images, **options).json()
    reply = skerry.label(images, output="npz", **options)
    assert zipfile.ZipFile(io.BytesIO(reply.ok().body)).testzip() is None
    assert {found.start() % 64 for found in re.finditer(b"\x93NUMPY", reply.body)} == {0}
    assert {name: array.tolist() for name, array in reply.array().items()} == {
        "labels": expected["labels"], "counts": expected["counts"], **expected["stats"]}


@pytest.mark.parametrize("ids", [[1, 2, 3], [-5, 7, 2**62], [0, 7, 2**64 - 1],
                                 ["a", "bé", "漢字😀"]])
def test_npz_lists_the_ids(skerry, ids):
    graph = {"edges": [[ids[2], ids[0]], [ids[0], ids[1]]]}
    arrays = skerry.bfs(graph, source=ids[2], target=ids[1], output="npz",
                        fields=("distances", "predecessors", "path")).array()
    assert {name: array.tolist() for name, array in arrays.items()} == {
        "vertices": ids, "distances": [1, 2, 0], "predecessors": [2, 0, -1],
        "path": [ids[2], ids[0], ids[1]]}
    arrays = skerry.label(graph, fields="stats", output="npz").array()
    assert arrays["first_vertex"].tolist() == ids[:1]


def test_each_component_has_its_own_colour(skerry):
    mask = np.zeros((300, 450), bool)
    mask[::2, ::3] = mask[::2, 1::3] = True
    labels, count = scipy.ndimage.label(mask)
    colours = picture_of(skerry.label(mask, output="png")).astype(int)
    assert not colours[~mask].any() and colours[mask].max(axis=1).min() >= 192
    pairs = np.stack([labels.ravel(), (colours @ [65536, 256, 1]).ravel()])
    assert np.unique(pairs, axis=1).shape[1] == len(np.unique(pairs[1])) == count + 1


def test_slices_are_laid_out_in_a_grid(skerry):
    volume = noise((3, 7, 7), bool)
    lit = picture_of(skerry.label(volume, output="png", label_dtype="uint8")).any(axis=2)
    assert lit.shape == (16, 16)
    np.testing.assert_array_equal([lit[:7, :7], lit[:7, 9:], lit[9:, :7]], volume)


def test_distance_map_shows_the_path(skerry):
    maze = np.array([[1, 1, 1, 1, 0, 1], [1, 0, 0, 1, 0, 1], [1, 1, 0, 1, 0, 1]], bool)
    options = {"source": (0, 0), "target": (2, 3)}
    path = skerry.bfs(maze, **options).json()["path"]
    colours = picture_of(skerry.bfs(maze, output="png", **options))
    assert sorted(np.argwhere((colours == (255, 32, 48)).all(axis=2)).tolist()) == sorted(path)
    np.testing.assert_array_equal(colours.any(axis=2), maze)
    assert len({tuple(colours[place]) for place in [(1, 0), (2, 0), (2, 1), (0, 5)]}) == 4


@pytest.mark.parametrize("dtype, value, options", [
    ("f4", 0.1, {"threshold": 0.1}), ("f2", 0.3, {"background": 0.3}),
    ("i8", 2**60 + 1, {"threshold": 2**60}), ("u1", 1, {"threshold": "otsu"})])
def test_distance_map_has_the_devices_foreground(skerry, dtype, value, options):
    image = np.where(noise((5, 37), bool), value, np.array(0, dtype)).astype(dtype)
    image[0, 0] = 2**61 if dtype == "i8" else 9
    foreground = skerry.label(image, output="npy", **options).array() > 0
    reply = skerry.bfs(image, source=(0, 0), max_depth=0, output="png", **options)
    np.testing.assert_array_equal(picture_of(reply).any(axis=2), foreground)


@pytest.mark.parametrize("coding, unpack", [("gzip", gzip.decompress),
                                            ("zstd", lambda data: zstd(data, "-d"))])
def test_compression_where_it_pays(skerry, coding, unpack):
    headers = {"Accept-Encoding": coding, "X-Forwarded-For": "192.0.2.1"}
    blobs = np.kron(noise((9, 9), bool), np.ones((64, 64), bool))
    for mask, output in (blobs, "npy"), (blobs, "npz"), (blobs[:99, :99], "raw"):
        reply = skerry.label(mask, output=output, headers=headers).ok()
        assert reply.headers["Content-Encoding"] == coding
        assert unpack(reply.body) == skerry.label(mask, output=output).body
    for mask, output in (noise((512, 512), bool), "npy"), (blobs[:3, :3], "npy"), (blobs, "png"):
        reply = skerry.label(mask, output=output, headers=headers).ok()
        assert "Content-Encoding" not in reply.headers
