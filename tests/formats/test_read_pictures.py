"""PNG, PNM and JPEG, and the rules on pixel values that all pictures share."""

import csv
import io
import struct
import urllib.parse

import numpy as np
import pytest
from PIL import Image

from binary_files import pillow, pillow_pages, png, png_chunk, pnm, with_palette
from pixel_checks import check_mask, check_values, joined, noise

SHAPE = (11, 531)  # wider than the piece of a row that is converted at once


def read_back(file, mode):
    return np.asarray(Image.open(io.BytesIO(file)).convert(mode))


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize("bits", [1, 2, 4, 8, 16])
def test_grey_png(skerry, bits, interlaced):
    samples = noise(SHAPE, np.uint16, 2**bits - 1)
    file = png(samples, bits, 0, interlaced=interlaced)
    shown = samples if bits == 16 else read_back(file, "L")
    assert not check_values(skerry, file, shown)
    keyed = png(samples, bits, 0, png_chunk(b"tRNS", b"\0\0"), interlaced)
    check_values(skerry, keyed, shown, opaque=samples != 0)


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize("bits", [8, 16])
def test_png_with_colour_and_alpha(skerry, bits, interlaced):
    samples = noise(SHAPE + (4,), np.uint16, 2**bits - 1)
    colours, opaque = joined(samples, bits), samples[..., 3] != 0
    check_values(skerry, png(samples[..., :3], bits, 2, b"", interlaced), colours)
    check_values(skerry, png(samples, bits, 6, b"", interlaced), colours, opaque)
    check_values(skerry, png(samples[..., 2:], bits, 4, b"", interlaced), samples[..., 2], opaque)
    samples[0, 0, :3] = 1, 2, 3
    keyed = png(samples[..., :3], bits, 2, png_chunk(b"tRNS", struct.pack(">3H", 1, 2, 3)))
    colours = joined(samples, bits)
    check_values(skerry, keyed, colours, colours != colours[0, 0])


@pytest.mark.parametrize("format", ["PNG", "TIFF"])
@pytest.mark.parametrize("count", [2, 4, 16, 200])
def test_palettes(skerry, format, count):
    indices = noise(SHAPE, np.uint8, count - 1)
    colours = noise((count, 3), seed=1) | np.array([1, 2, 4], np.uint8)
    greys = np.arange(255, 255 - count, -1)
    check_values(skerry, pillow(with_palette(indices, np.repeat(greys, 3)), format), greys[indices])
    file = pillow(with_palette(indices, colours), format)
    check_values(skerry, file, indices)
    check_values(skerry, file, colours[indices, 1], channel=1)
    assert not check_mask(skerry, file, colours[indices] @ [299, 587, 114] > 60000, threshold=60)


@pytest.mark.parametrize("format", ["PNG", "TIFF"])
def test_inverting_lookup_table(skerry, format):
    mask = noise((9, 13), bool)
    file = pillow(with_palette(mask * 255, np.repeat(np.arange(256)[::-1], 3)), format)
    assert "inverting" in check_values(skerry, file, mask * 255)
    assert not check_mask(skerry, file, ~mask, invert=True)
    check_values(skerry, file, ~mask * 255, channel=0)
    file = pillow(with_palette(mask, [255] * 3 + [0] * 3), format)
    assert "invert=true" in check_values(skerry, file, ~mask * 255)


def test_masks_that_imagej_saved(skerry, corpus):
    for name in "particles.tif", "particles.png":
        reply = skerry.label((corpus / "imagej" / name).read_bytes(), fields="stats").json()
        assert reply["stats"]["size"] == [25] * 3


@pytest.mark.parametrize("bits, colour_type, count", [(1, 0, 1), (8, 0, 1), (16, 0, 1), (8, 2, 3)])
def test_png_filters(skerry, bits, colour_type, count):
    """Flat stretches of each length between noise, since those are restored in another way."""
    random = np.random.default_rng(bits)
    samples = noise((12, 30, count), np.uint16, 2**bits - 1).repeat(3, axis=0)
    samples = samples.repeat(random.integers(1, 40, 30), axis=1)
    samples[random.integers(0, 36, 40), random.integers(0, samples.shape[1], 40)] = 1
    expected = joined(samples) if count == 3 else samples[..., 0] * (255 if bits == 1 else 1)
    for filters in [1], [2], [3], [4], random.integers(0, 5, 36):
        file = png(samples, bits, colour_type, filters=filters)
        np.testing.assert_array_equal(read_back(file, "RGB" if count == 3 else "I").ravel(),
                                      (samples if count == 3 else expected).ravel())
        check_values(skerry, file, expected)


@pytest.mark.parametrize("count", [2, 9])
def test_transparent_palette_entry(skerry, count):
    indices = noise(SHAPE, np.uint8, count - 1)
    picture = with_palette(indices, np.arange(3 * count))
    check_values(skerry, pillow(picture, "PNG", transparency=1), indices, indices != 1)


