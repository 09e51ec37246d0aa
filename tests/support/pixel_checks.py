"""Finds out, through the API, which values the daemon read from a file."""

import numpy as np
import scipy.ndimage


def noise(shape, dtype=np.uint8, top=None, seed=0):
    """Random values up to `top` or the type's greatest, with some zeros."""
    random = np.random.default_rng(seed)
    dtype = np.dtype(dtype)
    if dtype.kind in "ui":
        limits = np.iinfo(dtype)
        values = random.integers(limits.min, top or limits.max, shape, dtype.newbyteorder("="),
                                 endpoint=True)
    else:
        values = random.normal(size=shape)
    values[random.random(shape) < 0.45] = 0
    return values.astype(dtype)


def joined(colours, bits=8):
    """R, G and B as the one value that the daemon makes of them."""
    red, green, blue = np.moveaxis(colours[..., :3].astype(np.uint64), -1, 0)
    return (red * 2**bits + green) * 2**bits + blue


def check_values(skerry, file, expected, opaque=None, **options):
    """Asserts each pixel's value and transparency, and returns the warnings."""
    reply = skerry.label(file, mode="value", background="none", fields=("labels", "stats"),
                         output="npz", **options)
    arrays = reply.array()
    labels = arrays["labels"]
    assert labels.shape == expected.shape
    opaque = np.ones(expected.shape, bool) if opaque is None else opaque
    np.testing.assert_array_equal(labels > 0, opaque)
    np.testing.assert_array_equal(arrays["value"][labels[opaque] - 1], expected[opaque])
    return " ".join(reply.summary().get("warnings", []))


def check_mask(skerry, file, mask, **options):
    """Asserts that the labels are scipy's for this mask, and returns the warnings."""
    reply = skerry.label(file, output="npy", **options)
    np.testing.assert_array_equal(reply.array(), scipy.ndimage.label(mask)[0])
    return " ".join(reply.summary().get("warnings", []))
