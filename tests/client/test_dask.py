"""skerry.dask.label against scipy, and against one request for the whole array."""

import os
import socket
import time

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from skimage import filters, measure

from client_package import package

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


@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_values_spacing_and_masks_are_those_of_the_whole(skerry, seed):
    random = np.random.default_rng([2, seed])
    shape = random.integers(5, 10, 3) if seed % 2 else random.integers(8, 24, 2)
    image = random.choice([0, 0, -7, 3, 4, 900], shape).astype("f4" if seed % 5 == 0 else "i2")
    if seed % 3:
        options = {"mode": "value", "per_value": True, "largest": int(random.integers(1, 5))}
    else:
        image[(slice(1, -1),) * len(shape)] *= 2
        options = {"mode": "given", **({"largest": 4} if seed % 2 else {"background": None})}
    choices = {"min_size": 3, "max_size": 60, "clear_border": "x",
               "spacing": random.random(len(shape)) + 0.1}
    options.update({name: value for name, value in choices.items() if random.random() < 0.5})
    if seed % 4 == 0:
        image = np.ma.array(image, mask=random.random(shape) < 0.2)
    array = da.from_array(image, chunks=tuple(random_chunks(random, n) for n in shape))

    *result, stats = package.dask.label(array, skerry.url, stats=True, intensity=array, **options)
    whole = package.Client(skerry.url).label(image, fields="labels,stats", measure="intensity",
                                             **options)
    check(result, whole.labels)
    assert list(stats) == list(whole.stats)
    for name, column in whole.stats.items():
        assert_array_equal(stats[name], column, name)


def test_a_label_volume_is_measured_as_by_scikit_image():
    random = np.random.default_rng(3)
    objects, light = random.choice([0, 5, 6, 70000], (9, 9, 9)), random.integers(0, 99, (9, 9, 9))
    _, count, stats = package.dask.label(da.from_array(objects, chunks=4), mode="given",
                                         stats=True, intensity=light, spacing=(2, 0.5, 0.25))
    regions = measure.regionprops(objects, light)
    assert count == 3 and stats["value"].tolist() == [region.label for region in regions]
    assert stats["physical_size"].tolist() == [region.area / 4 for region in regions]
    assert_allclose(stats["centroid"], [region.centroid for region in regions])
    assert_allclose(stats["intensity_mean"], [region.intensity_mean for region in regions])


@pytest.mark.parametrize("dtype", ["?", "u1", "i2", "u8", "f4", "f8"])
def test_otsus_threshold_is_that_of_the_whole(skerry, dtype):
    random = np.random.default_rng(4)
    ramp = np.arange(30)[:, None] * 4 + random.random((30, 20)) * 120  # each chunk's own differs
    image = ramp > 130 if dtype == "?" else ramp.astype(dtype)
    if dtype in ("u1", "i2", "f8"):
        check(package.dask.label(da.from_array(image, chunks=11), skerry.url, threshold="otsu"),
              expected_labels(image, threshold=filters.threshold_otsu(image)))
    if dtype == "u8":
        image += np.uint64(2**63)
    elif dtype[0] == "f":
        image[0, :2], image[20:, :11] = (np.inf, -np.inf), np.nan
    for pixels in (np.ma.array(image, mask=ramp < 60), np.full_like(image, 1)):
        whole = package.Client(skerry.url).label(pixels, threshold="otsu", invert=True)
        check(package.dask.label(da.from_array(pixels, chunks=(10, 11)), skerry.url,
                                 threshold="otsu", invert=True), whole.labels)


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
    steps = package.dask.stitch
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
    for name in ("periodic split expand sieve fill_holes fields measure reference delta batch "
                 "min_physical_size max_physical_size").split():
        with pytest.raises(TypeError, match=f"{name}= does not work across chunks"):
            package.dask.label(array, skerry.url, **{name: 1})
    with pytest.raises(ValueError, match="connectivity"):
        package.dask.label(array, skerry.url, connectivity=26)
    with pytest.raises(package.SkerryError, match="threshold"):
        package.dask.label(array, skerry.url, mode="value", threshold=1)
    for options, words in [({"per_value": True, "largest": 1}, "mode"),
                           ({"largest": 0}, "at least"),
                           ({"spacing": 2, "stats": True}, "each axis"),
                           ({"clear_border": "z"}, "y,x"),
                           ({"stats": True, "intensity": np.ma.masked_equal(np.eye(4), 1)}, "mask"),
                           ({"stats": True, "intensity": np.ones((4, 5))}, r"\(4, 5\)")]:
        with pytest.raises(ValueError, match=words):
            package.dask.label(array, skerry.url, **options)
    with socket.socket() as closed, pytest.raises(package.Unreachable, match="refused"):
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(time, "sleep", lambda seconds: None)
        package.dask.label(array, f"127.0.0.1:{closed.getsockname()[1]}")
