"""What a file says of its pixels is heeded: colours, calibration, masks, and which image it is."""

import io
import struct

import numpy as np
import pytest
import scipy.ndimage
import skimage.draw
import skimage.filters
from PIL import Image

from binary_files import (MASK_PAGE, no_data, pillow, png, png_chunk, tiff, tiff_series,
                          with_palette, written)
from daemon import npy
from pixel_checks import check_mask, check_values, joined, noise

PLAIN = {"metadata": None}
MASK = noise((9, 13), bool)


@pytest.mark.parametrize("format", ["PNG", "TIFF"])
def test_palette_of_colours_reads_as_its_rgb_twin(skerry, format):
    picture = Image.fromarray(MASK[..., None] * np.array([255, 0, 0], np.uint8)).quantize()
    indices, file = np.asarray(picture), pillow(picture, format)
    assert (indices[MASK] == 0).all()
    assert not check_mask(skerry, file, MASK)
    check_mask(skerry, file, MASK, threshold=75)
    check_mask(skerry, file, MASK & False, threshold=77)
    check_mask(skerry, file, ~MASK, background=0xff0000)
    check_mask(skerry, file, ~MASK, background=0)
    check_values(skerry, file, indices)
    labels = scipy.ndimage.label(MASK)[0]
    kept = MASK & (np.bincount(labels.ravel())[labels] > 2)
    cleaned = skerry.label(file, fields="cleaned", min_size=3, output="tiff").ok().body
    shown = np.asarray(Image.open(io.BytesIO(cleaned)).convert("RGB"))
    np.testing.assert_array_equal(shown[..., 0], kept * 255)


@pytest.mark.parametrize("write", [npy, tiff, lambda array: npy(np.asfortranarray(array))])
@pytest.mark.parametrize("count", [3, 4])
def test_colour_array_or_thin_volume(skerry, write, count):
    samples = noise((5, 7, count))
    file, opaque = write(samples), samples[..., 3:].all(axis=2)
    detail = skerry.label(file).problem(400)
    assert all(choice in detail for choice in ("connectivity=4", "channel=2", "connectivity=6"))
    assert not check_values(skerry, file, joined(samples), opaque, connectivity=4)
    assert not check_values(skerry, file, samples[..., 1], channel=1)
    assert not check_mask(skerry, file, samples, connectivity=6)
    assert skerry.label(file, batch=True).json()["shape"] == [5, 7, count]
    check_mask(skerry, write(samples > 0), samples)
    check_mask(skerry, samples.tobytes(), samples, dtype="uint8", shape=samples.shape)


def test_black_on_transparent(skerry):
    alpha = MASK * np.uint8(200)
    hidden = np.where(MASK, 0, 255).astype(np.uint8)
    for file in (pillow(np.dstack([0 * alpha] * 3 + [alpha]), "PNG"),
                 pillow(np.dstack([hidden, alpha]), "TIFF"),
                 png(~MASK, 1, 0, png_chunk(b"tRNS", b"\0\1")),
                 pillow(with_palette(~MASK, [0, 0, 0, 9, 0, 0]), "PNG", transparency=1)):
        for options in {}, {"invert": True}, {"mode": "value"}, {"threshold": 127}:
            check_mask(skerry, file, MASK, **options)
        check_mask(skerry, file, MASK & False, invert=False)
    # An empty mask stays empty, whatever lies around it.
    check_mask(skerry, tiff(hidden, **no_data("255")), MASK & False)


@pytest.mark.parametrize("format, options", [("JPEG", {}), ("TIFF", {"compression": "jpeg"})])
def test_lossy_pictures_are_thresholded(skerry, format, options):
    discs = np.zeros((64, 96), np.uint8)
    for centre in (30, 24), (33, 70):
        discs[skimage.draw.disk(centre, 15)] = 255
    file = pillow(discs, format, **options)
    shown = np.asarray(Image.open(io.BytesIO(file)))
    assert not check_mask(skerry, file, shown > skimage.filters.threshold_otsu(shown))
    assert skerry.label(file).json()["count"] == 2
    check_mask(skerry, file, shown, threshold="none")


