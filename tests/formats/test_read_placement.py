"""Where a file's pixels lie travels with them: to the second inputs, and into the reply."""

import io
import itertools

import nibabel
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps

from binary_files import exif, geotiff, nifti, no_data, pillow, read_nifti, tiff
from daemon import npy
from measure_oracles import multipart
from pixel_checks import noise

AFFINE = nibabel.affines.from_matvec(
    nibabel.eulerangles.euler2mat(0.3, -0.2, 0.1) * [-0.7, 0.8, 2.5], [90, -126, -72])
GEO_TAGS = [33550, 33922, 34264, 34735, 34736, 34737]


def measure(skerry, file, intensity, **options):
    body, headers = multipart(file=file, intensity=intensity)
    return skerry.label(body, headers=headers, mode="given", measure="intensity", fields="stats",
                        **options)


def paired(skerry, write, shape, intensity, **options):
    """The intensity that is measured at each pixel of an input that `write` saves."""
    labels = np.arange(1, np.prod(shape) + 1, dtype=np.uint16).reshape(shape)
    stats = measure(skerry, write(labels), intensity, **options).json()["stats"]
    return np.array(stats["intensity_mean"], float).reshape(shape)


def test_scans_are_brought_into_line(skerry):
    values = noise((3, 4, 5), np.int16)
    scan = read_nifti(nifti(values, affine=AFFINE))
    for order in itertools.permutations(range(3)):
        for signs in itertools.product([1, -1], repeat=3):
            turned = scan.as_reoriented(np.c_[order, signs]).to_bytes()
            found = paired(skerry, lambda ids: nifti(ids, affine=AFFINE), values.shape, turned)
            np.testing.assert_array_equal(found, values)


def test_mask_of_places_is_brought_into_line(skerry):
    seeds = np.zeros((2, 3, 4), np.uint8)
    seeds[0, 0, 0] = 1
    turned = read_nifti(nifti(seeds, affine=AFFINE)).as_reoriented([[1, -1], [0, 1], [2, -1]])
    body, headers = multipart(file=nifti(seeds | 1, affine=AFFINE), source=turned.to_bytes())
    np.testing.assert_array_equal(skerry.bfs(body, headers=headers, output="npy").array(),
                                  np.indices(seeds.shape).sum(axis=0))


def test_scans_that_lie_elsewhere(skerry):
    volume = noise((3, 4, 5))
    file = nifti(volume, affine=AFFINE)
    for change in nibabel.affines.from_matvec(np.eye(3), [1, 0, 0]), np.diag([1, 2, 1, 1]):
        other = nifti(volume, affine=AFFINE @ change)
        assert "Resample" in measure(skerry, file, other).problem(422)
    measure(skerry, file, nifti(volume, affine=AFFINE + np.diag([1e-4] * 3 + [0]))).ok()
    measure(skerry, file, npy(volume)).ok()
    measure(skerry, file, nifti(volume, affine=None)).ok()


def test_maps_are_brought_into_line(skerry):
    values = noise((4, 11), np.int16, top=99)
    south_up = {"corner": (500000, 4000000 - 4 * 20), "size": (30, -20)}
    found = paired(skerry, geotiff, values.shape, geotiff(values[::-1], **south_up, **no_data("0")))
    np.testing.assert_array_equal(found, np.where(values == 0, np.nan, values))
    for elsewhere in {"corner": (500030, 4000000)}, {"system": 32632}:
        other = geotiff(values, **elsewhere)
        assert "Resample" in measure(skerry, geotiff(values), other).problem(422)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_are_paired_as_they_are_shown(skerry, orientation):
    values = noise((5, 7))
    tagged = tiff(values, extratags=[(274, "H", 1, orientation, False)])
    png, jpeg = (pillow(values, format, exif=exif(orientation)) for format in ("PNG", "JPEG"))
    for file, like in (tagged, png), (png, png), (jpeg, jpeg):
        shown = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(like))))
        np.testing.assert_array_equal(paired(skerry, tiff, shown.shape, file), shown)
    reply = skerry.label(tagged, output="tiff").ok().body
    assert tags_of(reply).get(274, 1) == orientation


