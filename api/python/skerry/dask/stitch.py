"""The steps that label an array chunk by chunk, as plain functions for a scheduler to run.

A chunk's own components are *pieces*. Those that touch another chunk form its *rim*; only they are
gathered in one place, to be joined. A component is numbered by its first pixel, which lies in its
*leading* piece. Chunks that share a range of the first axis form a *slab*, and every pixel of a
slab comes before those of the next, so each slab ranks its own leading pieces.
"""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Sequence

import numpy as np
from numpy.typing import NDArray

from .._inputs import is_masked
from .._options import as_list
from . import piece_stats
from .fleet import Fleet
from .piece_stats import Stats

Array = NDArray[Any]
Step = tuple[int, ...]

INT32_MAX = 2**31 - 1


@dataclass(frozen=True)
class Filters:
    min_size: int = 0
    max_size: int | None = None
    largest: int | None = None
    border_axes: tuple[int, ...] = ()  # components that reach either end of these are dropped
    per_value: bool = False

    @property
    def need_sizes(self) -> bool:
        return self.min_size > 1 or self.max_size is not None or self.largest is not None


@dataclass(frozen=True)
class Job:
    fleet: Fleet
    options: dict[str, Any]  # what each chunk is labelled with
    reach: int  # along how many axes two neighbouring pixels may differ
    shape: tuple[int, ...]
    grid: tuple[int, ...]  # how many chunks lie along each axis
    filters: Filters = Filters()
    wants_stats: bool = False
    measure: str | None = None

    @property
    def pixel_size(self) -> float:
        return math.prod(map(float, as_list(self.options.get("spacing"))))


class Place(NamedTuple):
    number: int  # in row-major order
    cell: tuple[int, ...]
    origin: tuple[int, ...]


class Pieces(NamedTuple):
    starts: Array  # the row-major number of each one's first pixel, in the whole array
    sizes: Array  # zeros if nothing needs them
    on_border: Array
    groups: Array  # within which `largest` counts: their values, or zeros

    def take(self, chosen: Array) -> Pieces:
        return Pieces(*(column[chosen] for column in self))


class Rim(NamedTuple):
    indices: Array  # among the chunk's pieces, ascending
    pieces: Pieces
    contenders: Pieces  # those off the rim that may be among the `largest`


class Faces(NamedTuple):
    # By axis and side (0 or -1): each pixel's position in the rim plus 1, or 0 for background.
    planes: dict[tuple[int, int], Array]
    values: Array | None  # by position in the rim plus 1, if only equal values join


class Survey(NamedTuple):
    pieces: Pieces
    rim: Rim
    faces: Faces
    stats: Stats


class Verdict(NamedTuple):
    """What the join found for each piece of one rim."""

    indices: Array
    components: Array
    leads: Array  # whether it is the leading piece of a component that is kept
    last: Pieces  # the last of the `largest`, in each group that has that many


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


class Summary(NamedTuple):
    total: int
    stats: Stats


def label_chunk(job: Job, place: Place, chunk: Array, **options: Any) -> Any:
    """A result whose labels are not yet painted."""
    if is_masked(intensity := options.get("intensity")) and np.ma.is_masked(intensity):
        raise ValueError("intensity has masked pixels, which cannot be left out across chunks; "
                         "fill them, or mask the array that is labelled")
    fields = as_list(options.setdefault("fields", "labels"))
    options.update(job.options, label_dtype="smallest" if "labels" in fields else None,
                   spacing=job.options.get("spacing") if "stats" in fields else None)
    return job.fleet.ask(place.number,
                         lambda calls: calls._label_runs(np.asanyarray(chunk), **options))


def _face_pixels(shape: tuple[int, ...], axis: int, side: int) -> Array:
    lines = [np.arange(length) for length in shape]
    lines[axis] = lines[axis][[side]]
    offsets = (line * math.prod(shape[along + 1:]) for along, line in enumerate(np.ix_(*lines)))
    return np.squeeze(sum(offsets), axis)


def passes(filters: Filters, pieces: Pieces, last: Pieces | None = None) -> Array:
    """Which of these whole components the filters keep."""
    kept = ~pieces.on_border
    if filters.min_size > 1:
        kept &= pieces.sizes >= filters.min_size
    if filters.max_size is not None:
        kept &= pieces.sizes <= filters.max_size
    if last is not None and len(last.groups):
        bar = last.take(np.searchsorted(last.groups[:-1], pieces.groups))
        kept &= (pieces.groups != bar.groups) | np.where(
            pieces.sizes == bar.sizes, pieces.starts <= bar.starts, pieces.sizes > bar.sizes)
    return kept


def largest(filters: Filters, pieces: Pieces, only_last: bool = False) -> Pieces:
    """The `largest` of the whole components that pass the other filters, group by group."""
    if filters.largest is None:
        return pieces.take(np.arange(0))
    pieces = pieces.take(passes(filters, pieces))
    pieces = pieces.take(np.lexsort((pieces.starts, -pieces.sizes, pieces.groups)))
    ranks = np.arange(1, len(pieces.groups) + 1) - np.searchsorted(pieces.groups, pieces.groups)
    return pieces.take(ranks == filters.largest if only_last else ranks <= filters.largest)


