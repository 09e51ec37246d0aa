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
from object_oracles import gdal_sieve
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


@pytest.mark.parametrize("axis", range(3))
def test_an_axis_of_length_1_has_no_border(skerry, axis):
    image = np.pad(RINGS, ((1, 0), (1, 0)))
    for options, sizes in [({"clear_border": True}, [8, 9]), ({"fill_holes": True}, [9, 12, 1])]:
        reply = skerry.label(np.expand_dims(image, axis), mode="value", connectivity=6,
                             fields="stats", **options).json()
        assert reply["stats"]["size"] == sizes and "warnings" not in reply


def cleaned(skerry, image, **options):
    return skerry.label(np.array(image, np.uint8), input="image", fields="cleaned", output="npy",
                        **options).array()


@pytest.mark.parametrize("mode", ["binary", "value", "given"])
def test_a_first_pixel_that_is_filled(skerry, mode):
    image = [[0, 7, 7], [7, 7, 7], [7, 7, 7]]
    assert (cleaned(skerry, image, mode=mode, periodic=True, fill_holes=1) == 7).all()


def test_an_empty_image_is_no_hole(skerry):
    assert not cleaned(skerry, [[0]], fill_holes=True).any()
    assert not labels_of(skerry, np.zeros((3, 3), bool), periodic=True, fill_holes=9).any()


@pytest.mark.parametrize("rank", [2, 3])
@pytest.mark.parametrize("mode", ["value", "given"])
def test_an_island_in_a_hole(skerry, rank, mode):
    image = np.pad(np.pad(np.full((1,) * rank, 9, np.uint8), 1), 1, constant_values=4)
    reply = skerry.label(image, mode=mode, fill_holes=True, fields="stats").json()
    assert reply["stats"]["size"] == [5**rank - 1, 1]
    across = np.roll(np.pad(image, 1), 3, -1)
    assert_same(cleaned(skerry, across, mode=mode, fill_holes=True, periodic="x"),
                np.roll(np.pad(np.where(image == 9, 9, 4), 1), 3, -1), "across the seam")


def test_nested_objects_are_filled_as_scipy_fills_each_class(skerry):
    image = np.zeros((1, 1), np.uint8)
    for value in [3, 0, 0, 5, 0, 5, 0, 2, 2, 0]:
        image = np.pad(image, 1, constant_values=value)
    expected = np.zeros_like(image)
    for value in [2, 5, 3]:
        expected[ndimage.binary_fill_holes(image == value)] = value
    assert_same(cleaned(skerry, image, mode="value", fill_holes=True), expected, "cleaned")


@pytest.mark.parametrize("shape", [(150, 200), (30, 40, 50)])
def test_holes_with_other_objects_on_their_walls(skerry, shape):
    rng = np.random.default_rng(6)
    field = ndimage.uniform_filter(rng.random(shape), 3)
    body = field > np.quantile(field, 0.35 if len(shape) == 2 else 0.1)
    # Each stray pixel has a value of its own, so that none is a wall or slips through one.
    image = body.astype(np.int32)
    strays = ~body & (rng.random(shape) < 0.08)
    image[strays] = 2 + np.arange(strays.sum())
    gaps = ndimage.label(image == 0)[0]
    beside_body = np.isin(gaps, gaps[ndimage.binary_dilation(body)])
    filled = ndimage.binary_fill_holes(body) & (image == 0) & beside_body
    assert (filled & ndimage.binary_dilation(strays)).sum() > 50
    got = skerry.label(image, mode="value", fill_holes=True, fields="cleaned", output="npy").array()
    assert_same(got, np.where(filled, 1, image), "cleaned")


def test_cleaning_leaves_no_hole(skerry):
    image, options = np.pad([[2]], 2, constant_values=1), {"mode": "value", "min_size": 2}
    assert (cleaned(skerry, image, fill_holes=True, **options) == 1).all()
    reply = skerry.label(image, fill_holes=True, fields="stats", **options).json()
    assert reply["stats"]["size"] == [25]
    assert cleaned(skerry, image, **options)[2, 2] == 0


