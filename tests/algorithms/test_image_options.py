"""Seeded combinations of the options for images and volumes, against scipy and scikit-image."""

import numpy as np
import pytest
import skimage.measure
from scipy import ndimage

import option_oracles as oracle
from image_cases import (DTYPES, as_volume, foreground_options, label_options, random_image,
                         random_shape)
from option_oracles import assert_same, pick, seeds


@pytest.mark.parametrize("seed", seeds(120, 720))
def test_labelling(skerry, seed):
    rng = np.random.default_rng([1, seed])
    volume, batch = bool(rng.random() < 0.4), bool(rng.random() < 0.25)
    dtype = np.dtype(DTYPES[seed % len(DTYPES)])
    image, values = random_image(rng, dtype, random_shape(rng, volume, batch))
    options = as_volume(image, label_options(rng, values, volume, batch))
    case = f"{dtype} {image.shape} of {np.unique(image)} with {options}"
    labels, counts, stats = oracle.label_image(image, options)

    fields = pick(rng, ["labels,stats", "labels,stats", "labels", "stats", "none"])
    reply = skerry.label(image, input="image", fields=fields, **options).json()
    assert ("labels" in reply, "stats" in reply) == ("labels" in fields, "stats" in fields)
    if "labels" in fields:
        assert_same(reply["labels"], labels, f"labels of {case}")
    assert reply["count"] == sum(counts), case
    assert reply.get("counts") == (counts if batch else None), case
    assert reply["shape"] == list(image.shape)
    if "stats" in fields:
        assert list(reply["stats"]) == list(stats), case
        for name, column in stats.items():
            assert_same(np.array(reply["stats"][name], object), np.array(column, object),
                        f"{name} of {case}")

    asked = pick(rng, ["uint8", "uint16", "smallest"])
    fitting = [name for name in ("uint8", "uint16", "int32") if max(counts) <= np.iinfo(name).max]
    narrow = skerry.label(image, input="image", label_dtype=asked, output="npy", **options)
    if asked in fitting + ["smallest"]:
        assert narrow.array().dtype == (fitting[0] if asked == "smallest" else asked), case
        assert_same(narrow.array(), labels, f"{asked} labels of {case}")
    else:
        assert "label_dtype" in narrow.problem(422)


@pytest.mark.parametrize("seed", seeds(48, 240))
def test_searching(skerry, seed):
    rng = np.random.default_rng([2, seed])
    volume = bool(rng.random() < 0.4)
    dtype = np.dtype(DTYPES[seed % len(DTYPES)])
    foreground = np.zeros(0, bool)
    while foreground.sum() < max(1, 0.3 * foreground.size):
        image, values = random_image(rng, dtype, random_shape(rng, volume, False))
        options = foreground_options(rng, values, False)
        _, classes, inside = oracle.classify(image, options)
        foreground = inside[classes].ravel()
    options["connectivity"] = pick(rng, [6, 18, 26] if volume else [4, 8])
    if rng.random() < 0.3:
        options["max_depth"] = pick(rng, [0, 1, 2, 20, 100])
    sources = rng.choice(np.flatnonzero(foreground), pick(rng, [1, 1, 2, 9])).tolist()
    target = int(rng.choice(np.flatnonzero(foreground))) if rng.random() < 0.5 else None

    def coordinates(index):
        return tuple(int(along) for along in np.unravel_index(index, image.shape))

    firsts, seconds = oracle.neighbour_pairs(image.shape, oracle.REACH[options["connectivity"]])
    passable = foreground[firsts] & foreground[seconds]
    firsts, seconds = firsts[passable], seconds[passable]
    expected = oracle.search(image.size, np.r_[firsts, seconds], np.r_[seconds, firsts], sources,
                             target, options.get("max_depth"))
    options["source"] = [coordinates(source) for source in sources]
    fields = [name for name in ("distances", "predecessors", "levels") if rng.random() < 0.7]
    if target is not None:
        options["target"] = coordinates(target)
        fields.append("path")
    case = f"{dtype} {image.shape} of {np.unique(image)} with {options}"

    reply = skerry.bfs(image, input="image", fields=tuple(fields) or "none", **options).json()
    expected["path"] = [coordinates(index) for index in expected["path"]]
    for name in ("distances", "predecessors"):
        expected[name] = expected[name].reshape(image.shape)
    for name in ("distances", "predecessors", "levels", "path"):
        assert (name in reply) == (name in fields)
        if name in fields:
            assert_same(reply[name], expected[name], f"{name} of {case}")
    for name in ("reached", "depth", "distance"):
        assert reply.get(name) == expected[name], f"{name} of {case}"


