"""Pixels that hold no data are never measured, filled or grown into."""

import io

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

from measure_oracles import multipart

NONE = -9999


def geotiff(pixels, dtype=np.int16):
    file = io.BytesIO()
    tifffile.imwrite(file, np.array(pixels, dtype), extratags=[(42113, "s", 0, str(NONE))])
    return file.getvalue()


@pytest.mark.parametrize("dtype", [np.int16, np.float32])
def test_it_is_not_measured(skerry, dtype):
    rng = np.random.default_rng(1)
    labels = rng.integers(1, 5, (9, 40), np.uint8)
    light = np.where((labels == 4) | (rng.random(labels.shape) < 0.3), NONE,
                     rng.integers(1, 99, labels.shape))
    body, headers = multipart(file=labels, intensity=geotiff(light, dtype))
    stats = skerry.label(body, headers=headers, mode="given", output="npz",
                         measure="intensity,median,weighted_centroid").array()
    assert_array_equal(stats["size"], np.bincount(labels.ravel())[1:])
    counted, light = labels * (light != NONE), light.astype(float)
    no_extreme = NONE if dtype == np.int16 else np.nan
    for name, oracle, of_nothing in [
            ("sum", ndimage.sum, 0), ("mean", ndimage.mean, np.nan),
            ("std", ndimage.standard_deviation, np.nan), ("median", ndimage.median, np.nan),
            ("min", ndimage.minimum, no_extreme), ("max", ndimage.maximum, no_extreme)]:
        assert_allclose(stats["intensity_" + name],
                        [*oracle(light, counted, [1, 2, 3]), of_nothing])
    assert_allclose(stats["weighted_centroid"],
                    [*ndimage.center_of_mass(light, counted, [1, 2, 3]), (np.nan, np.nan)])


@pytest.mark.parametrize("options", [{}, {"threshold": "otsu"}, {"mode": "value"},
                                     {"mode": "given", "min_size": 2}])
def test_it_is_not_filled(skerry, options):
    image = np.pad([[NONE, 0, 0 if "min_size" not in options else 1]], 1, constant_values=7)
    reply = skerry.label(geotiff(image), fill_holes=True, fields="cleaned,labels", **options).json()
    assert reply["cleaned"] == np.where(image == NONE, NONE, 7).tolist()
    assert reply["labels"] == (image != NONE).astype(int).tolist()


def test_it_is_not_grown_into(skerry):
    reply = skerry.label(geotiff([[5, 0, NONE, 0, 0]]), expand=3, fields="cleaned,labels").json()
    assert reply["labels"] == [[1, 1, 0, 1, 0]] and reply["cleaned"] == [[5, 5, NONE, 5, 0]]


def test_the_sieve_leaves_an_island_in_it(skerry):
    reply = skerry.label(geotiff([[NONE, 5, NONE, 6, 0]]), mode="value", min_size=2, sieve=True,
                         fields="cleaned").json()
    assert reply["cleaned"] == [[NONE, 5, NONE, 0, 0]]


def test_it_is_no_object_of_a_reference(skerry):
    body, headers = multipart(file=np.ones((1, 4), bool), reference=geotiff([[NONE, 3, 3, 0]]))
    reply = skerry.label(body, headers=headers).json()
    assert reply["reference_count"] == 1
    assert reply["overlaps"] == {"a": [1], "b": [3], "size": [2], "iou": [0.5], "dice": [2 / 3]}
