"""Arrays and Pillow's pictures as images."""

from __future__ import annotations

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import ambiguous
from ._inputs import File, Input, file_input, is_file, is_masked, type_name
from ._options import image_rank
from ._tensors import is_tensor, to_numpy

# The options of a labelling that suit a graph as well as an image.
OPTIONS_OF_BOTH = {"fields", "min_size", "max_size", "largest", "algorithm", "profile"}
ID_TYPES = ("int32", "uint32", "int64", "uint64")
# Pillow's modes whose arrays say all that the picture does, and those that a PNG can hold.
GREY_MODES = ("L", "I", "F", "I;16", "I;16L", "I;16B", "I;16N")
PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")


def is_picture(data: Any) -> bool:
    return hasattr(type(data), "getbands")


def may_be_colour(pixels: NDArray[Any]) -> bool:
    """Whether the core will ask what its last axis is."""
    return pixels.ndim >= 3 and pixels.shape[-1] in (3, 4) and pixels.dtype == np.uint8


def _from_picture(picture: Any) -> Input:
    """Colours, a palette and transparency are left to the reader of picture files."""
    if picture.mode in GREY_MODES and "transparency" not in picture.info:
        return np.asarray(picture)
    if picture.mode not in PNG_MODES:
        picture = picture.convert("RGBA" if picture.mode in ("PA", "La", "RGBa") else "RGB")
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=0)
    return File(file.getvalue())


def _pixels(data: Any) -> Any:
    if is_tensor(data):
        return data
    pixels = data if is_masked(data) else np.asarray(data)
    if pixels.dtype.kind not in "biuf":
        raise TypeError(f"an image holds booleans, integers or floats, not {pixels.dtype}; "
                        "pass pairs of ids as edges=")
    return pixels if pixels.itemsize <= 8 else pixels.astype(np.float64)


def _plane(pixels: NDArray[Any], options: dict[str, Any], name: str) -> NDArray[Any]:
    channel = int(options.pop(name))
    if pixels.ndim < 3 or not 0 <= channel < pixels.shape[-1]:
        raise ValueError(f"{name}={channel} picks a plane along the last axis of a colour array, "
                         f"and one of shape {pixels.shape} has no such plane")
    return pixels[..., channel]


def _refuse_pairs(data: Any) -> None:
    if data.ndim != 2 or 2 not in data.shape or type_name(data.dtype) not in ID_TYPES:
        return
    pixels = to_numpy(data) if is_tensor(data) else np.asarray(data)
    if pixels.max(initial=0) > 1 or pixels.min(initial=0) < 0:
        raise ambiguous(f"These integers of shape {pixels.shape} could be pairs of ids or an "
                        'image. Pass them as edges=, or add input="image".')


def _settle_last_axis(pixels: NDArray[Any], options: dict[str, Any], plain_array: bool) -> None:
    if image_rank(pixels.ndim, options) != 3 or pixels.shape[-1] not in (3, 4):
        return
    if plain_array:
        options.setdefault("connectivity", 6)
        return
    # The core asks the same of a single array of bytes.
    is_doubtful = pixels.ndim == 4 if type_name(pixels.dtype) == "uint8" else "threshold" in options
    if is_doubtful and "connectivity" not in options:
        raise ambiguous(f"This array of shape {tuple(pixels.shape)} could be a colour picture or a "
                        "volume. Pick a plane with `channel`, or give a volume's `connectivity`.")


def main_input(data: Any, options: dict[str, Any], plain_array: bool, may_be_pairs: bool) -> Input:
    """Changes `options` to suit the input."""
    if is_picture(data):
        options.setdefault("input", "image")
        is_mask = options.get("mode", "binary") == "binary" and "background" not in options
        if data.format in ("JPEG", "MPO") and is_mask:
            options.setdefault("threshold", "otsu")  # as for its file, whose black is never quite 0
        return _from_picture(data)
    pixels = _pixels(data)
    if may_be_pairs and not plain_array and options.keys() <= OPTIONS_OF_BOTH:
        _refuse_pairs(pixels)
    options.setdefault("input", "image")
    if options.get("format") == "npy":  # true of any array, however it travels
        del options["format"]
    if "channel" in options:
        if "intensity_channel" in options and "intensity" not in options:
            options["intensity"] = pixels
        pixels, plain_array = _plane(pixels, options, "channel"), True
    if pixels.ndim > 2:
        _settle_last_axis(pixels, options, plain_array)
    return pixels


def second_input(name: str, options: dict[str, Any]) -> Input:
    """Takes the image of that name out of `options`."""
    data = options.pop(name)
    if is_file(data):
        return file_input(data)
    if is_picture(data):
        return _from_picture(data)
    pixels, channel = _pixels(data), f"{name}_channel"
    return _plane(pixels, options, channel) if channel in options else pixels


def first_places(labels: NDArray[Any], count: int) -> NDArray[np.int64]:
    """Where each label from 1 to `count` first appears, which they do in ascending order."""
    wanted = np.arange(1, count + 1, dtype=labels.dtype)
    return np.searchsorted(np.maximum.accumulate(labels), wanted).astype(np.int64, copy=False)


@dataclass
class Dense:
    """Labels that came pixel by pixel, with the methods of those that came as runs."""

    pixels: NDArray[Any]

    def paint(self, table: NDArray[Any] | None = None, dtype: DTypeLike = None) -> NDArray[Any]:
        return np.asarray(self.pixels if table is None else table.take(self.pixels), dtype)

    def at(self, pixels: ArrayLike) -> NDArray[Any]:
        return self.pixels.take(np.asarray(pixels, np.int64))

    def first_pixels(self, count: int) -> NDArray[np.int64]:
        return first_places(self.pixels.ravel(), count)
