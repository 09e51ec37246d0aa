"""TIFF: its many ways to store pixels, and the descriptions that arrange its pages."""

import io

import numpy as np
import pytest
from PIL import Image

from binary_files import (pack_rows, pillow, pillow_pages, tiff, tiff_series, with_palette,
                          with_tag)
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
    assert "minisblack" in check_values(skerry, tiff(samples, photometric="rgb"), joined(samples))
    assert not check_values(skerry, tiff(samples, **GREY), samples)
    floats = samples.astype("f4")
    check_values(skerry, tiff(floats, photometric="rgb"), floats)
    planes = np.moveaxis(samples, 2, 0)
    planar = {"photometric": "rgb", "planarconfig": "separate"}
    assert "channel=" in check_values(skerry, tiff(planes, **planar), planes)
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
    assert "set aside" in check_values(skerry, file, image)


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
