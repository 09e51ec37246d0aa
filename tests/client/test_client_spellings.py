"""Images and options as Python programs write them, and the inputs that go beside an image."""

import io

import numpy as np
import pandas as pd
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy import ndimage
from skimage import filters

from client_package import package

pytestmark = pytest.mark.filterwarnings("error::skerry.SkerryWarning")
RANDOM = np.random.default_rng(5)
MASK = RANDOM.random((30, 40)) < 0.45
RGB = RANDOM.integers(0, 256, (30, 40, 3), np.uint8)


def test_none_is_no_background(client):
    labels, _ = package.label([[1, 2, 0, 3]], mode="value", background=None)
    assert labels.tolist() == [[1, 2, 3, 4]]
    assert package.label([[1, 2, 0, 3]], threshold=1, background=None, min_size=None)[1] == 2


def test_a_flag_for_each_axis(client):
    corners = np.array([[1, 0, 1], [0, 0, 0], [1, 0, 0]])
    for flags, expected in [((True, False), [1, 2, 1]), ([False, True], [1, 1, 2]),
                            (np.zeros(2, bool), [1, 2, 3]), (True, [1, 1, 1])]:
        assert package.label(corners, periodic=flags)[0][corners > 0].tolist() == expected
    assert client.label([[0, 1, 0], [0, 0, 0], [0, 0, 0]], clear_border=(False, True)).count == 1
    with pytest.raises(ValueError, match="2 axes"):
        client.label(corners, periodic=(True, False, False))


def test_a_structure_for_each_image_of_a_batch(client):
    images, square = np.stack([MASK, ~MASK]), np.ones((3, 3))
    expected = [ndimage.label(image, square)[0] for image in images]
    assert_array_equal(package.label(images, square, batch=True)[0], expected)
    assert_array_equal(client.label(images, structure=square, batch=True).labels, expected)


@pytest.mark.parametrize("dtype", [np.uint16, np.int64, "uint32", float])
def test_output_as_in_scipy(client, dtype):
    expected, count = ndimage.label(MASK, None, dtype)
    labels, found = package.label(MASK, None, dtype)
    assert (labels.dtype, found) == (expected.dtype, count)
    filled = np.full(MASK.shape[::-1], 9, dtype).T
    assert package.label(MASK, output=filled) == count
    assert_array_equal([labels, filled], [expected] * 2)


def test_an_output_that_cannot_hold_the_labels(client):
    for output in (np.int8, np.uint8, bool, np.empty((2, 600), int)):
        with pytest.raises(ValueError, match="hold|uint8|shape"):
            package.label(np.arange(600) % 2, output=output)


def test_a_colour_array(client):
    for data, options in [(RGB, {}), (RGB / 2, {"threshold": 9}), (RGB[None], {"batch": True})]:
        with pytest.raises(package.SkerryError, match="(?=.*channel).*connectivity"):
            client.label(data, **options)
    volume = ndimage.label(RGB > 150)[0]
    assert_array_equal(client.label(RGB, threshold=150, connectivity=6).labels, volume)
    assert_array_equal(client.label(RGB > 150).labels, volume)
    assert_array_equal(package.label(RGB, threshold=150)[0], volume)
    assert_array_equal(client.label(RGB * MASK[..., None], connectivity=4).labels,
                       ndimage.label(MASK)[0])

    png = io.BytesIO()
    Image.fromarray(RGB).save(png, "png")
    labels, count = ndimage.label(RGB[..., 1] > 150)
    for data in (RGB, png.getvalue()):
        result = client.label(data, threshold=150, channel=1, intensity_channel=2,
                              measure="intensity", fields="labels,stats")
        assert_array_equal(result.labels, labels)
        assert_array_equal(result.stats["intensity_sum"],
                           ndimage.sum_labels(RGB[..., 2], labels, range(1, count + 1)))
    with pytest.raises(ValueError, match="no such plane"):
        client.label(RGB, channel=3)


@pytest.mark.parametrize("mode", ["1", "L", "I", "F", "RGB", "RGBA", "LA", "P", "CMYK"])
def test_a_pillow_image_is_a_picture(client, mode):
    red = Image.fromarray(MASK[..., None] * np.uint8([255, 0, 0]))
    picture = red.quantize() if mode == "P" else Image.fromarray(MASK).convert(mode)
    assert_array_equal(client.label(picture).labels, ndimage.label(MASK)[0])
    assert_array_equal(package.label(picture, np.ones((3, 3)))[0],
                       ndimage.label(MASK, np.ones((3, 3)))[0])


@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_an_opened_jpeg_is_read_as_its_file_is(client, mode):
    spots, file = np.zeros((64, 64), np.uint8), io.BytesIO()
    spots[5:20, 5:23] = spots[37:50, 35:55] = 255
    Image.fromarray(spots).convert(mode).save(file, "JPEG")
    assert_array_equal(client.label(Image.open(file)).labels, ndimage.label(spots)[0])


def test_masked_pixels_hold_no_data(client):
    row = np.ma.masked_equal([[10, -9999, 20, 30]], -9999)
    assert client.label(row).labels.tolist() == package.label(row)[0].tolist() == [[1, 0, 2, 2]]
    assert client.label(row, invert=True).count == 0
    assert client.label(np.ones((1, 4)), intensity=row).stats["intensity_mean"].tolist() == [20]
    ring = np.ma.array(np.pad([[0.0]], 1, constant_values=1), mask=np.pad([[True]], 1))
    assert client.label(ring.T, fill_holes=True).labels[1, 1] == 0


