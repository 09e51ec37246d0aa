"""The steps that label an array chunk by chunk, as plain functions for a scheduler to run.

A chunk's own components are *pieces*. Those that touch another chunk form its *rim*; only they are
gathered in one place, to be joined. A component is numbered by its first pixel, which lies in its
*leading* piece. Chunks that share a range of the first axis form a *slab*, and every pixel of a
slab comes before those of the next, so each slab ranks its own leading pieces.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from typing import Any, NamedTuple, Sequence

import numpy as np
from numpy.typing import NDArray

from ._fleet import Fleet

Array = NDArray[Any]
Step = tuple[int, ...]

INT32_MAX = 2**31 - 1
LOOKUP_BLOCK = 1 << 16


@dataclass(frozen=True)
class Job:
    fleet: Fleet
    options: dict[str, Any]  # what each chunk is labelled with
    reach: int  # along how many axes two neighbouring pixels may differ
    min_size: int  # 0 for none
    shape: tuple[int, ...]
    grid: tuple[int, ...]  # how many chunks lie along each axis


class Place(NamedTuple):
    number: int  # in row-major order
    cell: tuple[int, ...]
    origin: tuple[int, ...]


class Pieces(NamedTuple):
    # Where each piece starts: the row of the whole array, then the chunk along that row.
    # Pieces that tie are in order already.
    starts: Array
    sizes: Array | None  # if there is a min_size


class Rim(NamedTuple):
    indices: Array  # among the chunk's pieces, ascending
    pieces: Pieces


class Faces(NamedTuple):
    # By axis and side (0 or -1): each pixel's position in the rim plus 1, or 0 for background.
    planes: dict[tuple[int, int], Array]
    values: Array | None  # by position in the rim plus 1, if only equal values join


class Survey(NamedTuple):
    pieces: Pieces
    rim: Rim
    faces: Faces


class Verdict(NamedTuple):
    """What the join found for each piece of one rim."""

    indices: Array
    components: Array
    leads: Array  # whether it is the leading piece of a component that is kept


class Ranks(NamedTuple):
    tables: list[Array]  # for each chunk, by label: a leading piece's rank in the slab from 1, or 0
    verdicts: list[Verdict]


class Tally(NamedTuple):
    leaders: int  # in the slab
    components: Array  # those on a rim that it leads
    ranks: Array


class Numbering(NamedTuple):
    offsets: Array  # how many components come before each slab, and then the total
    numbers: Array  # of the joined components; 0 if dropped


def _label_chunk(job: Job, place: Place, chunk: Array, fields: str) -> Any:
    return job.fleet.label(place.number, np.asanyarray(chunk), fields=fields,
                           label_dtype="smallest", **job.options)


def _starts(job: Job, place: Place, labels: Array, count: int) -> Array:
    # Labels first appear in ascending order, so the running maximum passes each in its first row.
    highest = np.maximum.accumulate(labels.max(axis=-1).ravel())
    local = np.unravel_index(np.searchsorted(highest, np.arange(1, count + 1)), labels.shape[:-1])
    row = np.ravel_multi_index(tuple(at + start for at, start in zip(local, place.origin)),
                               job.shape[:-1])
    return np.asarray(row * job.grid[-1] + place.cell[-1], np.int64)


def _face(array: Array, axis: int, side: int) -> Array:
    return np.asarray(np.moveaxis(array, axis, 0)[side])


def survey(job: Job, place: Place, chunk: Array) -> Survey:
    """Labels a chunk, and keeps only what numbering and joining need."""
    result = _label_chunk(job, place, chunk, "labels,stats" if job.min_size else "labels")
    labels, count = result.labels, result.count
    starts = _starts(job, place, labels, count)
    sizes = result.stats["size"].astype(np.int64) if job.min_size else None

    sides = [(axis, side) for axis, cell in enumerate(place.cell) for side in (0, -1)
             if cell != side % job.grid[axis]]
    planes = {side: _face(labels, *side).astype(np.intp) for side in sides}
    on_rim = np.zeros(count + 1, bool)
    for plane in planes.values():
        on_rim[plane] = True
    indices = np.flatnonzero(on_rim[1:])
    position = np.zeros(count + 1, np.min_scalar_type(len(indices)))
    position[indices + 1] = np.arange(1, len(indices) + 1)
    planes = {side: position[plane] for side, plane in planes.items()}

    values = None
    if job.options.get("mode") == "value":
        values = np.zeros(len(indices) + 1, chunk.dtype)
        for side, plane in planes.items():
            values[plane] = _face(np.asarray(chunk), *side)
    rim = Rim(indices, Pieces(starts[indices], None if sizes is None else sizes[indices]))
    return Survey(Pieces(starts, sizes), rim, Faces(planes, values))


def forward_steps(rank: int, reach: int) -> list[Step]:
    """The way to each neighbour that comes later in row-major order."""
    return [step for step in itertools.product((-1, 0, 1), repeat=rank)
            if step > (0,) * rank and np.count_nonzero(step) <= reach]


def _touching(reach: int, step: Step, here: Faces, there: Faces) -> Array:
    """The pairs of rim positions that touch across one face, edge or corner."""
    axis = step.index(1)
    across = step[:axis] + step[axis + 1:]
    # Along an axis on which the chunks are not level, only their outermost pixels meet.
    nearest = {1: slice(-1, None), 0: slice(None), -1: slice(0, 1)}
    ours = here.planes[axis, -1][tuple(nearest[way] for way in across)]
    theirs = there.planes[axis, 0][tuple(nearest[-way] for way in across)]

    window = {1: slice(1, None), 0: slice(None), -1: slice(None, -1)}
    found = []
    for shift in itertools.product(*((0,) if way else (-1, 0, 1) for way in across)):
        if np.count_nonzero(step) + np.count_nonzero(shift) <= reach:
            near = ours[tuple(window[-way] for way in shift)]
            far = theirs[tuple(window[way] for way in shift)]
            both = (near != 0) & (far != 0)
            codes = near[both].astype(np.int64) << 32 | far[both]
            found += [codes[:1], codes[1:][codes[1:] != codes[:-1]]]  # most repeat the last
    codes = np.unique(np.concatenate(found))
    pairs = np.stack([codes >> 32, codes & 0xFFFFFFFF], axis=1)
    if here.values is not None and there.values is not None:
        pairs = pairs[here.values[pairs[:, 0]] == there.values[pairs[:, 1]]]
    return np.asarray(pairs - 1, np.int32)


def seams(job: Job, neighbours: dict[int, Step], here: Faces,
          others: Sequence[Faces]) -> dict[int, Array]:
    """For each later neighbour, by its number, the pairs of pieces that join it to this chunk."""
    return {number: _touching(job.reach, step, here, there)
            for (number, step), there in zip(neighbours.items(), others)}


def join(job: Job, rims: Sequence[Rim], links: Sequence[dict[int, Array]]) -> list[Verdict]:
    """Labels the graph of all rim pieces, and finds the leader of each of its components."""
    bounds = np.cumsum([0] + [len(rim.indices) for rim in rims])
    if bounds[-1] > INT32_MAX:
        raise ValueError(f"{bounds[-1]} pieces touch the edges of chunks, which is more than one "
                         "graph can hold; use larger chunks")
    first = bounds.astype(np.int32)
    edges = [pairs + first[[number, other]]
             for number, seam in enumerate(links) for other, pairs in seam.items() if len(pairs)]
    components = np.arange(bounds[-1], dtype=np.int32)
    if edges:
        components = job.fleet.label(0, edges=np.concatenate(edges),
                                     num_vertices=int(bounds[-1])).labels

    order = np.argsort(np.concatenate([rim.pieces.starts for rim in rims]), kind="stable")
    _, earliest = np.unique(components[order], return_index=True)
    leaders = order[earliest]
    if job.min_size:
        sizes = np.concatenate([rim.pieces.sizes for rim in rims if rim.pieces.sizes is not None])
        leaders = leaders[np.bincount(components, sizes) >= job.min_size]
    leads = np.zeros(len(components), bool)
    leads[leaders] = True
    return [Verdict(rim.indices, components[start:stop], leads[start:stop])
            for rim, start, stop in zip(rims, bounds, bounds[1:])]


def rank_slab(job: Job, slab: Sequence[Pieces], verdicts: list[Verdict]) -> Ranks:
    leading = []
    for pieces, verdict in zip(slab, verdicts):
        leads = np.ones(len(pieces.starts), bool) if pieces.sizes is None else \
            pieces.sizes >= job.min_size
        leads[verdict.indices] = verdict.leads
        leading.append(np.flatnonzero(leads))
    starts = np.concatenate([pieces.starts[chosen] for pieces, chosen in zip(slab, leading)])
    ranks = np.empty(len(starts), np.int64)
    ranks[np.argsort(starts, kind="stable")] = np.arange(1, len(starts) + 1)

    tables, used = [], 0
    for pieces, chosen in zip(slab, leading):
        tables.append(np.zeros(len(pieces.starts) + 1, np.int64))
        tables[-1][chosen + 1] = ranks[used:used + len(chosen)]
        used += len(chosen)
    return Ranks(tables, verdicts)


def tally(slab: Ranks) -> Tally:
    return Tally(
        sum(np.count_nonzero(table) for table in slab.tables),
        np.concatenate([verdict.components[verdict.leads] for verdict in slab.verdicts]),
        np.concatenate([table[verdict.indices[verdict.leads] + 1]
                        for table, verdict in zip(slab.tables, slab.verdicts)]))


def number(tallies: Sequence[Tally], verdicts: Sequence[Verdict]) -> Numbering:
    offsets = np.cumsum([0] + [slab.leaders for slab in tallies], dtype=np.int64)
    joined = 1 + max(verdict.components.max(initial=-1) for verdict in verdicts)
    numbers = np.zeros(joined, np.int64)
    for slab, offset in zip(tallies, offsets):
        numbers[slab.components] = slab.ranks + offset
    return Numbering(offsets, numbers)


def finish_slab(slab_number: int, slab: Ranks, numbering: Numbering) -> list[Array]:
    """For each chunk of the slab, the table from its own labels to the final ones."""
    tables = []
    for ranks, verdict in zip(slab.tables, slab.verdicts):
        table = np.where(ranks != 0, ranks + numbering.offsets[slab_number], 0)
        table[verdict.indices + 1] = numbering.numbers[verdict.components]
        tables.append(table)
    return tables


def label_dtype(count: int) -> np.dtype[Any]:
    return np.dtype(np.int32 if count <= INT32_MAX else np.int64)


def relabel(job: Job, place: Place, dtype: np.dtype[Any], chunk: Array, table: Array) -> Array:
    """Labels the chunk again, which costs less than having kept its labels, and renumbers it."""
    if not table.any():
        return np.zeros(chunk.shape, dtype)
    result = _label_chunk(job, place, chunk, "labels")
    if result.count != len(table) - 1:
        raise RuntimeError(f"chunk {place.cell} has changed since it was first labelled; "
                           "the array must read the same each time")
    table, local = table.astype(dtype), result.labels.ravel()
    final = np.empty(local.size, dtype)
    # In blocks, because NumPy first widens the indices to 64 bits.
    for start in range(0, local.size, LOOKUP_BLOCK):
        block = slice(start, start + LOOKUP_BLOCK)
        table.take(local[block], out=final[block], mode="wrap")
    return final.reshape(chunk.shape)
