"""Bombs, lying headers and cut files get a clear refusal, and no codec writes to the log."""

import gzip
import struct
import urllib.parse
import zlib

import numpy as np
import pytest
import scipy.sparse

from binary_files import (MULTIPART, npy_header, pillow, pillow_pages, png, png_chunk, seed_files,
                          tiff, with_tag, written, zstd)
from daemon import Daemon, npy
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
