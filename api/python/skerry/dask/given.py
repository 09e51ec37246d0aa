"""The steps for an array whose objects are numbered already, so that their values join them."""

from __future__ import annotations

from typing import Any, Sequence

import numpy as np

from . import piece_stats, stitch
from .piece_stats import Array, Stats
from .stitch import Job, Pieces, Place, Summary


def survey(job: Job, place: Place, chunk: Array, intensity: Array | None = None) -> Stats:
    result = stitch.label_chunk(job, place, chunk, fields="stats", measure=job.measure,
                                intensity=intensity)
    return piece_stats.placed(result.stats, place.origin)


def number(job: Job, chunks: Sequence[Stats]) -> list[Any]:
    """For each chunk, the table from its own labels to the final ones; and last, the Summary."""
    def whole(name: str) -> Array:
        return np.concatenate([stats[name] for stats in chunks])

    values, owners = np.unique(whole("value"), return_inverse=True)
    at_an_end = (whole("bbox_start") == 0) | (whole("bbox_stop") == job.shape)
    on_border = at_an_end[:, list(job.filters.border_axes)].any(axis=1)
    objects = Pieces(np.arange(len(values)), np.bincount(owners, whole("size")).astype(np.int64),
                     np.bincount(owners, on_border) > 0, np.zeros(len(values), np.int8))
    kept = stitch.passes(job.filters, objects, stitch.largest(job.filters, objects, True))
    ends = np.cumsum([len(stats["size"]) for stats in chunks])
    tables = [np.insert(labels, 0, 0)
              for labels in np.split((np.cumsum(kept) * kept)[owners], ends[:-1])]
    stats = piece_stats.merged(tables, chunks, job.pixel_size) if job.wants_stats else {}
    return [*tables, Summary(int(kept.sum()), stats)]
