"""fields=edt, expand and split, which all rest on the distance transform."""

import numpy as np
import pytest
import skimage.segmentation
import tifffile
from scipy import ndimage

import object_oracles as oracle
from algorithm_cases import noise
from option_oracles import LARGE, assert_same, pick, seeds

# Either side of the 48 steps that the near search takes, and thin along each axis.
SHAPES = [(1, 1), (1, 300), (300, 1), (7, 9), (49, 33), (53, 5), (131, 70), (420, 3), (1, 90, 20),
          (5, 6, 7), (110, 4, 9), (3, 120, 1), (60, 70, 5)] + [(1500, 900), (200, 180, 150)] * LARGE


def ask(skerry, image, field="labels", **options):
    return skerry.label(image, input="image", fields=field, output="npy", **options).array()


def scattered(rng):
    """A few pixels or many, in one image or a batch; and the options that go with them."""
    shape, items = pick(rng, SHAPES), pick(rng, [1, 1, 3])
    density = pick(rng, [0.3, 0.02, 1.5 / np.prod(shape), 6 / np.prod(shape)])
    spacing = pick(rng, [None, None, tuple(rng.choice([0.3, 1, 2.5], len(shape)).tolist())])
    return rng.random((items, *shape)) < min(density, 0.7), {"batch": True, "spacing": spacing}


def discs(rng, shape, count, radii):
    grid = np.indices(shape, sparse=True)
    mask = np.zeros(shape, bool)
    for _ in range(count):
        mask |= sum((along - rng.uniform(0, along.size))**2 for along in grid) \
            < rng.uniform(*radii)**2
    return mask


@pytest.mark.parametrize("seed", seeds(40, 300))
def test_distances(skerry, seed):
    background, options = scattered(np.random.default_rng([26, seed]))
    for got, image in zip(ask(skerry, ~background, "edt", **options), background):
        oracle.check_distances(got, ~image, options["spacing"])


@pytest.mark.parametrize("shape", [(150_000, 2), (2, 150_000)])
def test_distances_along_a_very_long_image(skerry, shape):
    mask = np.ones(shape, bool)
    mask.flat[[11, 20_001]] = False
    oracle.check_distances(ask(skerry, mask, "edt"), mask)


@pytest.mark.parametrize("seed", seeds(30, 200))
def test_expansion(skerry, seed):
    rng = np.random.default_rng([27, seed])
    masks, options = scattered(rng)
    distance = pick(rng, [0.95, 1.55, 3.05, 20.05, 77.05, 1e9])
    labels = ask(skerry, masks, largest=40, batch=True)
    for grown, before in zip(ask(skerry, masks, largest=40, expand=distance, **options), labels):
        oracle.check_expansion(grown, before, distance, options["spacing"])


def test_expansion_is_scikit_image_s_but_for_ties(skerry):
    labels = ndimage.label(discs(np.random.default_rng(1), (120, 150), 25, (2, 7)))[0]
    expected = skimage.segmentation.expand_labels(labels, 5)
    grown = ask(skerry, labels * 3, "cleaned", mode="given", expand=5)
    assert_same(grown > 0, expected > 0, "the pixels within reach")
    assert (grown != expected * 3).mean() < 0.002


def test_a_pixel_at_just_that_distance_is_reached(skerry):
    dot = np.pad([[1]], 4)
    assert ask(skerry, dot, expand=0.3, spacing=(0.1, 0.1)).sum() == 29
    assert ask(skerry, dot, expand=0.3, spacing=(0.3, 0.1)).sum() == 9


@pytest.mark.parametrize("seed", seeds(12, 100))
def test_split_finds_the_objects_that_flooding_does(skerry, seed):
    rng = np.random.default_rng([28, seed])
    volume, tolerance = seed % 3 == 0, pick(rng, [1, 1, 0.5, 2.5])
    mask = discs(rng, (24, 40, 40), 14, (4, 8)) if volume else discs(rng, (150, 190), 50, (5, 13))
    spacing = (2, 1, 1)[:mask.ndim] if seed % 4 == 1 else None
    pieces = ask(skerry, mask, split=tolerance, spacing=spacing, connectivity=26 if volume else 8)
    components, count = ndimage.label(mask, np.ones((3,) * mask.ndim))
    oracle.check_split(pieces, components, tolerance, spacing)
    assert oracle.share_with_twins(pieces, oracle.flood(mask, tolerance, spacing)) > 0.95


def test_split_of_large_objects_that_touch_another_class(skerry):
    y, x = np.indices((330, 150))
    image = ((y - 100)**2 + (x - 75)**2 < 70**2) | ((y - 225)**2 + (x - 75)**2 < 72**2)
    pieces = ask(skerry, image + np.uint8(1), mode="value", split=True)
    oracle.check_split(pieces, ask(skerry, image + np.uint8(1), mode="value"), 1)
    assert (pieces[:160][image[:160]] == pieces[100, 75]).all()
    assert (pieces[164:][image[164:]] == pieces[225, 75]).all()


@pytest.mark.parametrize("name", ["ribbon", "column", "plateaus", "noise", "full"])
def test_split_of_awkward_shapes(skerry, name):
    mask = {"ribbon": np.pad(np.ones((4, 70_000), bool), 1),
            "column": np.pad(np.ones((70_000, 1), bool), 1),
            "plateaus": (np.indices((90, 90)) % 7 < 2).any(axis=0),
            "noise": noise(3, (60, 80), 0.85),
            "full": np.ones((60, 9), bool)}[name]
    pieces = ask(skerry, mask, split=0.25)
    oracle.check_split(pieces, ndimage.label(mask)[0], 0.25)
    assert_same(ask(skerry, mask, split=0.25), pieces, "a second run")


def test_split_parts_real_nuclei(skerry, corpus):
    truth = tifffile.imread(corpus / "images" / "nuclei_mask2d_u16.tif")
    assert len(np.unique(truth)) - 1 == 125 and ndimage.label(truth)[1] < 110
    pieces = ask(skerry, truth > 0, split=True)
    assert 120 <= pieces.max() <= 125 and oracle.share_with_twins(pieces, truth) > 0.95
    assert oracle.share_with_twins(pieces, oracle.flood(truth > 0, 1)) > 0.99


@pytest.mark.parametrize("options, named", [
    ({"split": True, "periodic": "x"}, "`periodic`"),
    ({"expand": 2, "periodic": True}, "`periodic`"),
    ({"fields": "edt", "periodic": "y"}, "`periodic`"),
    ({"split": True, "mode": "given"}, "mode=value"),
    ({"fields": "edt", "spacing": (1, 1e7)}, "`spacing`"),
    ({"fields": "edt", "output": "csv"}, "no row for each pixel"),
])
def test_refusals(skerry, options, named):
    assert named in skerry.label(np.eye(3), **options).problem(422)


@pytest.mark.parametrize("algorithm", ["playne", "propagate"])
def test_with_another_algorithm(skerry, algorithm):
    mask = discs(np.random.default_rng(2), (60, 70), 12, (4, 9))
    for field, options in [("labels", {"split": True, "expand": 2}), ("edt", {"min_size": 150})]:
        assert_same(ask(skerry, mask, field, algorithm=algorithm, **options),
                    ask(skerry, mask, field, **options), field)
