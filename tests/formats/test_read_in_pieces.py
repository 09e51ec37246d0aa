"""Files that are large enough to be decoded, or written, in pieces on several cores."""

import gzip
import io
import struct
import zlib

import numpy as np
import pytest
import tifffile

from binary_files import no_data, png, png_chunk, tiff, tiff_series, written, zstd
from daemon import Daemon, npy
from pixel_checks import noise

PLAIN = {"metadata": None}


def pixels_of(daemon, file, **options):
    return daemon.label(file, fields="cleaned", output="npy", **options).array()


@pytest.mark.parametrize("filters, shape, bits", [
    ([1, 4, 3, 2], (700, 3001), 8), ([4, 3, 2], (800, 2111), 16)], ids=["bands", "wavefront"])
def test_png_filters(skerry, filters, shape, bits):
    image = noise((shape[0], shape[1] // 20 + 1), f"u{bits // 8}").repeat(20, axis=1)[:, :shape[1]]
    image[::3, ::7] += 1
    np.testing.assert_array_equal(pixels_of(skerry, png(image, bits, 0, filters=filters)), image)


def test_png_in_slabs_and_small_chunks():
    """With little memory to spare, the rows are inflated a few at a time."""
    image = noise((600, 50), np.uint16).repeat(20, axis=1)
    file = png(image, 16, 0, filters=[4, 2, 3])
    start = file.index(b"IDAT") + 4
    data = file[start:start + struct.unpack(">I", file[start - 8:start - 4])[0]]
    chunks = [data[:1], b"", *(data[at:at + 999] for at in range(1, len(data), 999))]
    file = file[:start - 8] + b"".join(png_chunk(b"IDAT", each) for each in chunks) + file[-12:]
    with Daemon("--max-memory", "9M") as daemon:
        np.testing.assert_array_equal(pixels_of(daemon, file), image)


def test_png_with_damaged_data(skerry):
    head = png(noise((4, 5)), 8, 0)[:33]
    rows = zlib.compress(bytes(24))
    for data, cause in [(rows[:-1] + b"x", "checksum"), (rows[:-2], "early"),
                        (zlib.compress(bytes(23)), "early"), (zlib.compress(b"\5" * 24), "filter")]:
        file = head + png_chunk(b"IDAT", data) + png_chunk(b"IEND", b"")
        assert cause in skerry.label(file).problem(400)


@pytest.mark.parametrize("storage", [
    {}, {"byteorder": ">"}, {"compression": "zlib", "rowsperstrip": 7},
    {"compression": "zlib", "tile": (48, 80), "predictor": True}])
def test_tiff_pieces(skerry, storage):
    volume = noise((2, 500, 61), np.uint16, top=9).repeat(10, axis=2)
    file = tiff(volume, **no_data("9"), **storage, **PLAIN)
    np.testing.assert_array_equal(pixels_of(skerry, file), volume)
    sizes = skerry.label(file, mode="given", fields="stats").json()["stats"]["size"]
    assert sizes == np.bincount(volume.ravel())[1:9].tolist()


def test_tiff_pages_that_lie_apart(skerry):
    volume = noise((3, 500, 61), np.uint16).repeat(10, axis=2)
    file = tiff_series((volume[0], PLAIN), (volume[1], {"compression": "zlib", **PLAIN}),
                       (volume[2], {"rowsperstrip": 9, **PLAIN}), byteorder=">")
    np.testing.assert_array_equal(pixels_of(skerry, file), volume)


def test_first_damaged_page_is_named(skerry):
    file = bytearray(tiff(noise((5, 500, 61)).repeat(10, axis=2), compression="zlib", **PLAIN))
    with tifffile.TiffFile(io.BytesIO(file)) as opened:
        for page in opened.pages[2:]:
            file[page.dataoffsets[0]] = 0
    assert "Page 2 " in skerry.label(bytes(file)).problem(400)


@pytest.mark.parametrize("coding", ["gzip", "zstd"])
def test_large_reply_is_one_stream(skerry, coding):
    image = noise((70, 60), np.uint32).repeat(32, axis=0).repeat(32, axis=1)
    reply = skerry.label(image, fields="cleaned", output="npy",
                         headers={"Accept-Encoding": f"{coding}, identity;q=0.5"}).ok()
    assert reply.headers["Content-Encoding"] == coding
    body = zlib.decompress(reply.body, 31) if coding == "gzip" else zstd(reply.body, "-d")
    np.testing.assert_array_equal(np.load(io.BytesIO(body)), image)


def test_gzip_members_and_npz_checksums(skerry):
    image = noise((300, 700))
    file = npy(image)
    members = b"".join(gzip.compress(file[at:at + 70001]) for at in range(0, len(file), 70001))
    np.testing.assert_array_equal(pixels_of(skerry, members), image)
    damaged = bytearray(written(np.savez, image))
    damaged[99999] ^= 1
    assert "CRC" in skerry.label(bytes(damaged)).problem(400)
