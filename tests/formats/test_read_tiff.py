"""TIFF: its many ways to store pixels, and the descriptions that arrange its pages."""

import io

import numpy as np
import pytest
from PIL import Image

from binary_files import (no_data, pack_rows, pillow, pillow_pages, tiff, tiff_series,
                          with_palette, with_tag)
from pixel_checks import check_mask, check_values, joined, noise

GREY = {"photometric": "minisblack"}
PLAIN = {"metadata": None}
STORAGE = [{}, {"rowsperstrip": 4, "compression": "zlib"}, {"tile": (16, 32), "bigtiff": True},
           {"byteorder": ">", "tile": (16, 16), "compression": "zlib"}]
STACK = noise((2, 3, 4, 5, 7), np.uint16)  # TZCYX


@pytest.mark.parametrize("code", "u1 i1 u2 i2 u4 i4 u8 i8 f2 f4 f8".split())
def test_every_type_and_storage(skerry, code):
    volume = noise((2, 19, 37), code)
    for storage in STORAGE:
        assert not check_values(skerry, tiff(volume, **PLAIN, **storage), volume)


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw", "tiff_adobe_deflate", "packbits",
                                         "group3", "group4"])
def test_compression(skerry, compression):
    mask = noise((2, 19, 37), bool)
    check_values(skerry, pillow_pages(mask, compression=compression), mask * 255)
    if not compression.startswith("group"):
        colours = noise((19, 37, 3))
        check_values(skerry, pillow(colours, "TIFF", compression=compression), joined(colours))


def test_predictor(skerry):
    image = noise((19, 37), np.uint16)
    check_values(skerry, tiff(image, compression="zlib", predictor=True, byteorder=">"), image)


