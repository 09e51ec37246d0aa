"""Bombs, lying headers and cut files get a clear refusal, and no codec writes to the log."""

import gzip
import struct
import urllib.parse
import zlib

import numpy as np
import pytest
import scipy.sparse

from binary_files import (MULTIPART, nifti, npy_header, pillow, pillow_pages, png, png_chunk, pnm,
                          seed_files, tiff, with_tag, written, zstd)
from daemon import Daemon, npy
from option_oracles import LARGE
from pixel_checks import check_mask, noise

GREY = noise((16, 16))
LIMIT = 2**20


@pytest.fixture(scope="module")
def strict():
    limits = ["--max-body", LIMIT, "--max-pixels", LIMIT, "--max-edges", 1000]
    with Daemon(*limits, "--max-memory", "16M", "--log-format", "json") as daemon:
        yield daemon
    assert [line for line in daemon.log().splitlines() if not line.startswith("{")] == []


def huge_jpeg():
    file = bytearray(pillow(GREY, "JPEG"))
    struct.pack_into(">HH", file, file.index(b"\xff\xc0") + 5, 60000, 60000)
    return bytes(file)


@pytest.mark.parametrize("make", [
    lambda: npy_header((2049, 1024, 1024)), lambda: npy_header((2**40, 2**40)),
    lambda: npy_header((0, 2**40)),
    lambda: written(np.savez_compressed, np.zeros((1025, 1024), "?")),
    lambda: png(GREY, 8, 0, claim=(2**31 - 1, 2**31 - 1)), lambda: b"P5 65536 65536 255\n",
    lambda: b"P4 99999999999999999999 1\n", huge_jpeg,
    lambda: nifti(GREY, version=2, dim=[3, 2**62, 2**62, 4, 1, 1, 1, 1]),
    lambda: with_tag(tiff(GREY, compression="zlib"), "ImageWidth", 2**31),
    lambda: tiff(np.zeros((5, 512, 512), "u1"), compression="zlib")])
def test_too_many_pixels(strict, make):
    assert "--max-pixels" in strict.label(make()).problem(413)


def test_tiles_far_larger_than_the_image(strict):
    file = tiff(GREY, tile=(16, 16), compression="zlib")
    file = with_tag(with_tag(file, "TileWidth", 2**15), "TileLength", 2**15)
    assert "--max-pixels" in strict.label(file).problem(413)


def test_too_many_edges(strict):
    matrix = scipy.sparse.csr_matrix(np.ones((40, 40)))
    for body in (npy_header((1001, 2), "<i4"), written(scipy.sparse.save_npz, matrix),
                 written(scipy.sparse.save_npz, matrix.tobsr((8, 8)))):
        assert "--max-edges" in strict.label(body, input="graph").problem(413)


@pytest.mark.parametrize("pack", [gzip.compress, zstd,
                                  lambda data: zstd(data, f"--stream-size={len(data)}")])
def test_unpacking_stops_at_the_limit(strict, pack):
    raw = {"dtype": "uint8", "shape": (1024, 1024), "fields": "none"}
    full = pack(bytes(LIMIT))
    assert strict.label(full, **raw).json()["count"] == 0
    for bomb in pack(bytes(LIMIT + 1)), full * 200, pack(full * 200):
        assert "--max-body" in strict.label(bomb, **raw).problem(413)


def test_other_bombs(strict):
    npz = written(np.savez_compressed, np.zeros((512, 512)))
    assert "--max-body" in strict.label(npz).problem(413)
    nested = npy(GREY)
    for _ in range(9):
        nested = gzip.compress(nested)
    assert "times" in strict.label(nested).problem(400)
    text = png_chunk(b"zTXt", b"Note\0\0" + zlib.compress(bytes(4 * LIMIT)))
    check_mask(strict, png(GREY, 8, 0, text * 8), GREY)


@pytest.mark.parametrize("shape", [(1, 1), (4, 9), (5, 9)])
@pytest.mark.parametrize("interlaced", [False, True])
def test_png_with_surplus_pixels(strict, shape, interlaced):
    image = GREY[:shape[0], :shape[1]]
    check_mask(strict, png(image, 8, 0, interlaced=interlaced, surplus=bytes(999)), image)
    file = png(image, 8, 0, interlaced=interlaced, surplus=noise(99999).tobytes())
    assert "more pixels than its header" in strict.label(file).problem(400)


