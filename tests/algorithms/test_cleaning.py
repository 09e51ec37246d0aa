"""fill_holes, clear_border, max_size and per_value, alone and with the other options."""

import io

import numpy as np
import pytest
import skimage.segmentation
from PIL import Image
from scipy import ndimage

from algorithm_cases import noise, random_graph
from image_cases import (DTYPES, check_labels_and_stats, cleaning_options, label_options,
                         random_image)
from option_oracles import LARGE, assert_same, pick, renumbering, seeds


def labels_of(skerry, image, **options):
    return skerry.label(image, input="image", output="npy", **options).array()


@pytest.mark.parametrize("seed", seeds(36, 600))
def test_with_other_options(skerry, seed):
    rng = np.random.default_rng([5, seed])
    volume, batch = bool(rng.random() < 0.35), bool(rng.random() < 0.25)
    dtype = np.dtype(pick(rng, DTYPES if LARGE else ["uint8", "int16", "float64"]))
    shape = [3] * batch + [pick(rng, [1, 5, 9])] * volume + [pick(rng, [7, 20]), pick(rng, [9, 70])]
    image, values = random_image(rng, dtype, shape)
    image[rng.random(shape) < 0.08] = 0
    options = label_options(rng, values, volume, batch)
    check_labels_and_stats(skerry, image, options | cleaning_options(rng, options, volume))


@pytest.mark.parametrize("shape, density", [((90, 300), 0.55), ((12, 20, 70), 0.75)])
def test_against_scipy_and_scikit_image(skerry, shape, density):
    mask = noise(1, shape, density)
    filled = ndimage.binary_fill_holes(mask)
    assert (filled != mask).sum() > 100
    assert_same(labels_of(skerry, mask, fill_holes=True), ndimage.label(filled)[0], "filled")
    inner = skimage.segmentation.clear_border(ndimage.label(~mask)[0]) > 0
    assert_same(labels_of(skerry, ~mask, clear_border=True), ndimage.label(inner)[0], "cleared")


RINGS = np.array([[1, 1, 1, 2, 2, 2, 2, 0],
                  [1, 0, 1, 0, 2, 0, 2, 0],
                  [1, 1, 1, 2, 2, 0, 2, 0],
                  [0, 0, 0, 0, 0, 2, 0, 2]], np.uint8)


@pytest.mark.parametrize("options, sizes", [
    ({"mode": "value", "fill_holes": True}, [9, 12, 1]),
    ({"mode": "value", "fill_holes": 1}, [9, 9, 1, 1]),
    ({"fill_holes": True}, [22, 1]),
    ({"mode": "value", "largest": 1, "per_value": True}, [8, 9]),
    ({"mode": "value", "largest": 1, "max_size": 8}, [8]),
    ({"mode": "value", "clear_border": "x"}, [9, 1]),
])
def test_known_sizes(skerry, options, sizes):
    assert skerry.label(RINGS, fields="stats", **options).json()["stats"]["size"] == sizes


def test_a_transparent_hole_takes_the_colour_around_it(skerry):
    pixels = np.full((3, 5, 4), 200, np.uint8)
    pixels[1, 1] = [9, 9, 9, 0]
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    for mode in ("binary", "value"):
        reply = skerry.label(file.getvalue(), mode=mode, fill_holes=True, fields="stats").json()
        assert reply["stats"]["size"] == [15]


def test_holes_of_a_one_bit_file_by_value(skerry):
    mask = noise(2, (21, 45), 0.7)
    file = io.BytesIO()
    Image.fromarray(mask).save(file, "PNG")
    assert_same(labels_of(skerry, file.getvalue(), mode="value", fill_holes=True),
                ndimage.label(ndimage.binary_fill_holes(mask))[0], "labels")


@pytest.mark.parametrize("options", [{"max_size": 3}, {"min_size": 2, "max_size": 9, "largest": 9}])
def test_max_size_of_a_graph(skerry, options):
    graph = random_graph(3, 20_000, 9000)
    components = graph.components()
    found = skerry.label(graph.edges, output="npy", **graph.options, **options).array()
    assert_same(found, renumbering(np.bincount(components), options)[components], "labels")


def test_a_volume_of_one_plane_is_all_border(skerry):
    reply = skerry.label(RINGS[None], clear_border=True, fields="none").json()
    assert reply["count"] == 0 and "Axis z has length 1" in reply["warnings"][0]
    reply = skerry.label(RINGS[None], clear_border="x", mode="value", fields="none").json()
    assert reply["count"] == 2 and "warnings" not in reply


@pytest.mark.parametrize("options, named", [
    ({"clear_border": "z"}, "only the axes y and x"),
    ({"clear_border": "x", "periodic": "x"}, "periodic"),
    ({"clear_border": True, "periodic": True}, "periodic"),
    ({"fill_holes": True, "periodic": True}, "greatest size"),
    ({"per_value": True, "mode": "value"}, "largest"),
    ({"per_value": True, "largest": 1}, "mode=value"),
    ({"per_value": True, "largest": 1, "mode": "value", "delta": 1}, "delta"),
])
def test_refusals(skerry, options, named):
    assert named in skerry.label(RINGS, **options).problem(422)