@pytest.mark.parametrize("shape", [(70, 300), (9, 35, 70)])
def test_statistics_equal_regionprops(skerry, shape):
    smooth = ndimage.gaussian_filter(np.random.default_rng(3).normal(size=shape), 2)
    image = np.digitize(smooth, [0.03, 0.1]).astype(np.uint16) * 1000
    regions = skimage.measure.regionprops(skimage.measure.label(image, connectivity=1), image)
    stats = skerry.label(image, mode="value", fields="stats").json()["stats"]
    assert len(regions) > 20
    assert stats["size"] == [region.area for region in regions]
    assert_same(np.hstack([stats["bbox_start"], stats["bbox_stop"]]),
                [region.bbox for region in regions], "boxes")
    np.testing.assert_allclose(stats["centroid"], [region.centroid for region in regions], 1e-13)
    assert stats["value"] == [region.image_intensity.max() for region in regions]


def test_only_the_first_pixel_is_set(skerry):
    assert skerry.label({"image": [[1, 0], [0, 0]]}).json()["labels"] == [[1, 0], [0, 0]]


@pytest.mark.parametrize("dtype, wider", [("uint8", "uint16"), ("uint16", "int32")])
def test_one_label_too_many_for_the_type(skerry, dtype, wider):
    most = np.iinfo(dtype).max
    image = np.zeros([2 * round((most + 1) ** 0.5)] * 2, np.uint8)
    image[::2, ::2] = 1
    assert skerry.label(image, fields="none").json()["count"] == most + 1
    assert "label_dtype" in skerry.label(image, label_dtype=dtype).problem(422)
    assert skerry.label(image, label_dtype="smallest", output="npy").array().dtype == wider
    image[0, 0] = 0
    labels = skerry.label(image, label_dtype="smallest", output="npy").array()
    assert labels.dtype == dtype
    assert_same(labels, ndimage.label(image)[0], "labels")


def test_centroids_are_not_single_precision(skerry):
    stats = skerry.label(np.ones((1, 100_000), np.uint8), fields="stats").json()["stats"]
    assert stats == {"size": [100_000], "bbox_start": [[0, 0]], "bbox_stop": [[1, 100_000]],
                     "centroid": [[0, 49999.5]]}


@pytest.mark.parametrize("image, options, count", [
    (np.diag([1, 0, 0, 1]), {"connectivity": 8, "periodic": True}, 1),
    (np.diag([1, 0, 0, 1]), {"connectivity": 8, "periodic": "y"}, 2),
    ([[1], [0], [1]], {"periodic": "y"}, 1),
    ([[1], [0], [1]], {"periodic": "x"}, 2),
    ([[1], [0], [1]], {"periodic": False}, 2),
    (np.array([[1, 2**32 + 1, 2**32]], np.uint64), {}, 1),
    (np.array([[1, 2**32 + 1, 2**32]], np.uint64), {"mode": "value"}, 3),
    (np.array([[2**64 - 1, 2**64 - 2, 2**64 - 1]], np.uint64), {"threshold": 2**64 - 2}, 2),
    (np.array([[-2**63, 2**63 - 1, -2**63]]), {"mode": "value", "delta": 2**64 - 2}, 3),
    (np.array([[-2**63, 2**63 - 1, -2**63]]), {"mode": "value", "delta": 2**64 - 1}, 1),
    (np.array([[1, 0.1, 1]], np.float32), {"threshold": 0.1}, 2),
    (np.array([[0, np.nan, 0]]), {"invert": True}, 2),
    (np.array([[1, 255, 1]], np.uint8), {"background": -1}, 1),
])
def test_known_counts(skerry, image, options, count):
    assert skerry.label(np.asarray(image), input="image", **options).json()["count"] == count


def test_a_target_on_the_background_is_unreachable(skerry):
    reply = skerry.bfs({"image": [[1, 1, 0]], "source": [0, 0], "target": [0, 2]}).json()
    assert (reply["distance"], reply["path"], reply["reached"]) == (-1, [], 2)


@pytest.mark.parametrize("shape", [(0, 5), (5, 0), (0, 3, 3)])
def test_an_image_without_pixels(skerry, shape):
    image = np.zeros(shape, np.uint8)
    reply = skerry.label(image, fields="labels,stats").json()
    assert (reply["count"], reply["labels"], reply["stats"]["size"]) == (0, image.tolist(), [])