@pytest.mark.parametrize("format", ["PNG", "TIFF"])
def test_colour_rules(skerry, format):
    samples = noise((23, 31, 4))
    file, opaque = pillow(samples, format), samples[..., 3] != 0
    lit = samples[..., :3].any(axis=2)
    check_mask(skerry, file, lit & opaque)
    check_mask(skerry, file, ~lit & opaque, invert=True)
    luma = samples[..., :3] @ np.array([299, 587, 114])
    check_mask(skerry, file, (luma > 60000) & opaque, threshold=60)
    check_values(skerry, file, samples[..., 2], opaque, channel=2)
    check_values(skerry, file, samples[..., 3], channel=3)
    assert "0 to 3" in skerry.label(file, channel=4).problem(422)
    assert "channel" in skerry.label(pillow(samples[..., 0], format), channel=0).problem(422)


def test_animated_png(skerry):
    frames = [noise((5, 7), seed=seed) for seed in range(2)]
    file = pillow_pages(frames, "PNG")
    assert "frame=0" in skerry.label(file).problem(400)
    assert not check_values(skerry, file, frames[0], frame=0)
    assert "first" in skerry.label(file, frame=1).problem(422)


@pytest.mark.parametrize("format", ["PNG", "TIFF", "JPEG"])
def test_mangled_by_curl(skerry, format):
    mangled = pillow(noise(SHAPE), format).replace(b"\r", b"").replace(b"\n", b"")
    for body in mangled, mangled.split(b"\0")[0]:
        assert "--data-binary" in skerry.label(body).problem(400)


@pytest.mark.parametrize("format", ["PNG", "TIFF", "JPEG"])
def test_cut_file_is_not_blamed_on_curl(skerry, format):
    assert "curl" not in skerry.label(pillow(noise(SHAPE), format)[:-999]).problem(400)


def test_jpeg_of_twelve_bits(skerry):
    file = bytearray(pillow(noise((8, 8)), "JPEG"))
    file[file.index(b"\xff\xc0") + 4] = 12
    assert "precision 12" in skerry.label(bytes(file)).problem(415)


@pytest.mark.parametrize("kind", [1, 4])
def test_pbm(skerry, kind):
    black = noise(SHAPE, bool)
    file = pnm(kind, black)
    assert "invert" in check_values(skerry, file, read_back(file, "L"))
    assert not check_mask(skerry, file, black, invert=True)
    assert not check_mask(skerry, file, ~black, invert=False)


@pytest.mark.parametrize("kind", [2, 3, 5, 6])
@pytest.mark.parametrize("maximum", [1, 15, 100, 255, 4095, 65535])
def test_pgm_and_ppm(skerry, kind, maximum):
    colour = kind % 3 == 0
    samples = noise((5, 9) + (3,) * colour, np.uint16, maximum)
    shown = samples if maximum > 255 else np.floor(samples * 255.0 / maximum + 0.5)
    expected = joined(shown, 8 << (maximum > 255)) if colour else samples
    assert not check_values(skerry, pnm(kind, samples, maximum), expected)
    if not colour:
        assert not check_mask(skerry, pnm(kind, samples, maximum), shown > 127, threshold=127)


@pytest.mark.parametrize("mode", ["1", "L", "RGB"])
def test_pnm_from_pillow(skerry, mode):
    picture = Image.fromarray(noise((9, 13, 3))).convert(mode)
    check_values(skerry, pillow(picture, "PPM"), joined(np.asarray(picture)) if mode == "RGB"
                 else np.asarray(picture.convert("L")))


@pytest.mark.parametrize("kind", [1, 4, 5])
def test_several_pnm_pictures_are_a_volume(skerry, kind):
    volume = noise((3, 5, 9), bool)
    file = b"".join(pnm(kind, plane) for plane in volume)
    check_mask(skerry, file, volume, invert=kind != 5)
    assert "differs" in skerry.label(file + pnm(kind, volume[0].T)).problem(422)


def test_pnm_corner_cases(skerry):
    check_values(skerry, b"P1 3 2 010#c\n100", np.array([[255, 0, 255], [0, 255, 255]]))
    check_values(skerry, b"P5 3 1 255\n\n #", np.array([[10, 32, 35]]))
    for body in b"P2 2 1 9 3 10", b"P5 2 1 9\n\3\12":
        assert "byte" in skerry.label(body).problem(400)
    assert skerry.label(b"P1 P2\nP2 P3\nP4 P5\n", header=False).json()["count"] == 2


@pytest.mark.parametrize("mode, options", [("L", {}), ("RGB", {}), ("CMYK", {}),
                                           ("RGB", {"progressive": True})])
def test_jpeg(skerry, mode, options):
    blocks = np.kron(noise((4, 5), bool), np.full((16, 16), 255)).astype(np.uint8)
    file = pillow(Image.fromarray(blocks).convert(mode), "JPEG", **options)
    assert not check_mask(skerry, file, blocks, threshold=127)
    shown = read_back(file, "RGB")[..., 0]
    assert not check_values(skerry, file, shown, channel=None if mode == "L" else 0)


def test_real_images(skerry, corpus):
    with open(corpus / "images" / "EXPECTED.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        file = (corpus / "images" / row["file"]).read_bytes()
        options = dict(urllib.parse.parse_qsl(row["options"]), fields="none")
        reply = skerry.label(file, **options).json()
        assert reply["count"] == int(row["count"]), row
        is_volume = len(reply["shape"]) - ("batch" in options) == 3
        reply = skerry.label(file, connectivity=26 if is_volume else 8, **options).json()
        assert reply["count"] == int(row["count_at_full_connectivity"]), row
