"""The client's compact calls: what it packs and paints, with scipy and scikit-image as oracles."""

import os
import tracemalloc
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage
from skimage import measure

from client_package import package

pytestmark = pytest.mark.filterwarnings("error::skerry.SkerryWarning")
native, runs = package.remote.native, package.remote.runs


@pytest.fixture(autouse=True)
def as_if_large(monkeypatch):
    """Small images get several threads, several bands and recycled memory."""
    monkeypatch.setattr(native, "threads_for", lambda size: max(1, min(size // 1024, 4)))
    monkeypatch.setattr(runs, "BAND_BYTES", 4096)
    monkeypatch.setattr(runs, "SLAB_BYTES", 4096)
    monkeypatch.setattr(package.remote.buffers, "SMALLEST_RECYCLED", 1 << 16)


def noise(*shape):
    return np.random.default_rng(sum(shape)).random(shape) < 0.45


def blocks(*shape, dtype):
    coarse = np.random.default_rng(sum(shape)).integers(-1, 3, (*shape[:-1], 9)).astype(dtype)
    return np.ascontiguousarray(coarse.repeat(-(-shape[-1] // 9), -1)[..., :shape[-1]])


@pytest.mark.parametrize("shape", [(400, 333), (1, 70001), (70001, 1), (300, 250, 1), (150, 161, 3),
                                   (1100, 64), (512, 128), (2, 1, 40000)], ids=str)
def test_masks_of_several_blocks(client, shape):
    mask = noise(*shape)
    for image in (mask, np.asfortranarray(mask, ">f4")):
        assert_array_equal(client.label(image, connectivity=2 * len(shape)).labels,
                           ndimage.label(mask)[0])


def test_a_batch_of_tiny_images(client):
    images = noise(3000, 4, 4)
    apart = np.pad(ndimage.generate_binary_structure(2, 1)[None], [(1, 1), (0, 0), (0, 0)])
    together = ndimage.label(images, apart)[0]
    before = np.maximum.accumulate(np.append(0, together.max((1, 2))))
    result = client.label(images, batch=True)
    assert_array_equal(result.labels, (together - before[:-1, None, None]) * images)
    assert_array_equal(result.counts, np.diff(before))


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f4", "f8"])
def test_only_zeros_and_nan_are_background_in_floats(client, dtype):
    tiny = np.finfo(dtype).smallest_subnormal
    values = np.array([0, -0.0, np.nan, -np.nan, np.inf, -np.inf, tiny, -tiny, 1], dtype)
    picks = np.random.default_rng(0).integers(0, len(values), (30, 70))
    assert_array_equal(client.label(values[picks]).labels, ndimage.label(picks >= 4)[0])
    assert_array_equal(client.label(values[picks], invert=True).labels, ndimage.label(picks < 2)[0])


@pytest.mark.parametrize("dtype", ["i1", ">i2", "u4", "i8", "f4"])
def test_many_values_travel_as_runs(client, dtype):
    image = blocks(210, 330, dtype=dtype)
    assert runs.pack_values(image).run_count <= 9 * len(image)
    expected = measure.label(image.astype(np.int64), connectivity=1)
    result = client.label(image, mode="value", fields="labels,stats")
    assert_array_equal(result.labels, expected)
    assert_array_equal(result.stats["value"], image.flat[np.unique(expected, True)[1][1:]])
    assert_array_equal(client.label(image, threshold=1).labels, ndimage.label(image > 1)[0])


def test_options_that_change_the_runs_or_the_type(client, tmp_path):
    mask = noise(300, 200)
    labels = ndimage.label(mask)[0]
    large = (np.bincount(labels.ravel()) >= 30)[labels] & mask
    np.save(tmp_path / "mask.npy", mask)
    for data, options, expected in [
            (mask, {"invert": True}, ndimage.label(~mask)[0]),
            (mask, {"label_dtype": np.uint16}, labels.astype(np.uint16)),
            (mask, {"min_size": 30, "label_dtype": "smallest"},
             ndimage.label(large, output=np.uint8)[0]),
            (tmp_path / "mask.npy", {"input": "image"}, labels)]:
        found = client.label(data, **options).labels
        assert found.dtype == expected.dtype
        assert_array_equal(found, expected)


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "u8"])
def test_any_strides_are_flattened(dtype):
    random = np.random.default_rng(1)
    for shape in [(301, 517), (3, 70, 900), (5, 6, 70, 80)]:
        array = random.integers(0, 250, shape).astype(dtype)
        unaligned = np.frombuffer(b"x" + array.tobytes(), dtype, offset=1).reshape(shape)
        for view in (array.T, array[::-1, ::3], array.swapaxes(0, -2)[..., 1:], unaligned,
                     np.broadcast_to(array[..., :1], shape)):
            flat = runs.flattened(view)
            assert flat.flags.c_contiguous and flat.flags.aligned
            assert_array_equal(flat, view)


@pytest.mark.parametrize("has_library", [True, False])
def test_labels_left_unpainted(client, remote, monkeypatch, has_library):
    if not has_library:
        monkeypatch.setattr(native, "library", None)
    mask = noise(20, 60, 70)
    labels, count = ndimage.label(mask)
    found = client._label_runs(mask).labels
    assert isinstance(found, runs.Runs) == (has_library and client is remote)
    table = np.arange(count + 1) << 33
    pixels = np.random.default_rng(2).integers(0, mask.size, (9, 50))
    assert_array_equal(found.paint(), labels)
    assert_array_equal(found.paint(table), table[labels])
    assert_array_equal(found.at(pixels), labels.flat[pixels])
    assert_array_equal(found.first_pixels(count), np.unique(labels, True)[1][1:])


@pytest.mark.parametrize("order", "CF")
def test_memory_is_the_result_and_a_quarter(remote, order):
    client = remote
    # It has the most runs that a mask can have.
    checkers = np.array(np.indices((800, 800)).sum(axis=0) % 2, np.int64, order=order)
    client.close()
    tracemalloc.start()
    try:
        labels = client.label(checkers).labels
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert_array_equal(labels, ndimage.label(checkers)[0])
    assert labels.nbytes < peak < 1.25 * labels.nbytes


def test_threads_and_forked_children_share_the_painter(remote):
    client = remote
    masks = [noise(300, 300 + n) for n in range(8)]
    expected = [ndimage.label(mask)[0] for mask in masks]
    unpainted = client._label_runs(masks[0]).labels
    with ThreadPoolExecutor(4) as pool, warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        results = pool.map(client.label, masks)
        if not (child := os.fork()):  # while the others are at work
            try:
                os._exit(not np.array_equal(unpainted.paint(), expected[0])
                         or not np.array_equal(client.label(masks[1]).labels, expected[1]))
            finally:
                os._exit(2)
        for result, labels in zip(results, expected):
            assert_array_equal(result.labels, labels)
    assert os.waitpid(child, 0)[1] == 0
