"""The answers of the recipes for images are those of scipy, scikit-image and nibabel."""

import numpy as np
import pytest
import skimage.segmentation
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy import ndimage

import measure_oracles as oracle
import object_oracles
from daemon import ROOT

SAMPLES = ROOT / "docs" / "samples"


def test_the_nuclei(skerry):
    _, marker, stain = np.moveaxis(np.array(Image.open(SAMPLES / "nuclei.png")), -1, 0)
    filled = ndimage.binary_fill_holes(stain > oracle.otsu(stain))
    inner = skimage.segmentation.clear_border(ndimage.label(filled)[0])
    labels, _ = ndimage.label((inner > 0) & (np.bincount(inner.ravel()) >= 20)[inner])
    reply = skerry.label((SAMPLES / "nuclei.png").read_bytes(), channel=2, threshold="otsu",
                         fill_holes=True, split=True, clear_border=True, min_size=20,
                         intensity_channel=1, measure="intensity,shape",
                         fields="labels,stats", output="npz").array()
    assert_array_equal(reply["labels"], labels)
    oracle.check_intensities(reply, labels, marker)
    oracle.check_shapes(reply, labels)


def test_the_clumps(skerry):
    light, truth = (np.array(Image.open(SAMPLES / name))
                    for name in ["clumps.png", "clumps_truth.png"])
    body, headers = oracle.multipart(file=light, reference=truth)
    reply = skerry.label(body, headers=headers, threshold="otsu", split=True,
                         fields="labels,overlaps").json()
    labels = np.array(reply["labels"])
    object_oracles.check_split(labels, ndimage.label(light > oracle.otsu(light))[0], 1)
    assert list(zip(*reply["overlaps"].values())) == object_oracles.overlaps(labels, truth)
    assert reply["reference_count"] == truth.max()


def test_the_organs(skerry):
    nibabel = pytest.importorskip("nibabel")
    scan = nibabel.load(SAMPLES / "organs.nii.gz")
    voxels = np.asarray(scan.dataobj)
    expected = np.zeros_like(voxels)
    for value in (1, 2, 3):
        pieces, _ = ndimage.label(voxels == value)
        expected[pieces == 1 + np.bincount(pieces.ravel())[1:].argmax()] = value
        expected[ndimage.binary_fill_holes(expected == value)] = value
    options = {"mode": "value", "fields": "cleaned", "output": "nifti"}
    sieved = skerry.label((SAMPLES / "organs.nii.gz").read_bytes(), min_physical_size=100,
                          sieve=True, **options).ok().body
    body = skerry.label(sieved, values=(1, 2), largest=1, per_value=True, fill_holes=True,
                        **options).ok().body
    cleaned = nibabel.Nifti1Image.from_bytes(body)
    assert_array_equal(cleaned.dataobj, expected)
    assert_array_equal(cleaned.affine, scan.affine)

    stats = skerry.label(body, mode="given", fields="stats", measure="shape").json()["stats"]
    assert_allclose(stats["physical_size"], np.bincount(expected.ravel())[1:] * 1.5 * 1.5 * 3)
    assert_allclose(stats["surface"],
                    [oracle.surface_of(expected == value, (1.5, 1.5, 3)) for value in (1, 2, 3)])