def test_tiff_strips_that_share_padding(strict):
    image = np.ones((2000, 1), np.uint8)
    file = tiff(image, rowsperstrip=1, compression="zlib")

    def sharing(data):
        shared = with_tag(file + data, "StripOffsets", [len(file)] * 2000)
        return with_tag(shared, "StripByteCounts", [len(data)] * 2000)

    plain = zlib.compress(b"\1")
    check_mask(strict, sharing(plain), image)
    padded = plain[:2] + b"\0\0\0\xff\xff" * 9999 + plain[2:]
    assert "share" in strict.label(sharing(padded)).problem(400)


def test_jbig_data_larger_than_its_page(strict):
    header = struct.pack(">4B3I4B", 0, 0, 1, 0, 99999, 99999, 128, 0, 0, 0, 0)
    file = tiff(np.frombuffer(header, np.uint8)[None], metadata=None)
    file = with_tag(with_tag(file, "BitsPerSample", 1), "Compression", 34661)
    assert "JBIG data is of another size" in strict.label(file).problem(400)


def test_zip_with_many_directories(strict):
    file = written(np.savez, *[GREY] * 20)
    assert "directories" in strict.label(file + file[-22:] * 2000).problem(400)
    signatures = np.frombuffer(b"PK\1\2" * 30000, "<u4").reshape(100, -1)
    check_mask(strict, written(np.savez, signatures), signatures)


def test_unpacking_needs_no_spare_memory():
    """The refusal is one that only a body that was read can get."""
    image = np.zeros((1850, 1024))  # nine tenths of the memory
    file, half = npy(image), image.nbytes // 2
    with Daemon("--max-memory", "16M") as daemon:
        for body in (gzip.compress(file, 1), zstd(file, "--zstd=wlog=17"),
                     gzip.compress(file[:half], 1) + gzip.compress(file[half:], 1)):
            assert "this image is 2-D" in daemon.label(body, connectivity=26).problem(422)


def test_decoding_stops_at_the_deadline():
    """Each file is cut near its end, so a reader that got there would answer 400."""
    image = np.zeros((1500, 1500), np.uint8)
    files = [gzip.compress(npy(image)), zstd(npy(image)), png(image, 8, 0), pillow(image, "JPEG"),
             tiff(image, compression="zlib"), pnm(5, image, 255), written(np.savez, image)]
    with Daemon("--timeout", "0.000001") as daemon:
        for file in files:
            assert "--timeout" in daemon.label(file[:-20]).problem(504), file[:8]


def test_cut_files(strict):
    for name, query, file in seed_files():
        options = dict(urllib.parse.parse_qsl(query), fields="none")
        options["headers"] = MULTIPART if name == "multipart" else None
        strict.label(file, **options).ok()
        # A file of two pictures or members is valid up to its middle.
        assert strict.label(file[:len(file) * 2 // 5], **options).problem(400), (name, file[:40])


def test_tiff_with_pixels_or_pages_missing(strict):
    mask = noise((2, 64, 64), bool)
    for compression in "group4", "tiff_lzw", "packbits", "tiff_adobe_deflate":
        file = pillow(mask[0], "TIFF", compression=compression)
        assert "Page 0" in strict.label(with_tag(file, "StripByteCounts", 99)).problem(400)
    pages = pillow_pages(mask)
    assert "Page 1" in strict.label(pages[:len(pages) // 2 + 16]).problem(400)
    assert "Page 0" in strict.label(tiff(GREY)[:-1]).problem(400)
    stack = np.stack([GREY] * 5)
    for options in {"truncate": True}, {"truncate": True, "imagej": True}, {"ome": True}:
        assert "TIFF" in strict.label(tiff(stack, **options)[:-99]).problem(400)


def test_damaged_checksums(strict):
    for file, place in (pillow(GREY, "PNG"), -14), (gzip.compress(npy(GREY)), -6):
        damaged = bytearray(file)
        damaged[place] ^= 1
        assert "byte" in strict.label(bytes(damaged)).problem(400)


@pytest.mark.skipif(not LARGE, reason="SKERRY_TEST_SCALE is not large")
def test_bodies_that_are_decoded_in_steps(skerry):
    image = np.zeros((8500, 4096))  # over 256 MiB
    image[::7, ::5] = 1
    file = npy(image)
    strip = tiff(image, compression="zlib", rowsperstrip=len(image))
    for body in strip, gzip.compress(file, 1), zstd(file, f"--stream-size={len(file)}"):
        assert skerry.label(body, fields="none").json()["count"] == image.sum()
