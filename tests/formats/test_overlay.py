"""overlay=true draws the components' outlines over the input."""

import io

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from skimage.segmentation import find_boundaries

from daemon import ROOT

SAMPLES = ROOT / "docs" / "samples"


def drawn(skerry, body, **options):
    return np.array(Image.open(io.BytesIO(skerry.label(body, output="png", **options).ok().body)))


@pytest.mark.parametrize("name, dtype", [("cells.png", None), ("cells.png", np.float32),
                                         ("nuclei.png", None), ("maze.png", None)])
def test_outlines_lie_on_the_input(skerry, name, dtype):
    pixels = np.array(Image.open(SAMPLES / name)).astype(float)
    body = (SAMPLES / name).read_bytes() if dtype is None else (pixels / 9 - 7).astype(dtype)
    options = {"threshold": "otsu"}
    outlines = find_boundaries(skerry.label(body, output="npy", **options).array(), mode="inner")
    picture = drawn(skerry, body, overlay=True, **options)
    assert outlines.sum() > 100
    assert_array_equal(picture[outlines], drawn(skerry, body, **options)[outlines])
    if pixels.ndim == 2:
        pixels = np.dstack([255 * (pixels - pixels.min()) / np.ptp(pixels)] * 3)
    assert_allclose(picture[~outlines], pixels[~outlines], atol=0.501)


def test_each_slice_has_its_own_outlines(skerry):
    volume = np.zeros((2, 5, 5), bool)
    volume[0] = True
    picture = drawn(skerry, volume, overlay=True)
    assert (picture[:5, :5] == 255).all() and (picture[:5, 7:] == 0).all()
