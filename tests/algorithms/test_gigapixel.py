"""A billion pixels in one request. These need a real GPU and about 20 GiB of host memory."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import ndimage

from option_oracles import LARGE


def random_blocks(shape, block, density):
    """Random boxes whose edges line up with no word or tile."""
    coarse = [-(-length // side) for length, side in zip(shape, block)]
    mask = np.random.default_rng(5).random(coarse, np.float32) < density
    for axis in reversed(range(len(shape))):
        mask = mask.take(np.arange(shape[axis]) // block[axis], axis)
    return mask


def scipy_count(mask):
    return ndimage.label(mask)[1]


# Each density is near the percolation threshold, where components are largest and most tangled.
CASES = [((1000, 1000, 1000), (3, 3, 7), 0.31), ((30_000, 30_000), (3, 7), 0.59)]


@pytest.mark.skipif(not LARGE, reason="needs SKERRY_TEST_SCALE=large")
def test_scipys_count(skerry):
    masks = [random_blocks(*case) for case in CASES]
    with ThreadPoolExecutor() as pool:  # scipy lets go of the GIL
        expected = pool.map(scipy_count, masks)
        counts = [skerry.label(memoryview(mask).cast("B"), format="raw", dtype="bool",
                               shape=mask.shape, fields="none").json()["count"] for mask in masks]
        assert counts == list(expected)
