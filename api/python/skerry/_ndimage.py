"""A stand-in for scipy.ndimage.label."""

from __future__ import annotations

import functools
import os
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._client import Client
from ._options import connectivity_of, image_rank
from ._tables import is_table

DAEMON_TYPES = ("int32", "uint16", "uint8")


@functools.lru_cache(maxsize=1)
def _shared_client(url: str | None, token: str | None) -> Client:
    return Client(url, token)


def _labelled(image: NDArray[Any], options: dict[str, Any]) -> tuple[NDArray[Any], int]:
    if not image.size:
        return np.zeros(image.shape, np.int32), 0
    client = _shared_client(os.environ.get("SKERRY_URL"), os.environ.get("SKERRY_TOKEN"))
    result = client.label(np.atleast_2d(image), **options)
    return result.labels.reshape(image.shape) if image.ndim < 2 else result.labels, result.count


@overload
def label(mask: ArrayLike, structure: ArrayLike | None = None,
          output: type | str | np.dtype[Any] | None = None,
          **options: Any) -> tuple[NDArray[Any], int]: ...


@overload
def label(mask: ArrayLike, structure: ArrayLike | None = None, *, output: NDArray[Any],
          **options: Any) -> int: ...


def label(mask: ArrayLike, structure: ArrayLike | None = None, output: Any = None,
          **options: Any) -> Any:
    """Returns (labels, count) as scipy.ndimage.label does, from the daemon at SKERRY_URL.

    `output` is the labels' type, or an array to fill, in which case the count alone is returned.
    `options` are those of POST /label. NaN is background, where scipy takes it for foreground.
    """
    image = None if not isinstance(mask, np.ndarray) and is_table(mask) else np.asanyarray(mask)
    if image is None or image.dtype.kind not in "biuf":
        raise TypeError("skerry.label takes an array of numbers; "
                        "for files, tables and graphs, use skerry.Client().label")
    if structure is not None:
        if "connectivity" in options:
            raise TypeError("give structure or connectivity, not both")
        options["connectivity"] = connectivity_of(structure, image_rank(image.ndim, options))
    if output is None:
        return _labelled(image, options)

    in_place = isinstance(output, np.ndarray)
    dtype = output.dtype if in_place else np.dtype(output)
    if dtype.name in DAEMON_TYPES:
        options.setdefault("label_dtype", dtype.name)
    labels, count = _labelled(image, options)
    if dtype != labels.dtype and (most := labels.max(initial=0)).astype(dtype) != most:
        raise ValueError(f"output is {dtype}, which cannot hold labels up to {most}")
    if not in_place:
        return labels.astype(dtype, copy=False), count
    if output.shape != labels.shape:
        raise ValueError(f"output has the shape {output.shape}, and the labels {labels.shape}")
    output[...] = labels
    return count