def _joined(parts: Sequence[Pieces]) -> Pieces:
    return Pieces(*map(np.concatenate, zip(*parts)))


def survey(job: Job, place: Place, chunk: Array, intensity: Array | None = None) -> Survey:
    """Labels a chunk, and keeps only what numbering, joining and measuring need."""
    measures = job.wants_stats or job.filters.need_sizes
    result = label_chunk(job, place, chunk, fields="labels,stats" if measures else "labels",
                         measure=job.measure, intensity=intensity)
    count = result.count
    firsts = np.unravel_index(result.labels.first_pixels(count), chunk.shape)
    starts = np.ravel_multi_index(tuple(map(np.add, firsts, place.origin)), job.shape)
    sizes = result.stats["size"].astype(np.int64) if measures else np.zeros(count, np.int8)

    planes, on_rim, on_border = {}, np.zeros(count + 1, bool), np.zeros(count + 1, bool)
    for axis, side in itertools.product(range(chunk.ndim), (0, -1)):
        is_inner = place.cell[axis] != side % job.grid[axis]
        if is_inner or axis in job.filters.border_axes:
            plane = result.labels.at(_face_pixels(chunk.shape, axis, side)).astype(np.intp)
            (on_rim if is_inner else on_border)[plane] = True
            if is_inner:
                planes[axis, side] = plane
    indices = np.flatnonzero(on_rim[1:])
    position = np.zeros(count + 1, np.min_scalar_type(len(indices)))
    position[indices + 1] = np.arange(1, len(indices) + 1)
    planes = {side: position[plane] for side, plane in planes.items()}

    values, groups = None, np.zeros(count, np.int8)
    if job.options.get("mode") == "value":
        every_value = np.asarray(chunk)[firsts]
        values = np.insert(every_value[indices], 0, 0)
        groups = every_value if job.filters.per_value else groups
    pieces = Pieces(starts, sizes, on_border[1:], groups)
    rim = Rim(indices, pieces.take(indices), largest(job.filters, pieces.take(~on_rim[1:])))
    stats = piece_stats.placed(result.stats, place.origin) if job.wants_stats else {}
    return Survey(pieces, rim, Faces(planes, values), stats)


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
        pairs = np.concatenate(edges)
        components = job.fleet.ask(
            0, lambda client: client.label(edges=pairs, num_vertices=int(bounds[-1]))).labels

    pieces = _joined([rim.pieces for rim in rims])
    order = np.argsort(pieces.starts)
    leaders = order[np.unique(components[order], return_index=True)[1]]
    wholes = Pieces(pieces.starts[leaders], np.bincount(components, pieces.sizes).astype(np.int64),
                    np.bincount(components, pieces.on_border) > 0, pieces.groups[leaders])
    last = largest(job.filters, _joined([wholes, *(rim.contenders for rim in rims)]), True)
    leads = np.zeros(len(components), bool)
    leads[leaders] = passes(job.filters, wholes, last)
    return [Verdict(rim.indices, components[start:stop], leads[start:stop], last)
            for rim, start, stop in zip(rims, bounds, bounds[1:])]


def rank_slab(job: Job, slab: Sequence[Pieces], verdicts: list[Verdict]) -> Ranks:
    leading = []
    for pieces, verdict in zip(slab, verdicts):
        leads = passes(job.filters, pieces, verdict.last)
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


def summarise(job: Job, numbering: Numbering, tables: Sequence[Array],
              stats: Sequence[Stats]) -> Summary:
    return Summary(int(numbering.offsets[-1]),
                   piece_stats.merged(tables, stats, job.pixel_size) if stats else {})


def empty_stats(job: Job, dtype: Any, intensity_dtype: Any = None) -> Stats:
    """The columns for an array with no pixels, in the types that a daemon gives them."""
    intensity = None if intensity_dtype is None else np.zeros(job.shape, intensity_dtype)
    return job.fleet.ask(0, lambda client: client.label(
        np.zeros(job.shape, dtype), fields="stats", measure=job.measure, intensity=intensity,
        **job.options)).stats


def label_dtype(count: int) -> np.dtype[Any]:
    return np.dtype(np.int32 if count <= INT32_MAX else np.int64)


def relabel(job: Job, place: Place, dtype: np.dtype[Any], chunk: Array, table: Array) -> Array:
    """Labels the chunk again, which costs less than having kept its labels, and renumbers it."""
    if not table.any():
        return np.zeros(chunk.shape, dtype)
    result = label_chunk(job, place, chunk)
    if result.count != len(table) - 1:
        raise RuntimeError(f"chunk {place.cell} has changed since it was first labelled; "
                           "the array must read the same each time")
    return np.asarray(result.labels.paint(table.astype(dtype)))
