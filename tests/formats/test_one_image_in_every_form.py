"""One answer for one input: a random image, in every form that can hold it."""

import gzip
import json

import numpy as np
import pytest
import skimage.measure

from binary_files import (MULTIPART, multipart, nifti, pillow, png, pnm, tiff, with_palette,
                          written, zstd)
from daemon import npy

DTYPES = "? u1 u2 i2 u4 i8 f2 f4 f8".split()


def picture_forms(image):
    """Of a 2-D image. A mask's white is 255 in these."""
    bits = 1 if image.dtype == bool else 8 * image.itemsize
    yield "png", png(image, bits, 0, filters=range(5)), {}
    yield "interlaced png", png(image, bits, 0, interlaced=True, filters=[4, 1]), {}
    yield "Pillow's tiff", pillow(image, "TIFF", compression="tiff_lzw"), {}
    if bits > 1:
        yield "a png's green", png(np.dstack([~image, image, ~image]), bits, 2), {"channel": 1}
    if bits <= 8:
        inverted = np.repeat(np.arange(256)[::-1], 3)
        yield "ImageJ's png", pillow(with_palette(image, inverted), "PNG"), {}
        colours = np.r_[0, 0, 0, np.arange(765) % 251]
        yield "palette tiff", pillow(with_palette(image, colours), "TIFF"), {}


def forms(image):
    code, swapped = image.dtype.str[1:], image.astype(image.dtype.newbyteorder(">"))
    grey = {"photometric": "minisblack"}
    yield "npy", npy(image), {"input": "image"}
    yield "Fortran npy", npy(np.asfortranarray(swapped)), {"input": "image"}
    yield "npz", written(np.savez_compressed, image), {"input": "image"}
    yield "raw", image.tobytes(), {"dtype": image.dtype.name, "shape": image.shape}
    yield "json", json.dumps({"image": image.tolist()}).encode(), {}
    yield "tifffile", tiff(image, **grey), {}
    packing = {} if code == "b1" else {"compression": "zlib"}
    yield "tiled tiff", tiff(swapped, tile=(16, 16), metadata=None, **packing, **grey), {}
    axes = {"axes": "ZYX"[-image.ndim:]}
    if code in ("u1", "u2", "i2", "f4"):
        yield "ImageJ", tiff(image, imagej=True, metadata=axes), {}
        yield "OME", tiff(image, ome=True, metadata=axes, **grey), {}
    if code not in ("b1", "f2"):
        yield "NIfTI-1", nifti(image), {}
        yield "NIfTI-2", nifti(image, 2, ">"), {}
    if code in ("u1", "u2"):
        for kind in 2, 5:
            planes = image.reshape(-1, *image.shape[-2:])
            yield "pgm", b"".join(pnm(kind, p, 256**image.itemsize - 1) for p in planes), {}
    if image.ndim == 2:
        rows = "".join(",".join(map(repr, row)) + "\n" for row in (image * 1).tolist())
        yield "csv", rows.encode(), {"input": "image", "header": False}
        if code in ("b1", "u1", "u2"):
            yield from picture_forms(image)


@pytest.mark.parametrize("rank", [2, 3])
@pytest.mark.parametrize("dtype", DTYPES)
def test_every_form_gives_one_answer(skerry, dtype, rank):
    random = np.random.default_rng([DTYPES.index(dtype), rank])
    classes = random.integers(0, 2 if dtype == "?" else 4, random.integers(2, 21, rank))
    step = {"u1": 85, "u2": 21845, "i2": -9999, "u4": 2**30, "i8": -2**40}.get(dtype, 0.375)
    image = (classes * step).astype(dtype)
    by_value, full = random.random(2) < 0.5
    expected = skimage.measure.label(classes if by_value else classes > 0,
                                     connectivity=rank if full else 1)
    question = {"mode": "value" if by_value else "binary", "output": "npy",
                "connectivity": (3**rank - 1) if full else 2 * rank}
    for name, file, options in forms(image):
        wrap = random.choice([bytes, gzip.compress, zstd, multipart])
        reply = skerry.label(wrap(file), headers=MULTIPART if wrap is multipart else None,
                             **options, **question)
        np.testing.assert_array_equal(reply.array(), expected, f"{name}, {wrap.__name__}")
