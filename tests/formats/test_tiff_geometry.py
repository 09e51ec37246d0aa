"""A TIFF reply keeps the input's pixel size, spacing and unit, as ImageJ and tifffile read them."""

import io

import numpy as np
import pytest
import scipy.ndimage
import tifffile

from binary_files import nifti, pillow, tiff
from pixel_checks import noise

VOLUME = noise((2, 5, 7))
PIXELS = {"resolution": (1 / 0.325, 1 / 0.65)}
OME = {"axes": "ZYX", "PhysicalSizeX": 0.325, "PhysicalSizeY": 0.65}


def imagej(volume=VOLUME, axes="ZYX", **keys):
    return tiff(volume, imagej=True, **PIXELS, metadata={"axes": axes, **keys})


def reply_to(skerry, file, **options):
    """Its array and axes, its pixels a unit along x and y, that unit, and its description."""
    body = skerry.label(file, output="tiff", **options).ok().body
    assert skerry.label(body, output="tiff", **options).ok().body[:640] == body[:640]
    with tifffile.TiffFile(io.BytesIO(body)) as opened:
        page, = {(page.resolution, tifffile.RESUNIT(page.resolutionunit).name)
                 for page in opened.pages}
        return (opened.asarray(), opened.series[0].axes, *page,
                opened.imagej_metadata or opened.shaped_metadata[0])


@pytest.mark.parametrize("file, unit", [
    (imagej(unit="micron", spacing=2.5), "micron"), (imagej(unit="\\u00B5m", spacing=2.5), "um"),
    (imagej(unit="um", zunit="nm", spacing=2500), "um"), (imagej(spacing=2.5), None),
    (tiff(VOLUME, **PIXELS, metadata={"unit": "mm", "spacing": 2.5}), "mm"),
    (tiff(VOLUME, ome=True, metadata={**OME, "PhysicalSizeZ": 2.5}), "um"),
    (tiff(VOLUME, ome=True, metadata={**OME, "PhysicalSizeXUnit": "µm", "PhysicalSizeZ": 2500,
                                      "PhysicalSizeZUnit": "nm"}), "um"),
    (nifti(VOLUME, 2, affine=np.diag([-0.325, 0.65, 2.5, 1]), xyzt_units=2), "mm")],
    ids=range(8))
def test_calibrated_volume(skerry, file, unit):
    labels, axes, resolution, per, description = reply_to(skerry, file)
    np.testing.assert_array_equal(labels, scipy.ndimage.label(VOLUME)[0])
    assert resolution == pytest.approx(PIXELS["resolution"], rel=1e-12)
    assert (axes, per) == ("ZYX", "NONE")
    assert (description.get("unit"), description["spacing"]) == (unit, 2.5)
    stats = skerry.label(file, fields="stats").json()["stats"]
    assert stats["physical_size"] == pytest.approx(np.multiply(stats["size"], 0.325 * 0.65 * 2.5))


def test_spacing_replaces_the_files(skerry):
    _, _, resolution, _, description = reply_to(skerry, imagej(unit="um"), spacing=(3, 0.5, 0.25))
    assert (resolution, description["spacing"], description.get("unit")) == ((4, 2), 3, None)


def test_axes_stay(skerry):
    series = noise((3, 2, 5, 7))
    for array, axes in (series, "TZYX"), (series[:, 0], "TYX"), (series[0], "ZYX"):
        labels, found, *_ = reply_to(skerry, imagej(array, axes, unit="um"), batch=True)
        assert (labels.shape, found) == (array.shape, axes)
    labels, *_, description = reply_to(skerry, nifti(VOLUME[:1], affine=np.diag([1, 1, 3, 1])))
    assert (labels.shape, description["spacing"]) == ((1, 5, 7), 3)


def test_resolution_tags_alone(skerry):
    for unit in "CENTIMETER", "INCH", "NONE":
        file = tiff(VOLUME[0], resolution=(300, 72.5), resolutionunit=unit, metadata=None)
        _, _, resolution, per, description = reply_to(skerry, file)
        assert (resolution, per) == (pytest.approx((300, 72.5)), unit)
        assert description.get("unit") == ("cm" if unit == "CENTIMETER" else None)
        stats = skerry.label(file, fields="stats").json()["stats"]
        assert ("physical_size" in stats) == (unit == "CENTIMETER")
    assert reply_to(skerry, pillow(VOLUME[0], "PNG"))[-1] == {"shape": [5, 7]}
