"""Splitting, growing, sieving and comparing objects, by scipy, scikit-image, GDAL and NumPy."""

from typing import Any, Optional, Sequence

import numpy as np
import pytest
from numpy.typing import NDArray
from scipy import ndimage
from skimage import morphology, segmentation

Array = NDArray[Any]
Spacing = Optional[Sequence[float]]


def distances(mask: Array, spacing: Spacing = None) -> Array:
    """scipy's, but infinite where there is nothing to measure to."""
    if mask.all():
        return np.full(mask.shape, np.inf)
    return np.asarray(ndimage.distance_transform_edt(mask, spacing))


def check_distances(got: Array, mask: Array, spacing: Spacing = None) -> None:
    assert got.dtype == np.float32
    expected = distances(mask, spacing).astype(np.float32)
    exact = spacing is None and expected.max(initial=0) < 4096
    np.testing.assert_allclose(got, expected, 0 if exact else 3e-7)


def flood(mask: Array, tolerance: float, spacing: Spacing = None) -> Array:
    """A watershed of the distance, from each peak that stands above its saddle by more than the
    tolerance."""
    if mask.all():
        return mask.astype(int)
    steps = [step for step, length in zip(spacing or [1] * mask.ndim, mask.shape) if length > 1]
    # The margin lets scikit-image find peaks on the border, and along axes of length 1.
    height = np.pad(distances(mask, spacing) / min(steps), 1)
    inside, full, floor = height > 0, np.ones((3,) * mask.ndim), -1 - tolerance
    domes = morphology.reconstruction(np.where(inside, height - tolerance, floor),
                                      np.where(inside, height, floor), footprint=full)
    peaks = ndimage.label(morphology.local_maxima(domes, footprint=full) & inside, full)[0]
    pieces = segmentation.watershed(-height, peaks, mask=inside, connectivity=mask.ndim)
    return np.asarray(pieces[(slice(1, -1),) * mask.ndim])


def check_split(pieces: Array, components: Array, tolerance: float,
                spacing: Spacing = None) -> None:
    """Each component is in as many pieces as flooding makes of it, numbered in order."""
    assert np.array_equal(pieces > 0, components > 0)
    numbers, firsts = np.unique(pieces[pieces > 0], return_index=True)
    assert np.array_equal(numbers, np.arange(1, len(numbers) + 1)) and (np.diff(firsts) > 0).all()
    owners = np.append(0, components[pieces > 0][firsts])
    assert np.array_equal(owners[pieces], components), "no piece spans two components"
    for label, box in enumerate(ndimage.find_objects(components), 1):
        wider = tuple(slice(max(side.start - 1, 0), side.stop + 1) for side in box)
        expected = flood(components[wider] == label, tolerance, spacing).max()
        assert (owners == label).sum() == expected, f"the pieces of component {label}"


def check_expansion(grown: Array, labels: Array, distance: float, spacing: Spacing = None) -> None:
    """Just the pixels within the distance have a label, and no other label is nearer."""
    nearest = distances(labels == 0, spacing)
    assert np.array_equal(grown > 0, nearest <= distance)
    for label, box in enumerate(ndimage.find_objects(grown), 1):
        own = grown[box] == label
        to_own = distances(labels[box] != label, spacing)
        np.testing.assert_allclose(to_own[own], nearest[box][own], 1e-6)


def share_with_twins(a: Array, b: Array) -> float:
    """The F1 score of two labellings, in which twins have an IoU above one half."""
    both = np.zeros((a.max() + 1, b.max() + 1))
    np.add.at(both, (a, b), 1)
    either = both.sum(1)[:, None] + both.sum(0) - both
    twins = (both[1:, 1:] > either[1:, 1:] / 2).sum()
    return float(2 * twins / (len(np.unique(a[a > 0])) + len(np.unique(b[b > 0]))))


def overlaps(labels: Array, reference: Array) -> list[tuple[Any, ...]]:
    """Rows of (a, b, size, iou, dice)."""
    rows = []
    for a in range(1, labels.max(initial=0) + 1):
        own = labels == a
        for b in np.unique(reference[own & (reference != 0)]):
            other = reference == b
            size = (own & other).sum()
            rows.append((a, b, size, size / (own | other).sum(),
                         2 * size / (own.sum() + other.sum())))
    return rows


def gdal_sieve(image: Array, min_size: int, connectivity: int, mask: Array) -> Array:
    gdal = pytest.importorskip("osgeo.gdal")
    bands = gdal.GetDriverByName("MEM").Create("", *image.shape[::-1], 2, gdal.GDT_Byte)
    pixels, valid = bands.GetRasterBand(1), bands.GetRasterBand(2)
    for band, array in [(pixels, image), (valid, mask)]:
        band.WriteRaster(0, 0, *image.shape[::-1], array.astype(np.uint8).tobytes())
    assert gdal.SieveFilter(pixels, valid, pixels, min_size, connectivity) == 0
    return np.frombuffer(pixels.ReadRaster(), np.uint8).reshape(image.shape)