def test_pgm_of_labels(skerry):
    stats = skerry.label(b"P2 3 1 3\n1 0 3\n", mode="given", fields="stats").json()["stats"]
    assert stats["value"] == [1, 3]
    stats = skerry.label(b"P2 3 1 3\n1 0 3\n", measure="intensity", fields="stats").json()["stats"]
    assert stats["intensity_mean"] == [1, 3]


def test_imagej_calibration(skerry):
    values = np.array([[-1000, 50, 60, -1000, 300]])
    file = tiff((values + 32768).astype("u2"), imagej=True,
                metadata={"cf": 0, "c0": -32768.0, "c1": 1.0})
    reply = skerry.label(file, threshold=0, measure="intensity", fields="stats").json()
    assert reply["stats"]["intensity_mean"] == [55, 300]
    x = np.array([[1, 2, 200]], np.uint8)
    for function, terms, expected in [(0, (0.5, -2), 0.5 - 2.0 * x), (20, (5, 5), x),
                                      (1, (1, 2, 3), np.polyval([3.0, 2, 1], x)),
                                      (4, (2, 0.01), 2 * np.exp(0.01 * x)), (5, (2, 3), 2 * x**3.0),
                                      (21, (), np.log10(255 / x))]:
        keys = {f"c{i}": term for i, term in enumerate(terms)}
        file = tiff(x, imagej=True, metadata={"cf": function, **keys})
        stats = skerry.label(file, mode="value", fields="stats").json()["stats"]
        assert stats["value"] == pytest.approx(np.ravel(expected).tolist(), rel=1e-6)
    file = tiff(x, imagej=True, metadata={"cf": 8, "c0": 1})
    assert "ImageJ's function 8" in skerry.label(file).problem(415)


@pytest.mark.parametrize("storage", [{}, {"tile": (16, 16)}, {"rowsperstrip": 2}])
def test_transparency_mask(skerry, storage):
    volume, inside = noise((2, 9, 13)), noise((2, 9, 13), bool, seed=1)
    page, mask = {**PLAIN, **storage}, {**MASK_PAGE, **storage}
    overview = [(volume[0, ::2, ::2], {"subfiletype": 1, **PLAIN}),
                (inside[0, ::2, ::2], {**MASK_PAGE, "subfiletype": 5})]
    file = tiff_series((volume[0], page), (inside[0], mask), *overview)
    assert not check_values(skerry, file, volume[0], inside[0])
    inside[0] = True
    file = tiff_series((volume[0], page), (volume[1], page), (inside[1], mask))
    check_values(skerry, file, volume, inside)
    file = tiff_series((volume[0], page), (inside[0, 1:], mask))
    assert "transparency mask" in skerry.label(file).problem(415)


def test_no_data_in_arrays_whose_rows_are_not_the_pages(skerry):
    array = noise((5, 9, 2), top=3)
    check_values(skerry, tiff(array, **no_data("3")), array, array != 3)
    check_values(skerry, tiff(array[..., :1], **no_data("3")), array[..., :1], array[..., :1] != 3)
    file = tiff(array, metadata={"axes": "YXC"}, **no_data("3"))
    check_values(skerry, file, array[..., 1], array[..., 1] != 3, channel=1)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_masked_array(skerry, save):
    data, mask = noise((3, 9, 13), "f4"), noise((3, 9, 13), bool, seed=1)
    check_values(skerry, written(save, data=data, mask=np.asfortranarray(mask)), data, ~mask)
    colours, mask = noise((9, 13, 3)), noise((9, 13, 3), bool, seed=1)
    check_values(skerry, written(save, data=colours, mask=mask), joined(colours), ~mask.any(2),
                 connectivity=4)
    assert "same" in skerry.label(written(save, data=data, mask=mask)).problem(422)
    assert "bool" in skerry.label(written(save, data=data, mask=data)).problem(400)


