"""Merges the statistics of the pieces in each chunk into those of whole components."""

from __future__ import annotations

from typing import Any, Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Stats = dict[str, Array]

REDUCERS: dict[str, Any] = {
    "size": np.add, "bbox_start": np.minimum, "bbox_stop": np.maximum, "centroid": np.add,
    "value": np.minimum, "intensity_sum": np.add, "intensity_min": np.minimum,
    "intensity_max": np.maximum}


def placed(stats: Stats, origin: tuple[int, ...]) -> Stats:
    """A chunk's columns in the whole array's coordinates, with sums of those for centroids."""
    corner, sizes = np.array(origin, np.int64), stats["size"].astype(np.int64)
    # A chunk's sums are far below 2**52, so rounding gives them back exactly.
    sums = np.rint(stats["centroid"] * sizes[:, None]).astype(np.int64)
    return {**{name: column.copy() for name, column in stats.items()}, "size": sizes,
            "bbox_start": stats["bbox_start"] + corner, "bbox_stop": stats["bbox_stop"] + corner,
            "centroid": sums + corner * sizes[:, None]}


def _merge_spreads(pieces: Stats, wholes: Stats, heads: Array, owners: Array) -> None:
    """Adds the mean and the deviation, the latter by the formula of Chan, Golub and LeVeque."""
    long_sums = np.add.reduceat(pieces["intensity_sum"].astype(np.longdouble), heads)
    if wholes["intensity_sum"].dtype.kind != "f" and \
            (abs(long_sums - wholes["intensity_sum"]) > 2.0**63).any():
        raise OverflowError("a component's intensities add up to more than 64 bits can hold; "
                            "give them as float64")
    means = long_sums / wholes["size"]
    squares = pieces["size"] * (pieces["intensity_std"].astype(np.longdouble) ** 2
                                + (pieces["intensity_mean"] - means[owners]) ** 2)
    wholes["intensity_mean"] = means.astype(float)
    variances = np.add.reduceat(squares, heads) / wholes["size"]
    wholes["intensity_std"] = np.sqrt(variances).astype(float)


def merged(tables: Sequence[Array], chunks: Sequence[Stats], pixel_size: float) -> Stats:
    """A row for each final label. `tables` has those of each chunk's pieces, after a 0."""
    labels = np.concatenate([table[1:] for table in tables])
    kept = np.flatnonzero(labels)
    order = kept[np.argsort(labels[kept], kind="stable")]
    pieces = {name: np.concatenate([stats[name] for stats in chunks])[order] for name in chunks[0]}
    heads = np.flatnonzero(np.diff(labels[order], prepend=0))
    with np.errstate(invalid="ignore"):  # infinite intensities give NaN, as they should
        wholes = {name: REDUCERS[name].reduceat(column, heads)
                  for name, column in pieces.items() if name in REDUCERS}
        if "intensity_sum" in pieces:
            _merge_spreads(pieces, wholes, heads, labels[order] - 1)
    wholes["centroid"] = wholes["centroid"] / wholes["size"][:, None]
    wholes["physical_size"] = wholes["size"] * pixel_size
    return {name: wholes[name] for name in pieces}
