"""A stand-in for scipy.ndimage.label."""

from __future__ import annotations

import functools
import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._client import Client

# By rank, the connectivity at which neighbours may differ along one, two or three axes.
CONNECTIVITIES = {2: (4, 8), 3: (6, 18, 26)}


@functools.lru_cache(maxsize=1)
def _shared_client(url: str | None, token: str | None) -> Client:
    return Client(url, token)


def _connectivity(structure: ArrayLike, rank: int) -> int:
    given = np.asarray(structure, bool)
    axes_moved = np.abs(np.indices((3,) * rank) - 1).sum(axis=0)
    for reach, connectivity in enumerate(CONNECTIVITIES.get(max(rank, 2), ()), 1):
        if given.shape == axes_moved.shape and \
                np.array_equal(given | (axes_moved == 0), axes_moved <= reach):
            return connectivity
    raise ValueError(f"structure must be scipy.ndimage.generate_binary_structure({rank}, n)")


def label(mask: ArrayLike, structure: ArrayLike | None = None,
          **options: Any) -> tuple[NDArray[Any], int]:
    """Returns (labels, count) as scipy.ndimage.label does, from the daemon at SKERRY_URL.

    `options` are those of POST /label. NaN is background, where scipy takes it for foreground.
    """
    image = np.asanyarray(mask)
    if image.dtype.kind not in "biuf":
        raise TypeError("skerry.label takes an array of numbers; "
                        "for files and graphs, use skerry.Client().label")
    if structure is not None:
        if "connectivity" in options:
            raise TypeError("give structure or connectivity, not both")
        options["connectivity"] = _connectivity(structure, image.ndim)
    if not image.size:
        return np.zeros(image.shape, np.int32), 0
    client = _shared_client(os.environ.get("SKERRY_URL"), os.environ.get("SKERRY_TOKEN"))
    result = client.label(np.atleast_2d(image), **options)
    return result.labels.reshape(image.shape), result.count