def test_several_ome_images(skerry):
    stack, times, colours = noise((2, 9, 13)), noise((2, 5, 7), "u2"), noise((6, 8, 3))
    sized = {"axes": "TYX", "PhysicalSizeX": 2, "PhysicalSizeY": 3}
    file = tiff_series((stack, {"metadata": {"axes": "CYX"}}), (times, {"metadata": sized}),
                       (colours, {"photometric": "rgb"}), ome=True)
    assert "frame=0, frame=1, frame=2 or frame=3" in skerry.label(file).problem(400)
    assert "frame=0, frame=1, frame=2 or frame=3" in skerry.label(file, frame=4).problem(422)
    assert not check_values(skerry, file, stack[1], frame=0, channel=1)
    for time in range(2):
        assert not check_values(skerry, file, times[time], frame=1 + time)
    stats = skerry.label(file, frame=2, fields="stats").json()["stats"]
    assert stats["physical_size"] == [6 * size for size in stats["size"]]
    assert not check_values(skerry, file, joined(colours), frame=3)
    assert not check_values(skerry, file, colours[..., 2], frame=3, channel=2)


def ome_image(sizes, *planes):
    places = "".join(f'<TiffData IFD="{page}" {first}><UUID FileName="{uuid}.ome.tif">'
                     f'urn:uuid:{uuid}</UUID></TiffData>' for uuid, page, first in planes)
    return f'<Image><Pixels DimensionOrder="XYZCT" {sizes}>{places}</Pixels></Image>'


def test_one_file_of_an_ome_set(skerry):
    pages = noise((2, 9, 13))
    sizes = 'PhysicalSizeX="2" PhysicalSizeY="2" PhysicalSizeZ="2" '
    first = ome_image('SizeZ="2" PhysicalSizeX="9" PhysicalSizeY="9"',
                      ("a", 0, ""), ("a", 1, 'FirstZ="1"'))
    second = ome_image(sizes + 'SizeC="2"', ("b", 1, ""), ("b", 0, 'FirstC="1"'))
    file = tiff(pages, description=f'<OME UUID="urn:uuid:b">{first}{second}</OME>', **PLAIN)
    assert "channel=" in skerry.label(file).problem(422)
    assert not check_values(skerry, file, pages[0], channel=1)
    stats = skerry.label(file, channel=1, fields="stats").json()["stats"]
    assert stats["physical_size"] == [4 * size for size in stats["size"]]
    # A file for each channel of one image.
    image = ome_image(sizes + 'SizeZ="2" SizeC="2"', *[
        (uuid, z, f'FirstZ="{z}" FirstC="{c}"') for c, uuid in enumerate("ab") for z in range(2)])
    file = tiff(pages, description=f'<OME UUID="urn:uuid:b">{image}</OME>', **PLAIN)
    assert not check_values(skerry, file, pages)


@pytest.mark.parametrize("name, file", [
    ("DICOM", bytes(128) + b"DICM\2\0\0\0UL\4\0"), ("BMP", pillow(MASK, "BMP")),
    ("DICOM", b"II*\0T\x18\x08".ljust(128, b"\0") + b"DICM\2\0\0\0UL\4\0"),
    ("MHA", b"ObjectType = Image\nNDims = 2\nElementDataFile = LOCAL\n\0\1"),
    ("MRC", struct.pack("<4i", 4, 4, 4, 2).ljust(208, b"\0") + b"MAP DD".ljust(816, b"\0")),
    ("WebP", pillow(noise((9, 13)), "WEBP")), ("CZI", b"ZISRAWFILE".ljust(99, b"\0")),
    ("FITS", b"SIMPLE  =                    T".ljust(2880))], ids=lambda value: str(value)[:5])
def test_formats_that_are_not_read_are_named(skerry, name, file):
    assert name in skerry.label(file).problem(415)
