"""Otsu's threshold of a whole array. The engines count each chunk's bins, and their sum is scored.

The bins and the arithmetic are those of pipelines/jobs/image/otsu.c, so ties go the same way.
"""

from __future__ import annotations

from typing import Any, Sequence

import numpy as np

from .fleet import Fleet
from .piece_stats import Array
from .scheduling import gather, keep, task

FLOAT_BINS = 256
HISTOGRAMS_PER_SUM = 16

Histogram = tuple[Array, Array]  # the bins that are not empty, and their counts


def _counted(chunk: Array) -> Array:
    return np.asarray(np.isfinite(np.ma.getdata(chunk)) & ~np.ma.getmaskarray(chunk))


def _extremes(chunk: Array) -> list[float]:
    values = np.ma.getdata(chunk)[_counted(chunk)]
    return [float(values.min()), float(values.max())] if len(values) else []


def _histogram(fleet: Fleet, turn: int, starts: Array | None, chunk: Array) -> Histogram:
    """Of integers, or of the numbers of the bins that floats lie in."""
    if starts is not None:
        bins = np.searchsorted(starts[1:], np.ma.getdata(chunk), "right").astype(np.uint8)
        chunk = np.ma.array(bins, mask=~_counted(chunk))
    stats = fleet.ask(turn, lambda calls: calls._label_runs(
        np.asanyarray(chunk), mode="given", background=None, fields="stats")).stats
    return stats["value"], stats["size"].astype(np.int64)


def _sum(histograms: Sequence[Histogram]) -> Histogram:
    values, counts = map(np.concatenate, zip(*histograms))
    bins, owners = np.unique(values, return_inverse=True)
    return bins, np.bincount(owners, counts)


def _best(centres: Array, counts: Array) -> Any:
    """The first centre after which a cut parts the two classes best."""
    if len(centres) < 2:
        return centres[0].item() if len(centres) else 0
    # Doubles would lose the differences between 64-bit integers that are far from 0.
    is_far = centres.dtype.kind in "iu" and abs(int(centres[0])) > 2**32
    moments = counts * ((centres - centres[0]).view(np.uint64) if is_far else centres).astype(float)
    below, above = np.cumsum(counts)[:-1], np.cumsum(counts[::-1])[-2::-1]
    gaps = np.cumsum(moments)[:-1] / below - np.cumsum(moments[::-1])[-2::-1] / above
    return centres[np.argmax(below * above * (gaps * gaps))].item()


def threshold(fleet: Fleet, array: Any, progress: bool) -> Any:
    chunks, edges = list(array.to_delayed().ravel()), None
    if array.dtype.kind == "f":
        ranges = gather(keep([task(_extremes)(chunk) for chunk in chunks], progress))
        extremes = [end for ends in ranges for end in ends]
        least, greatest = min(extremes, default=0.0), max(extremes, default=0.0)
        step = greatest / FLOAT_BINS - least / FLOAT_BINS
        starts = np.minimum(np.arange(FLOAT_BINS) * step + least, greatest)
        edges = np.append(starts, greatest).astype(array.dtype)
    sums = [task(_histogram, fleet, turn, None if edges is None else edges[:-1])(chunk)
            for turn, chunk in enumerate(chunks)]
    while len(sums) > 1:
        sums = [task(_sum)(sums[start:start + HISTOGRAMS_PER_SUM])
                for start in range(0, len(sums), HISTOGRAMS_PER_SUM)]
    bins, counts = gather(keep(sums, progress))[0]
    if edges is None:
        return int(_best(bins, counts.astype(float)))
    halves = edges.astype(float) / 2
    return _best((halves[:-1] + halves[1:]).astype(array.dtype)[bins], counts.astype(float))
