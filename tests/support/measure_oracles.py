"""What the measurements should give, from scikit-image, NumPy and exact Python numbers."""

import collections
import math
import statistics
import warnings
from fractions import Fraction

import numpy as np
import skimage.filters
import skimage.measure
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

from daemon import npy


def multipart(**parts):
    """(body, headers) for named arrays or files."""
    body = b"".join(
        b'--cut-here-1e9f\r\nContent-Disposition: form-data; name="%s"\r\n\r\n%s\r\n'
        % (name.encode(), part if isinstance(part, bytes) else npy(part))
        for name, part in parts.items())
    return body + b"--cut-here-1e9f--\r\n", {
        "Content-Type": "multipart/form-data; boundary=cut-here-1e9f"}


def otsu(image):
    values = image[np.isfinite(image)]
    if image.dtype.kind != "f":
        values = values.astype(np.int64)
    elif np.lib.NumpyVersion(np.__version__) >= "2.0.0" and values.min() < values.max():
        # NumPy 2 works the edges out in the pixels' type, and NumPy 1 in doubles.
        edges = np.linspace(float(values.min()), float(values.max()), 257).astype(image.dtype)
        return skimage.filters.threshold_otsu(
            hist=(np.histogram(values, edges)[0], ((edges[:-1] + edges[1:]) / 2).astype(float)))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return skimage.filters.threshold_otsu(values)


def objects_of(labels):
    """Each label's box and its mask within that."""
    return [(box, labels[box] == label)
            for label, box in enumerate(ndimage.find_objects(labels), 1)]


def check_intensities(stats, labels, image):
    groups = [image[box][mask] for box, mask in objects_of(labels)]
    assert stats["intensity_min"].dtype == stats["intensity_max"].dtype == image.dtype
    assert_array_equal(stats["intensity_min"], [values.min() for values in groups])
    assert_array_equal(stats["intensity_max"], [values.max() for values in groups])
    for row, values in enumerate(groups):
        got = [stats["intensity_" + name][row].item() for name in ("sum", "mean", "std")]
        if not np.isfinite(values).all():
            with np.errstate(all="ignore"):
                assert_array_equal(got, [values.sum(dtype=float)] * 2 + [np.nan])
            continue
        exact = [Fraction(value) for value in values.tolist()]
        total = sum(exact)
        # A float is cut 61 bits below the component's greatest.
        cut = 2.0**-60 * float(abs(values).max()) if image.dtype.kind == "f" else 0
        if image.dtype.kind != "f":
            assert got[0] == total
        assert_allclose(got[0], float(total), 1e-15, cut * len(exact))
        assert_allclose(got[1], float(total / len(exact)), 1e-15, cut)
        assert_allclose(got[2], statistics.pstdev(exact), 1e-14, cut)


def check_medians(stats, labels, image):
    assert_array_equal(stats["intensity_median"],
                       [ndimage.median(image[box].astype(float), mask, 1)
                        for box, mask in objects_of(labels)])


def check_weighted_centroids(stats, labels, image):
    with np.errstate(all="ignore"):
        centroids = np.reshape([np.add(ndimage.center_of_mass(image[box].astype(float), mask, 1),
                                       [side.start for side in box])
                                for box, mask in objects_of(labels)], (-1, labels.ndim))
    assert_allclose(stats["weighted_centroid"], np.where(np.isinf(centroids), np.nan, centroids),
                    1e-11, 1e-11)


def surface_of(mask, spacing):
    padded = np.pad(mask, 1)
    return sum(np.count_nonzero(np.diff(padded, axis=axis)) * math.prod(spacing) / step
               for axis, step in enumerate(spacing))


def check_shapes(stats, labels, spacing=None):
    """`spacing` is whole numbers, since older releases of scikit-image take none."""
    spacing = spacing or (1,) * labels.ndim
    for row, (_, mask) in enumerate(objects_of(labels)):
        spread = np.zeros(np.multiply(mask.shape, spacing), np.uint8)
        spread[tuple(slice(None, None, step) for step in spacing)] = mask
        region, = skimage.measure.regionprops(spread)
        lengths, inertia = stats["axis_lengths"][row], np.array(region.inertia_tensor_eigvals)
        if labels.ndim == 3:
            # The sum under scikit-image's root may be just negative, so squares are compared.
            squares = 10 * (inertia.sum() - 2 * inertia[::-1])
            assert_allclose(lengths**2, squares, 1e-9, 1e-9 * (1 + squares[0]))
            assert stats["surface"][row] == surface_of(mask, spacing)
            continue
        assert_allclose(lengths, [region.axis_major_length, region.axis_minor_length], 1e-9, 1e-4)
        assert_allclose(stats["eccentricity"][row]**2, region.eccentricity**2, atol=1e-9)
        tensor = region.inertia_tensor
        if abs(tensor[0, 0] - tensor[1, 1]) > 1e-6:  # releases differ on the sign at 45 degrees
            assert abs(math.sin(stats["orientation"][row] - region.orientation)) < 1e-6
        if spacing[0] == spacing[1]:
            assert_allclose(stats["perimeter"][row], skimage.measure.perimeter(mask) * spacing[0])


def contacts_of(labels, wraps=()):
    """Rows of (a, b, faces)."""
    faces = collections.Counter()
    for axis in range(labels.ndim):
        along = np.moveaxis(labels, axis, 0)
        here, there = along, np.roll(along, -1, 0)
        if axis not in wraps:
            here, there = here[:-1], there[:-1]
        touch = (here != there) & (here > 0) & (there > 0)
        faces.update(zip(np.minimum(here, there)[touch].tolist(),
                         np.maximum(here, there)[touch].tolist()))
    return [(*pair, faces[pair]) for pair in sorted(faces)]
