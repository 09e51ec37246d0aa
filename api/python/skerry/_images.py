"""An array as an image, in the smallest form that loses nothing that the options need."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _runs
from ._bodies import memory_body, npy_body
from ._cells import is_masked
from ._options import as_list, image_rank, is_on
from ._transport import Body

SMALLEST_PBM_SLICE = 256
PICTURE_SUFFIXES = (".png", ".tif", ".tiff", ".jpg", ".jpeg", ".pbm", ".pgm", ".ppm", ".nii",
                    ".nii.gz")


@dataclass
class Image:
    body: Body
    shape: tuple[int, ...]
    runs: _runs.Runs | None = None
    warnings: list[str] = field(default_factory=list)


def is_picture_file(file: Any, options: dict[str, Any]) -> bool:
    """Whether it is sure to be an image, so that its labels can be asked for as runs."""
    if "input" in options:
        return bool(options["input"] == "image")
    return isinstance(file, (str, os.PathLike)) and str(file).lower().endswith(PICTURE_SUFFIXES)


def as_pixels(data: Any) -> NDArray[Any]:
    if is_masked(data):
        raise TypeError("a masked array's mask would be lost; pass array.filled(0)")
    pixels = np.asarray(data)
    if pixels.dtype.kind not in "biuf":
        raise TypeError(f"an image holds booleans, integers or floats, not {pixels.dtype}; "
                        "pass pairs of ids as edges=")
    return pixels


def _pbm_body(mask: NDArray[Any]) -> Body:
    """One bit a pixel. A volume is its slices as PBM files, one after another."""
    bits = np.packbits(mask != 0 if mask.itemsize > 1 else mask, axis=-1)
    header = np.frombuffer(b"P4\n%d %d\n" % (mask.shape[-1], mask.shape[-2]), np.uint8)
    slices = bits.reshape(len(mask) if mask.ndim == 3 else 1, -1)
    files = np.empty((len(slices), len(header) + slices.shape[1]), np.uint8)
    files[:, :len(header)] = header
    np.invert(slices, out=files[:, len(header):])  # PBM's 1 is black
    return memory_body(files)


def _suits_pbm(mask: NDArray[Any]) -> bool:
    # A volume of one slice would arrive as an image, and tiny slices would be mostly header.
    stacks = mask.ndim == 3 and len(mask) > 1 and mask[0].size >= SMALLEST_PBM_SLICE
    return mask.dtype.kind != "f" and mask.size > 0 and (mask.ndim == 2 or stacks)


def _only_zero_matters(pixels: NDArray[Any], options: dict[str, Any]) -> bool:
    measures_itself = "intensity" in as_list(options.get("measure")) and "intensity" not in options
    keeps_nan_apart = pixels.dtype.kind == "f" and is_on(options.get("invert"))
    return (options.get("mode", "binary") == "binary" and options.get("background", 0) == 0
            and "threshold" not in options and "cleaned" not in as_list(options.get("fields"))
            and not measures_itself and not keeps_nan_apart)


def _plane(pixels: NDArray[Any], options: dict[str, Any], name: str) -> NDArray[Any]:
    channel = int(options.pop(name))
    if pixels.ndim < 3 or not 0 <= channel < pixels.shape[-1]:
        raise ValueError(f"{name}={channel} picks a plane along the last axis of a colour array, "
                         f"and one of shape {pixels.shape} has no such plane")
    return pixels[..., channel]


def _colour_warnings(pixels: NDArray[Any], options: dict[str, Any]) -> list[str]:
    rank = image_rank(pixels.ndim, options)
    if rank != 3 or pixels.shape[-1] not in (3, 4) or options.keys() & {"connectivity", "input"} \
            or not (pixels.dtype == np.uint8 or "threshold" in options):
        return []
    return [f"The array of shape {pixels.shape} was read as a volume. If it is a colour picture, "
            "pick a plane with `channel`; if not, give `connectivity` to say so."]


def pack(data: Any, options: dict[str, Any], compact: bool) -> Image:
    """Changes `options` to suit the body. `compact` says that the daemon reads runs."""
    whole = pixels = as_pixels(data)
    warnings = []
    if "channel" in options:
        pixels = _plane(whole, options, "channel")
        if "intensity_channel" in options and "intensity" not in options:
            options["intensity"] = _plane(whole, options, "intensity_channel")
    else:
        warnings = _colour_warnings(pixels, options)

    runs, is_mask = None, _only_zero_matters(pixels, options)
    if compact and _runs.can_pack(pixels) and "format" not in options:
        batch = is_on(options.get("batch"))
        if is_mask:
            runs = _runs.pack_mask(pixels, batch)
        else:
            pixels = _runs.flattened(pixels)
            runs = _runs.pack_values(pixels, batch)
    if runs is not None:
        body = memory_body(*runs.parts())
    elif is_mask and _suits_pbm(pixels) and "format" not in options:
        options.setdefault("invert", False)  # saying so forestalls PBM's warning
        body = _pbm_body(pixels)
    else:
        options.setdefault("input", "image")
        body = npy_body(pixels)
    return Image(body, pixels.shape, runs, warnings)


def intensity_body(data: Any, options: dict[str, Any]) -> Body:
    pixels = as_pixels(data)
    if "intensity_channel" in options:
        pixels = _plane(pixels, options, "intensity_channel")
    return npy_body(_runs.flattened(pixels))