def test_values_leave_the_other_classes_alone(skerry):
    rng = np.random.default_rng(4)
    image = np.concatenate([value * (rng.random((30, 40)) < 0.6) for value in [3, 0, 5, 0, 7]])
    expected = image.copy()
    for value in [3, 7]:
        pieces = ndimage.label(ndimage.binary_fill_holes(image == value))[0]
        expected[pieces > 0] = 0
        expected[pieces == np.bincount(pieces[pieces > 0]).argmax()] = value
        expected[ndimage.binary_fill_holes(expected == value)] = value
    assert_same(cleaned(skerry, image, mode="value", values=(3, 7, 300), fill_holes=True, largest=1,
                        per_value=True), expected, "cleaned")


@pytest.mark.parametrize("options, sizes", [
    ({"min_physical_size": 2 * 0.1 * 0.3}, [2, 3]), ({"max_physical_size": 0.06}, [1, 2]),
    ({"min_physical_size": 0.061, "min_size": 2}, [3]), ({"max_physical_size": 0.029}, []),
    ({"max_physical_size": 1e300, "max_size": 1}, [1]), ({"min_physical_size": 1e300}, [])])
def test_physical_sizes(skerry, options, sizes):
    reply = skerry.label(np.array([[1, 0, 1, 1, 0, 1, 1, 1]], bool), spacing=(0.1, 0.3),
                         fields="stats", **options).json()
    assert reply["stats"]["size"] == sizes


@pytest.mark.parametrize("seed", seeds(8, 80))
def test_the_sieve_is_gdal_s(skerry, seed):
    rng = np.random.default_rng([29, seed])
    image = rng.integers(0, pick(rng, [2, 4, 9]), (2, 20, 35)).repeat(pick(rng, [1, 2]), 1)
    min_size, connectivity = pick(rng, [2, 4, 9, 30]), pick(rng, [4, 8])
    got = cleaned(skerry, image, batch=True, mode="value", background="none", sieve=True,
                  min_size=min_size, connectivity=connectivity)
    for sieved, one in zip(got, image):
        assert_same(sieved, gdal_sieve(one, min_size, connectivity, np.ones_like(one)), "cleaned")


@pytest.mark.parametrize("image, options, expected", [
    ([[1, 1, 1, 2, 0, 3, 4, 0]], {"min_size": 2}, [[1, 1, 1, 1, 0, 0, 0, 0]]),
    ([[2, 0, 1, 1]], {"min_size": 2, "periodic": "x"}, [[1, 0, 1, 1]]),
    ([[1, 2, 2, 3, 3, 3]], {"max_size": 1}, [[1] * 6]),
    ([[1, 1, 2, 3]], {"min_size": 2, "values": 3}, [[1, 1, 2, 2]]),
    ([[[5, 5]], [[6, 0]], [[0, 7]]], {"min_size": 2}, [[[5, 5]], [[5, 0]], [[0, 0]]]),
    ([[[5, 5]], [[6, 0]], [[0, 7]]], {"min_size": 2, "connectivity": 18},
     [[[5, 5]], [[5, 0]], [[0, 5]]]),
])
def test_the_sieve_beyond_gdal_s(skerry, image, options, expected):
    assert cleaned(skerry, image, mode="value", sieve=True, **options).tolist() == expected


@pytest.mark.parametrize("options, named", [
    ({"clear_border": "z"}, "only the axes y and x"),
    ({"clear_border": "x", "periodic": "x"}, "periodic"),
    ({"clear_border": True, "periodic": True}, "periodic"),
    ({"fill_holes": True, "periodic": True}, "greatest size"),
    ({"per_value": True, "mode": "value"}, "largest"),
    ({"per_value": True, "largest": 1}, "mode=value"),
    ({"per_value": True, "largest": 1, "mode": "value", "delta": 1}, "delta"),
    ({"values": 1, "min_size": 2}, "mode=value"),
    ({"values": 1, "mode": "value"}, "`min_size`"),
    ({"values": 1, "mode": "value", "min_size": 2, "delta": 1}, "delta"),
    ({"min_physical_size": 2}, "`spacing`"),
    ({"sieve": True, "mode": "value", "min_size": 2}, "fields=cleaned"),
    ({"sieve": True, "min_size": 2, "fields": "cleaned"}, "mode=value"),
    ({"sieve": True, "mode": "value", "fields": "cleaned"}, "`min_size`"),
])
def test_refusals(skerry, options, named):
    assert named in skerry.label(RINGS, **options).problem(422)