def test_pairs_are_not_taken_for_an_image(client):
    pairs = [(0, 1), (2, 3), (4, 5)]
    for data in (pairs, np.array(pairs), np.array(pairs + pairs).T):
        with pytest.raises(package.SkerryError, match="edges=") as caught:
            client.label(data, min_size=1)
        assert caught.value.code == "ambiguous"
    assert client.label(pairs, input="image").count == package.label(pairs)[1] == 1
    assert client.label(pairs, mode="value").count == 5
    assert client.label([[1, 0], [0, 1]]).count == 2


def test_nan_is_foreground_in_the_place_of_scipy(client):
    image = np.array([[1, np.nan, 1, -0.0, np.nan]])
    assert_array_equal(package.label(image)[0], ndimage.label(image)[0])
    assert client.label(image).count == package.label(image, threshold=0.5)[1] == 2


def test_intensities_from_an_array_a_file_or_the_image_itself(client, tmp_path):
    grey = RGB[..., 0] | 1
    np.save(tmp_path / "grey.npy", grey)
    labels, count = ndimage.label(MASK)
    for data, options in [(MASK, {"intensity": grey}), (MASK, {"intensity": tmp_path / "grey.npy"}),
                          (grey * MASK, {"measure": ["intensity"], "fields": "stats"})]:
        assert_allclose(client.label(data, **options).stats["intensity_mean"],
                        ndimage.mean(grey, labels, range(1, count + 1)))


def test_otsus_threshold_cleaned_pixels_and_contacts(client):
    grey = RGB[..., 0]
    result = client.label(grey, threshold="otsu", fields="labels,stats")
    assert result.threshold == filters.threshold_otsu(grey) and type(result.threshold) is int
    assert "threshold" not in result.stats
    assert_array_equal(result.labels, ndimage.label(grey > result.threshold)[0])

    organs = np.array([[7, 7, 0, 7], [9, 9, 0, 0]], np.int16)
    for mode in ("binary", "value"):
        result = client.label(organs, mode=mode, min_size=2, fields="labels,cleaned")
        assert result.cleaned.dtype == organs.dtype
        assert result.cleaned.tolist() == [[7, 7, 0, 0], [9, 9, 0, 0]]
    for fields in ("contacts", "labels,contacts"):
        contacts = client.label(organs, mode="value", fields=fields).to_pandas()
        assert contacts.to_dict("records") == [{"a": 1, "b": 3, "faces": 2}]


@pytest.mark.parametrize("image, options", [
    (MASK, {}), (RGB // 128, {"mode": "value", "connectivity": 6, "measure": "shape"}),
    (RGB[..., 0] * MASK, {"measure": "median,weighted_centroid", "spacing": (1, 2)}),
    (np.stack([MASK, MASK & False, ~MASK]), {"batch": True})])
def test_a_table_of_stats_is_the_csv(client, skerry, image, options):
    csv = skerry.label(image, fields="stats", output="csv", input="image", **options).ok().body
    for fields in ("stats", "labels,stats"):
        pd.testing.assert_frame_equal(client.label(image, fields=fields, **options).to_pandas(),
                                      pd.read_csv(io.BytesIO(csv)), check_dtype=False)


def test_other_arrays_and_tables_beside_the_labels(client, skerry):
    tiff = io.BytesIO()
    tifffile.imwrite(tiff, MASK.astype(np.uint8), imagej=True, resolution=(2, 2),
                     metadata={"unit": "um"})
    csv = skerry.label(tiff.getvalue(), fields="stats", output="csv").ok().body
    result = client.label(tiff.getvalue(), input="image", reference=RGB[..., 0] // 128,
                          fields="labels,stats,edt,overlaps")
    pd.testing.assert_frame_equal(result.to_pandas(), pd.read_csv(io.BytesIO(csv)),
                                  check_dtype=False)
    assert result.spacing.tolist() == [0.5, 0.5]
    assert_allclose(result.edt, ndimage.distance_transform_edt(MASK, 0.5), rtol=1e-6)
    shared = np.bincount(result.labels[RGB[..., 0] >= 128])[1:]
    for found in (result, client.label(MASK, reference=RGB[..., 0] // 128)):
        assert found.to_pandas("overlaps")["size"].tolist() == shared[shared > 0].tolist()


def test_many_sources_in_an_image(client):
    sources = np.zeros((150, 160), bool)
    sources[::2] = RANDOM.random((75, 160)) < 0.4
    expected = ndimage.distance_transform_cdt(~sources, "taxicab")
    points = np.argwhere(sources)
    for given in (sources, sources.view(np.uint8), points, np.nonzero(sources),
                  list(map(tuple, points.tolist()))):
        assert_array_equal(client.bfs(np.ones_like(sources), given).distances, expected)


def test_searches_through_an_image_as_tables(client):
    row = np.ones((1, 6), bool)
    assert client.bfs(row, (0, 1), target=[(0, 5), (0, 3)]).distance == 2
    visited = client.bfs(row, (0, 0), max_depth=1, fields="visited").to_pandas()
    assert visited.to_dict("list") == {"y": [0, 0], "x": [0, 1], "distance": [0, 1]}