def tags_of(file):
    with tifffile.TiffFile(io.BytesIO(file)) as opened:
        return {tag.code: tag.value for tag in opened.pages[-1].tags}


@pytest.mark.parametrize("order", "<>")
def test_georeferencing_is_kept(skerry, order):
    land = noise((9, 13), top=3) * 85
    more = [(34264, "d", 16, tuple(range(16)), False), (34736, "d", 1, (6378137.0,), False),
            (34737, "s", 0, "WGS 84|", False), *no_data("255")["extratags"]]
    file = geotiff(land, extratags=more, colormap=noise((3, 256), "u2") | 1, byteorder=order)
    cleaned = skerry.label(file, fields="cleaned", output="tiff").ok().body
    np.testing.assert_array_equal(tifffile.imread(io.BytesIO(cleaned)), land)
    labels = skerry.label(file, output="tiff").ok().body
    for reply, codes in (cleaned, GEO_TAGS + [262, 320, 42113]), (labels, GEO_TAGS):
        for code in codes:
            np.testing.assert_array_equal(tags_of(reply)[code], tags_of(file)[code], str(code))
    assert not {320, 42113} & set(tags_of(labels))
    for each in file, cleaned:
        reply = skerry.label(each, fields="stats").json()
        assert (reply["spacing"], reply["unit"]) == ([20, 30], "m")
        assert reply["stats"]["physical_size"] == [600 * size for size in reply["stats"]["size"]]


@pytest.mark.parametrize("version, order", [(1, "<"), (2, ">")])
def test_nifti_keeps_its_extensions(skerry, version, order):
    scan = read_nifti(nifti(noise((3, 4, 5)), version, order, AFFINE))
    for text in b"x" * 99, b"y":
        scan.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", text))
    reply = read_nifti(skerry.label(scan.to_bytes(), fields="cleaned", output="nifti").ok().body)
    assert [each.get_content() for each in reply.header.extensions] == [b"x" * 99, b"y"]
    np.testing.assert_array_equal(reply.dataobj, scan.dataobj)


def physical_size(skerry, file, **options):
    return skerry.label(file, fields="stats", **options).json()["stats"].get("physical_size")


def test_other_statements_of_size(skerry):
    cube = np.ones((2, 2, 2), np.uint8)
    for unit, size in ("dm", 1e5), ("Å", 1e-4), ("km", 1e9):
        file = tiff(cube, ome=True, metadata={"axes": "ZYX", "PhysicalSizeX": 1, "PhysicalSizeY": 1,
                                              "PhysicalSizeZ": 1, "PhysicalSizeZUnit": unit})
        assert physical_size(skerry, file) == pytest.approx([8 * size])
    for dots in 28.35, 37.79, 118, 118.11:
        file = tiff(cube[0], resolution=(dots, dots), resolutionunit="CENTIMETER")
        assert physical_size(skerry, file) is None
        assert tags_of(skerry.label(file, output="tiff").ok().body)[296] == 3


def test_nifti_with_two_sizes(skerry):
    cube = np.ones((2, 2, 2), np.uint8)
    file = nifti(cube, affine=np.diag([2, 2, 3, 1]), pixdim=[1] * 8)
    detail = skerry.label(file, fields="stats").problem(400)
    assert "spacing=1,1,1" in detail and "spacing=3,2,2" in detail
    assert physical_size(skerry, file, spacing=(3, 2, 2)) == [96]
    assert skerry.label(file, output="npy").summary()["count"] == 1
    tilted = np.array([[1, 0, 0, 0], [0, 1, 0.5, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    assert physical_size(skerry, nifti(cube, affine=tilted, pixdim=[1] * 8)) == [8]