@pytest.mark.parametrize("bits", [2, 4, 12])
def test_odd_depths(skerry, bits):
    samples = noise((5, 7), np.uint16, 2**bits - 1)
    file = tiff(pack_rows(samples, bits), **PLAIN)
    file = with_tag(with_tag(file, "BitsPerSample", bits), "ImageWidth", 7)
    check_values(skerry, file, samples * max(1, 255 // (2**bits - 1)))


@pytest.mark.parametrize("shape", [(19, 37), (3, 19, 37), (1, 9, 7), (9, 7, 1), (9, 7, 3)])
def test_masks_from_tifffile_are_not_inverted(skerry, shape):
    mask = noise(shape, bool)
    assert not check_mask(skerry, tiff(mask), mask)


def test_tiled_mask(skerry):
    mask = noise((2, 19, 37), bool)
    check_mask(skerry, tiff(mask, tile=(16, 16)), mask)


@pytest.mark.parametrize("dtype, white", [(bool, 1), (np.uint8, 255), (np.uint16, 65535)])
def test_white_is_zero(skerry, dtype, white):
    stored = noise((9, 13), dtype)
    file = tiff(stored, photometric="miniswhite", **PLAIN)
    shown = (white - stored) * (255 if dtype is bool else 1)
    assert "invert" in check_values(skerry, file, shown)
    assert not check_mask(skerry, file, shown == 0, invert=True)
    check_values(skerry, tiff(stored, photometric="miniswhite"), stored)


def test_pages_shown_differently(skerry):
    mask = noise((9, 13), bool)
    pages = [(mask, {"photometric": name, **PLAIN}) for name in ("miniswhite", "minisblack")]
    file = tiff_series(*pages)
    shown = np.stack([np.asarray(Image.open(io.BytesIO(tiff(page, **options))))
                      for page, options in pages])
    check_values(skerry, file, shown * 255)
    palettes = [with_palette(mask, [0] * 3 + [grey] * 3) for grey in (50, 60)]
    check_values(skerry, pillow_pages(palettes), np.stack([mask * 50, mask * 60]))


def test_deep_grey_palette_is_not_narrowed(skerry):
    indices, greys = noise((9, 13)), np.arange(256, dtype=np.uint16) * 3
    file = tiff(indices, photometric="palette", colormap=np.stack([greys] * 3), **PLAIN)
    check_values(skerry, file, greys[indices])


@pytest.mark.parametrize("storage", STORAGE)
def test_colour(skerry, storage):
    samples = noise((19, 37, 4), np.uint16)
    colours, opaque = joined(samples, 16), samples[..., 3] != 0
    rgba = {"photometric": "rgb", "extrasamples": ["unassalpha"], **PLAIN, **storage}
    check_values(skerry, tiff(samples, **rgba), colours, opaque)
    planar = tiff(np.moveaxis(samples, 2, 0), planarconfig="separate", **rgba)
    check_values(skerry, planar, colours, opaque)
    check_values(skerry, planar, samples[..., 1], opaque, channel=1)


@pytest.mark.parametrize("mode, compression", [("CMYK", "raw"), ("YCbCr", "jpeg"), ("RGB", "jpeg")])
def test_other_colour_spaces(skerry, mode, compression):
    blocks = np.kron(noise((3, 4), bool), np.full((16, 16), 255)).astype(np.uint8)
    file = pillow(Image.fromarray(blocks).convert(mode), "TIFF", compression=compression)
    check_mask(skerry, file, blocks, threshold=127)


def test_samples_that_are_no_colour(skerry):
    for samples, options in [(noise((9, 13, 3), "f4"), {"photometric": "rgb"}),
                             (noise((9, 13, 5)), {"planarconfig": "contig", **GREY})]:
        file = tiff(samples, **options, **PLAIN)
        assert "channel=" in skerry.label(file).problem(422)
        check_values(skerry, file, samples[..., 2], channel=2)


@pytest.mark.parametrize("shape", [(3, 9, 13), (4, 9, 13), (5, 9, 2), (5, 9, 1), (1, 9, 13)])
def test_tifffile_gives_back_the_array(skerry, shape):
    volume = noise(shape)
    check_values(skerry, tiff(volume), volume)


def test_tifffile_rgb(skerry):
    samples = noise((9, 13, 3))
    assert not check_values(skerry, tiff(samples), joined(samples), connectivity=4)
    assert not check_values(skerry, tiff(samples, **GREY), samples)
    floats = samples.astype("f4")
    check_values(skerry, tiff(floats, photometric="rgb"), floats)
    planes = np.moveaxis(samples, 2, 0)
    planar = {"photometric": "rgb", "planarconfig": "separate"}
    assert not check_values(skerry, tiff(planes, **planar), planes)
    check_values(skerry, tiff(planes, **planar), planes[1], channel=1)
    check_values(skerry, tiff(planes, metadata={"axes": "SYX"}, **planar), joined(samples))


def test_batch_of_volumes(skerry):
    batch = STACK[:, :, 0]
    np.testing.assert_array_equal(skerry.label(tiff(batch), batch=True, output="npy").array(),
                                  skerry.label(batch, batch=True, output="npy").array())


@pytest.mark.parametrize("flavour", [GREY, {"imagej": True}, {"ome": True, **GREY}])
def test_channels_and_times(skerry, flavour):
    file = tiff(STACK, metadata={"axes": "TZCYX"}, **flavour)
    assert "channel=" in skerry.label(file, frame=0).problem(422)
    assert "frame=" in skerry.label(file, channel=0).problem(422)
    assert "0 to 3" in skerry.label(file, channel=4, frame=0).problem(422)
    assert not check_values(skerry, file, STACK[1, :, 2], channel=2, frame=1)
    channels = tiff(STACK[0, 0], metadata={"axes": "CYX"}, **flavour)
    check_values(skerry, channels, STACK[0, 0, 3], channel=3)
    volume = tiff(STACK[0, 0], metadata={"axes": "ZYX"}, **flavour)
    assert not check_values(skerry, volume, STACK[0, 0])
    assert "channel" in skerry.label(volume, channel=1).problem(422)


@pytest.mark.parametrize("flavour", [{}, {"imagej": True}, {"ome": True}])
def test_stack_of_colour_pages(skerry, flavour):
    samples = noise((2, 9, 13, 3))
    file = tiff(samples, photometric="rgb", metadata={"axes": "ZYXS"}, **flavour)
    assert not check_values(skerry, file, joined(samples))
    check_values(skerry, file, samples[..., 1], channel=1)


@pytest.mark.parametrize("count", [2, 3])
def test_channels_last(skerry, count):
    samples = noise((5, 9, 13, count))
    file = tiff(samples, metadata={"axes": "ZYXC"})
    assert "channel=" in skerry.label(file).problem(422)
    check_values(skerry, file, samples[..., 1], channel=1)


def test_ome_planes_on_other_pages(skerry):
    pages = STACK[0, 0]
    places = "".join(f'<ome:TiffData IFD="{3 - page}" FirstZ="{page % 2}" FirstC="{page // 2}"/>'
                     for page in range(4))
    description = ('<?xml version="1.0"?><ome:OME><ome:Image><ome:Pixels PhysicalSizeZ="9" '
                   f'DimensionOrder="XYCZT" SizeZ="2" SizeC="2">{places}</ome:Pixels>')
    file = tiff(pages, description=description, **GREY, **PLAIN)
    check_values(skerry, file, pages[[1, 0]], channel=1)


@pytest.mark.parametrize("flavour", [{}, {"imagej": True}, {"byteorder": ">"}])
def test_stack_with_one_directory(skerry, flavour):
    volume = noise((5, 9, 13), np.uint16)
    check_values(skerry, tiff(volume, truncate=True, metadata={"axes": "ZYX"}, **flavour), volume)


@pytest.mark.parametrize("description", ['{"shape": [8, 9, 13]}', "ImageJ=1.5\nchannels=8\n",
                                         '<OME><Pixels SizeC="8">'])
def test_stale_description(skerry, description):
    image = noise((9, 13))
    file = pillow(image, "TIFF", description=description)
    assert not check_values(skerry, file, image)
    pages = noise((2, 9, 13))
    file = pillow_pages(pages, description=description)
    if "shape" not in description:
        assert "connectivity=6" in skerry.label(file).problem(400)
    assert not check_values(skerry, file, pages, connectivity=6)
    assert not check_values(skerry, file, pages[1], frame=1)


def test_pages_and_thumbnails(skerry):
    volume = noise((2, 9, 13))
    pages, small = [(page, {}) for page in volume], volume[0, ::2, ::2]
    check_values(skerry, tiff_series(*pages), volume)
    check_values(skerry, tiff_series(*pages), volume[1], frame=1)
    check_values(skerry, tiff_series((small, {"subfiletype": 1}), *pages), volume)
    uneven = tiff_series(*pages, (small, {}))
    assert "frame=" in skerry.label(uneven).problem(422)
    check_values(skerry, uneven, small, frame=2)
    check_values(skerry, tiff_series((small, {}), pages[0], (small, {})), volume[0], frame=1)


def test_palette_with_alpha(skerry):
    indices, alpha, colours = noise((9, 13)), noise((9, 13), seed=1), noise((256, 3))
    picture = with_palette(indices, colours).convert("PA")
    picture.putalpha(Image.fromarray(alpha))
    for channel in range(3):
        check_values(skerry, pillow(picture, "TIFF"), colours[indices, channel], alpha != 0,
                     channel=channel)


@pytest.mark.parametrize("flavour", [GREY, {"imagej": True}, {"ome": True, **GREY}])
def test_time_lapse_is_a_batch(skerry, flavour):
    for stack, axes, options in [(STACK[:, 0, 0], "TYX", {}), (STACK[:, :, 0], "TZYX", {}),
                                 (STACK, "TZCYX", {"channel": 0})]:
        file = tiff(stack, metadata={"axes": axes}, **flavour)
        assert "batch=true" in skerry.label(file, **options).problem(422)
        expected = skerry.label(stack[:, :, 0] if options else stack, batch=True).json()
        found = skerry.label(file, batch=True, **options).json()
        assert (found["counts"], found["labels"]) == (expected["counts"], expected["labels"])
    assert skerry.label(file, batch=True, channel=0, frame=1).json()["shape"] == [3, 5, 7]


@pytest.mark.parametrize("flavour", [GREY, {"ome": True, **GREY}])
def test_time_comes_first_wherever_it_was_stored(skerry, flavour):
    file = tiff(STACK, metadata={"axes": "ZCTYX"}, **flavour)
    expected = skerry.label(STACK[:, 1].swapaxes(0, 1), batch=True).json()["labels"]
    assert skerry.label(file, batch=True, channel=1).json()["labels"] == expected


def test_fourth_plane_is_not_alpha(skerry):
    planes = np.zeros((4, 8, 8), np.uint16)
    planes[0, 1:3, 1:3] = planes[0, 5:7, 5:7] = 900
    for array in planes, np.moveaxis(planes, 0, 2):
        assert not check_values(skerry, tiff(array), planes[0], channel=0)
    # Without its description, the file is a picture with alpha like any other.
    assert not check_mask(skerry, tiff(planes, **PLAIN), planes[3], channel=0)


@pytest.mark.parametrize("dtype, value, text", [
    ("u1", 255, "255"), ("i2", -9999, "-9999"), ("i4", -9999, "-9999.0"), ("f4", 0.1, "0.1"),
    ("u8", 2**64 - 1, str(2**64 - 1)), ("f8", -9999.9, "-9999.9"),
    ("f4", np.finfo("f4").min, "-3.40282e+38")])
def test_no_data_is_background(skerry, dtype, value, text):
    land = np.zeros((7, 9), dtype)
    land[1:3, 1:3] = land[4:6, 6:8] = 1
    image = np.pad(land[1:-1, 1:-1], 1, constant_values=np.array(value, dtype))
    for options in {}, {"byteorder": ">", "tile": (16, 16), **PLAIN}:
        file = tiff(image, **no_data(text), **options)
        check_mask(skerry, file, land)
        check_mask(skerry, file, image == 0, invert=True)


def test_no_data_corner_cases(skerry):
    image = noise((9, 13), top=3) * 85
    for text in "-1", "511", "0.5", "nan", "none":
        check_values(skerry, tiff(image, **no_data(text)), image)
    zeros = np.array([[0.0, -0.0, 1]])
    check_values(skerry, tiff(zeros, **no_data("0")), zeros, zeros != 0)
    colours = noise((9, 13, 3), top=1) * 255
    file = tiff(colours, **no_data("255"), **PLAIN)
    check_values(skerry, file, joined(colours), ~colours.all(axis=2))
    check_values(skerry, file, colours[..., 1], colours[..., 1] == 0, channel=1)
    tile = np.ones((16, 16), np.int16)
    sparse = tiff(iter([tile, None]), shape=(16, 32), dtype="i2", tile=(16, 16), **no_data("-7"))
    check_mask(skerry, sparse, np.c_[tile, 0 * tile], background="none")


def test_imagej_measures_what_is_stored(skerry):
    described = {"description": "ImageJ=1.53t\n", **PLAIN}
    for dtype in np.uint8, np.uint16:
        image = noise((9, 13), dtype)
        file = tiff(image, photometric="miniswhite", **described)
        assert "inverting" in check_values(skerry, file, image)
    image, greys = noise((9, 13)), np.minimum(np.arange(256) * 1028, 65535).astype(np.uint16)
    check_values(skerry, tiff(image, colormap=np.stack([greys] * 3), **described), image)


def test_colour_spaces_that_are_not_read(skerry):
    planar = {"planarconfig": "separate"}
    for samples, options in (noise((9, 13, 4), "u2"), {}), (noise((4, 9, 13), "u2"), planar):
        detail = skerry.label(tiff(samples, photometric="separated", **options)).problem(415)
        assert "CMYK" in detail and "16 bits" in detail and "curl" not in detail


@pytest.mark.parametrize("before, readable", [
    ('<?xml version="1.0" encoding="UTF-8"?><OME Creator="\xb5Scope">', True),
    ('<OME><!-- <Pixels SizeZ="4"> --><Image Name=\'a > b SizeC="1"\'>', True),
    ('<!DOCTYPE OME [<!ENTITY a "b">]><OME>', False), ("<OME><a></b>", False)])
def test_ome_is_read_as_xml(skerry, before, readable):
    pages = STACK[0, 0]
    text = before + "<Pixels SizeC = '&#52;' SizeZ='1'/>"
    file = with_tag(tiff(pages, description="x", **GREY, **PLAIN), "ImageDescription",
                    text.encode("latin-1") + b"\0")
    if readable:
        assert not check_values(skerry, file, pages[2], channel=2)
    else:
        assert "XML" in skerry.label(file).problem(400)
        assert not check_values(skerry, file, pages, connectivity=6)
