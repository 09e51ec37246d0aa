"""Otsu's threshold, measurements, contacts and cleaned images, each alone and at its limits."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import measure_oracles as oracle
from option_oracles import LARGE, assert_same

# A type costs a software driver several compiles, so the usual run has one of each kind.
DTYPES = ["uint8", "int16", "uint32", "int64", "float32", "float64"] + [
    "bool", "int8", "uint16", "int32", "uint64", "float16"] * LARGE


def blobs(seed, shape, share=0.5):
    field = ndimage.uniform_filter(np.random.default_rng(seed).random(shape), 3)
    return field < np.quantile(field, share)


def two_peaks(seed, shape, dtype):
    rng, dtype = np.random.default_rng(seed), np.dtype(dtype)
    values = np.where(blobs(seed, shape), rng.normal(0.7, 0.08, shape), rng.normal(0.3, 0.1, shape))
    if dtype.kind in "fb":
        return values > 0.5 if dtype.kind == "b" else (values * 7 - 3).astype(dtype)
    span = min(np.iinfo(dtype).max, 3000)
    return ((values.clip(0, 1) - 0.6 * (dtype.kind == "i")) * span).astype(dtype)


def png(array):
    out = io.BytesIO()
    Image.fromarray(array).save(out, "PNG")
    return out.getvalue()


def measure(skerry, image, intensity=None, **options):
    body, headers = (image, None) if intensity is None else \
        oracle.multipart(file=image, intensity=intensity)
    return skerry.label(body, headers=headers, **{"fields": "labels,stats", "output": "npz",
                                                  **options})


@pytest.mark.parametrize("dtype", DTYPES)
def test_otsu_of_each_image(skerry, dtype):
    images = np.stack([two_peaks(seed, (37, 61), dtype) for seed in range(3)])
    images[1] = images[1, 0, 0]
    if images.dtype.kind == "f":
        images[2, 0, :3] = np.nan, np.inf, -np.inf
    reply = skerry.label(images, threshold="otsu", batch=True, output="npz").array()
    thresholds = [oracle.otsu(image) for image in images]
    assert_same(reply["thresholds"], thresholds, "thresholds")
    assert_same(reply["labels"], [ndimage.label(image > threshold)[0]
                                  for image, threshold in zip(images, thresholds)], "labels")


@pytest.mark.parametrize("dtype, shape, scale", [("uint32", (2, 20, 30), 700),
                                                 ("float32", (4200, 2, 3), 1)])
def test_otsu_with_more_bins_than_pixels(skerry, dtype, shape, scale):
    images = two_peaks(1, shape, dtype) * np.dtype(dtype).type(scale)
    got = skerry.label(images, threshold="otsu", batch=True, fields="none").json()["thresholds"]
    checked = slice(None, None, 1 + len(images) // 100)
    assert_same(np.array(got, dtype)[checked], [oracle.otsu(one) for one in images[checked]], dtype)


def test_otsu_far_from_zero(skerry):
    image = two_peaks(2, (30, 30), "int64")
    reply = skerry.label(image + 2**62, threshold="otsu", fields="none").json()
    assert reply["threshold"] == int(oracle.otsu(image)) + 2**62


def test_otsu_of_a_search(skerry):
    maze = np.array([[9, 200, 12], [10, 210, 8], [11, 7, 9]], np.uint8)
    reply = skerry.bfs(maze, threshold="otsu", invert=True, source="0,0").json()
    assert reply["threshold"] == 12
    assert reply["distances"] == [[0, -1, 6], [1, -1, 5], [2, 3, 4]]


def test_otsu_of_a_colour_picture_leaves_out_what_is_transparent(skerry):
    picture = np.random.default_rng(3).integers(0, 256, (20, 30, 4), np.uint8)
    picture[..., 3] = 255
    picture[:9] = 255, 255, 255, 0
    reply = skerry.label(png(picture), threshold="otsu").json()
    assert round(reply["threshold"] * 1000) == oracle.otsu(picture[9:] @ [299, 587, 114, 0])
    again = skerry.label(png(picture), threshold=reply["threshold"]).json()
    assert reply["count"] and reply["labels"] == again["labels"]


@pytest.mark.parametrize("dtype", DTYPES)
def test_intensities(skerry, dtype):
    mask, dtype, rng = blobs(4, (40, 290), 0.4), np.dtype(dtype), np.random.default_rng(4)
    if dtype.kind == "f":
        image = (rng.normal(size=mask.shape) * np.logspace(-4, 4, 290)).astype(dtype)
        image[:, :12] *= np.finfo(dtype).tiny
        image[0, 100:200], image[9, 150:], image[11, 220:] = np.nan, np.inf, -np.inf
    elif dtype.kind == "b":
        image = blobs(5, mask.shape)
    else:
        info = np.iinfo(dtype)
        image = rng.integers(max(info.min, -2**50), min(info.max, 2**50), mask.shape, dtype, True)
    reply = measure(skerry, mask, image, measure="intensity").array()
    oracle.check_intensities(reply, ndimage.label(mask)[0], image)


def test_floats_on_a_large_offset_give_the_same_accurate_bytes(skerry):
    image = 1e12 + np.random.default_rng(6).normal(0, 1e-3, (70, 300))
    first, second = (measure(skerry, image, measure="intensity").array() for _ in range(2))
    oracle.check_intensities(first, np.ones(image.shape, int), image)
    assert all(first[name].tobytes() == second[name].tobytes() for name in first)


def test_the_widest_integers_are_exact_or_refused(skerry):
    image = np.resize(np.array([2**63 - 1, -2**63 + 2]), (9, 300))
    reply = measure(skerry, image, measure="intensity").array()
    oracle.check_intensities(reply, np.ones(image.shape, int), image)
    assert "more than int64" in measure(skerry, abs(image), measure="intensity").problem(422)


def test_intensities_of_another_channel(skerry):
    picture = np.random.default_rng(7).integers(0, 256, (20, 30, 3), np.uint8)
    labels = ndimage.label(picture[..., 2] > 150)[0]
    options = dict(threshold=150, measure="intensity", intensity_channel=1)
    for reply in (measure(skerry, png(picture), channel=2, **options),
                  measure(skerry, picture[..., 2], png(picture), **options)):
        oracle.check_intensities(reply.array(), labels, picture[..., 1])


@pytest.mark.parametrize("shape, spacing", [
    ((45, 300), None), ((40, 50), (3, 3)), ((40, 50), (1, 2)), ((1, 700), None),
    ((9, 20, 31), None), ((6, 11, 17), (5, 2, 1))])
def test_shapes(skerry, shape, spacing):
    image = blobs(8, shape, 0.4).astype(np.uint8) + blobs(9, shape, 0.3)
    reply = measure(skerry, image, mode="value", measure="shape", spacing=spacing).array()
    oracle.check_shapes(reply, reply["labels"], spacing)
    assert ("physical_size" in reply) == bool(spacing)
    if spacing:
        assert_same(reply["physical_size"], reply["size"] * np.prod(spacing), "physical_size")


def test_shapes_that_can_be_worked_out_by_hand(skerry):
    image = np.zeros((9, 12), np.uint8)
    image[:3, :6], image[range(5, 9), range(4)], image[range(5, 9), range(11, 7, -1)] = 1, 2, 3
    stats = measure(skerry, image, mode="given", measure="shape").array()
    np.testing.assert_allclose(stats["orientation"], np.array([2, 1, -1]) * np.pi / 4)
    stats = measure(skerry, image, mode="given", measure="shape", spacing=(3, 4)).array()
    assert stats["perimeter"].tolist() == [2 * (2 * 3 + 5 * 4), 2 * 5, 2 * 5]


def test_moments_far_from_the_origin(skerry):
    row = np.zeros((1, 200_000), np.uint8)
    row[0, 70_000:] = 1
    stats = measure(skerry, row, measure="shape", fields="stats").array()
    np.testing.assert_allclose(stats["axis_lengths"], [[4 * np.arange(130_000).std(), 0]], 1e-14)


@pytest.mark.parametrize("dtype, options, pixels, cleaned", [
    ("uint8", {}, [255, 255, 0, 7], [255, 255, 0, 0]),
    ("int16", {"background": -1}, [0, 3, -1, 7], [0, 3, -1, -1]),
    ("uint8", {"threshold": 100}, [200, 150, 20, 170], [200, 150, 20, 0]),
    ("int16", {"threshold": -500}, [40, 50, -1000, -990, 60], [40, 50, -1000, -990, -1000]),
    ("uint8", {"invert": True}, [0, 0, 255, 0], [0, 0, 255, 255]),
    ("uint8", {"threshold": "otsu", "invert": True}, [5, 6, 90, 99, 4], [5, 6, 90, 99, 99]),
    ("float64", {"threshold": -9}, [1, 2, np.nan, 3], [1, 2, np.nan, -np.inf])])
def test_a_dropped_pixel_becomes_background(skerry, dtype, options, pixels, cleaned):
    got = skerry.label(np.array([pixels], dtype), min_size=2, fields="cleaned", output="npy",
                       **options).array()
    assert got.dtype == dtype
    np.testing.assert_array_equal(got, [cleaned])


def test_a_picture_of_one_bit_a_pixel(skerry):
    mask = blobs(10, (21, 45), 0.6)
    reply = measure(skerry, png(mask), threshold="otsu", fill_holes=True, measure="intensity",
                    fields="labels,stats,cleaned").array()
    filled, white = ndimage.binary_fill_holes(mask), reply["cleaned"].max()
    assert (filled != mask).any()
    assert_same(reply["cleaned"], filled * white, "cleaned")
    oracle.check_intensities(reply, ndimage.label(filled)[0], mask * white)


@pytest.mark.parametrize("algorithm", ["playne", "propagate"])
def test_the_ports_are_measured_too(skerry, algorithm):
    image = two_peaks(11, (30, 40), "uint8")
    reply = measure(skerry, image, threshold="otsu", measure="intensity", algorithm=algorithm)
    oracle.check_intensities(reply.array(), ndimage.label(image > oracle.otsu(image))[0], image)


def test_contacts_as_a_table(skerry):
    image = np.array([[[5, 5, 9], [7, 7, 9]], [[0, 0, 0], [4, 3, 0]]], np.uint8)
    reply = skerry.label(image, mode="given", batch=True, fields="contacts", output="csv")
    assert reply.ok().body == b"image,a,b,faces\n0,1,2,2\n0,1,3,1\n0,2,3,1\n1,1,2,1\n"
    reply = skerry.label(image[0], fields="contacts").json()
    assert reply["contacts"] == {"a": [], "b": [], "faces": []}
    assert "mode=value" in reply["warnings"][0]


@pytest.mark.parametrize("shape", [(0, 5), (0, 4, 4), (2, 0, 4), (3, 3)])
def test_nothing_to_measure(skerry, shape):
    for rule in ({"threshold": "otsu"}, {"mode": "given"}):
        reply = measure(skerry, np.zeros(shape, np.uint8), measure="intensity,shape",
                        fields="stats,cleaned,contacts", batch=len(shape) == 3, **rule).array()
        assert reply["cleaned"].shape == shape
        assert len(reply["intensity_std"]) == len(reply["perimeter"]) == 0


GREY, COLOUR = np.ones((4, 6), np.uint8), png(np.arange(72, dtype=np.uint8).reshape(4, 6, 3))


@pytest.mark.parametrize("image, intensity, options, status, words", [
    (GREY, GREY.T, {"measure": "intensity"}, 422, "(6, 4), and the input (4, 6)"),
    (GREY, b"\x89PNG\r\n\x1a\n", {"measure": "intensity"}, 400, "In the intensity image"),
    (GREY, GREY, {"measure": "shape"}, 422, "is for measure=intensity"),
    (COLOUR, None, {"intensity_channel": 0}, 422, "is for measure=intensity"),
    (COLOUR, None, {"measure": "intensity"}, 422, "`intensity_channel`"),
    (GREY, None, {"measure": "intensity", "intensity_channel": 1}, 422, "channel"),
    (GREY, None, {"measure": "shape", "fields": "labels"}, 422, "fields=stats"),
    (GREY, None, {"spacing": (1, 1, 1)}, 422, "y,x, and has 3"),
    (GREY, None, {"spacing": (1, 0)}, 400, "positive"),
    (GREY, None, {"spacing": (1, 1), "fields": "labels"}, 422, "scales `stats`"),
    (GREY, None, {"mode": "given", "threshold": "otsu"}, 422, "mode=given"),
    (GREY, None, {"mode": "given", "delta": 1}, 422, "needs mode=value"),
    (GREY, None, {"fields": "overlaps"}, 422, "`reference`"),
    (GREY, None, {"measure": "shape", "periodic": "x"}, 422, "wraps around"),
    (GREY, None, {"measure": "weighted_centroid", "periodic": True}, 422, "wraps around"),
    (GREY, None, {"overlay": True}, 422, "output=png"),
    (COLOUR, None, {"fields": "cleaned"}, 422, "`channel`"),
    (GREY, None, {"fields": "cleaned", "background": "none"}, 422, "background=none"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_refusals(skerry, image, intensity, options, status, words):
    assert words in measure(skerry, image, intensity, **options).problem(status)


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float64"] + DTYPES[6:])
def test_medians_and_weighted_centroids(skerry, dtype):
    labels, image = ndimage.label(blobs(7, (40, 300)))[0], two_peaks(8, (40, 300), dtype)
    if dtype == "int64":
        image *= 2**40
    body, headers = oracle.multipart(file=labels > 0, intensity=image)
    stats = skerry.label(body, headers=headers, measure="median,weighted_centroid",
                         output="npz").array()
    assert "intensity_mean" not in stats
    oracle.check_medians(stats, labels, image)
    oracle.check_weighted_centroids(stats, labels, image)


def test_a_nan_spreads_to_the_median_and_the_weighted_centroid(skerry):
    body, headers = oracle.multipart(file=np.array([[1, 1, 1, 0, 1, 1, 1]], bool),
                                     intensity=np.array([[1, np.nan, 2, 0, 3, np.inf, -4]]))
    stats = skerry.label(body, headers=headers, measure="median,weighted_centroid").json()["stats"]
    assert stats["intensity_median"] == [None, 3]
    assert stats["weighted_centroid"] == [[None, None]] * 2
