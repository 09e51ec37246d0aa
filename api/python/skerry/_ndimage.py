"""A stand-in for scipy.ndimage.label."""

from __future__ import annotations

import functools
import os
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._calls import Calls
from ._ids import on_host
from ._images import is_picture
from ._inputs import type_name
from ._options import BLIND_TO_VALUES, connectivity_of, image_rank, spelled
from ._tables import is_table
from ._tensors import is_tensor, kind_of
from .engine.engine import shared_engine
from .remote.client import Client

LABEL_TYPES = ("int32", "uint16", "uint8")


@functools.lru_cache(maxsize=1)
def _shared_client(url: str, token: str | None) -> Client:
    return Client(url, token)


def _answerer() -> Calls:
    url = os.environ.get("SKERRY_URL")
    return _shared_client(url, os.environ.get("SKERRY_TOKEN")) if url else shared_engine()


def _as_image(mask: Any) -> Any:
    if is_picture(mask) or is_tensor(mask):
        return mask
    image = None if not isinstance(mask, np.ndarray) and is_table(mask) else np.asanyarray(mask)
    if image is None or image.dtype.kind not in "biuf":
        raise TypeError("skerry.label takes an array of numbers; for files, tables and graphs, "
                        "use skerry.local().label or skerry.Client().label")
    return image


def _like(image: Any, array: NDArray[Any]) -> Any:
    return kind_of(image).from_numpy(array) if is_tensor(image) else array


def _is_float(image: Any) -> bool:
    return image.dtype.kind == "f" if isinstance(image, np.ndarray) else "float" in str(image.dtype)


def _labelled(image: Any, options: dict[str, Any]) -> tuple[Any, int]:
    if is_picture(image):
        result = _answerer().label(image, **options)
        return result.labels, result.count
    if 0 in image.shape:
        return _like(image, np.zeros(image.shape, np.int32)), 0
    if _is_float(image) and spelled(options).keys() <= BLIND_TO_VALUES:
        image = image != 0  # scipy takes NaN for foreground
    calls, pixels = _answerer(), image if image.ndim > 1 else image.reshape(1, -1)
    result = calls._ask(calls._query("label", pixels, None, options, plain_array=True))
    return result.labels if pixels is image else result.labels.reshape(image.shape), result.count


@overload
def label(mask: ArrayLike, structure: ArrayLike | None = None,
          output: type | str | np.dtype[Any] | None = None,
          **options: Any) -> tuple[NDArray[Any], int]: ...


@overload
def label(mask: ArrayLike, structure: ArrayLike | None = None, *, output: NDArray[Any],
          **options: Any) -> int: ...


def label(mask: ArrayLike, structure: ArrayLike | None = None, output: Any = None,
          **options: Any) -> Any:
    """Returns (labels, count) as scipy.ndimage.label does.

    It asks the daemon at SKERRY_URL if that is set, and otherwise an engine in this process.
    `output` is the labels' type, or an array to fill, in which case the count alone is returned.
    `options` are those of POST /label.
    """
    image = _as_image(mask)
    if structure is not None:
        if "connectivity" in options:
            raise TypeError("give structure or connectivity, not both")
        rank = 2 if is_picture(image) else image_rank(image.ndim, options)
        options["connectivity"] = connectivity_of(structure, rank)
    if output is None:
        return _labelled(image, options)

    in_place = isinstance(output, np.ndarray) or is_tensor(output)
    dtype = np.dtype(type_name(output.dtype if in_place else output))
    if dtype.name in LABEL_TYPES:
        options.setdefault("label_dtype", dtype.name)
    labels, count = _labelled(image, options)
    if is_tensor(labels) and dtype.name in ("int64", "float64"):  # which hold any label
        labels = kind_of(labels).cast(labels, dtype.name)
    elif dtype.name != type_name(labels.dtype):
        found = on_host(labels)
        if (most := found.max(initial=0)).astype(dtype) != most:
            raise ValueError(f"output is {dtype}, which cannot hold labels up to {most}")
        labels = _like(image, found.astype(dtype))
    if not in_place:
        return labels, count
    if output.shape != labels.shape:
        raise ValueError(f"output has the shape {output.shape}, and the labels {labels.shape}")
    output[...] = on_host(labels) if isinstance(output, np.ndarray) else labels
    return count
