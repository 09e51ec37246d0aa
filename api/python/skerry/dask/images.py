"""The components of an array that comes in chunks."""

from __future__ import annotations

import itertools
import math
import operator
import uuid
from typing import Any, Literal, overload

import dask.array as da
import numpy as np
from dask.highlevelgraph import HighLevelGraph

from .._options import AXES, CONNECTIVITIES, as_text, is_on, spelled
from . import given, otsu, stitch
from .fleet import Fleet, Urls
from .piece_stats import Stats
from .scheduling import Call, at_least, checked, gather, persist, task

# Options whose meaning within a chunk is their meaning in the whole.
CHUNK_OPTIONS = ("connectivity", "mode", "threshold", "background", "invert", "algorithm",
                 "spacing")


def _as_chunks(given: Any) -> da.Array:
    # Dask's choice of chunks is a multiple of Zarr's own.
    array: da.Array = given if isinstance(given, da.Array) else da.from_array(given, name=False)
    if array.ndim not in CONNECTIVITIES:
        raise ValueError(f"the array must have 2 or 3 dimensions, not {array.ndim}")
    if any(map(math.isnan, array.shape)):
        raise ValueError("the chunks' sizes are unknown; call array.compute_chunk_sizes() first")
    if array.size and any(0 in sizes for sizes in array.chunks):
        array = array.rechunk(tuple(tuple(filter(None, sizes)) for sizes in array.chunks))
    return array


def _places(array: da.Array) -> list[stitch.Place]:
    origins = [[0, *itertools.accumulate(sizes[:-1])] for sizes in array.chunks]
    return [stitch.Place(number, cell, origin) for number, (cell, origin) in enumerate(
        zip(itertools.product(*map(range, array.numblocks)), itertools.product(*origins)))]


class _Tasks(dict[Any, Any]):
    """They are written out, since as many `delayed` calls would take quadratic time to combine."""

    def __init__(self) -> None:
        self._suffix = uuid.uuid4().hex

    def key(self, step: str, number: int = 0) -> tuple[str, int]:
        return f"skerry-{step}-{self._suffix}", number

    def several(self, step: str, numbers: range) -> list[tuple[str, int]]:
        return [self.key(step, number) for number in numbers]


def _add_given(tasks: _Tasks, job: stitch.Job, inputs: list[da.Array],
               places: list[stitch.Place]) -> None:
    key = tasks.key
    for place in places:
        tasks[key("survey", place.number)] = (Call(given.survey, job, place),
                                              *((each.name, *place.cell) for each in inputs))
    tasks[key("number")] = (Call(given.number, job), tasks.several("survey", range(len(places))))
    for n in range(len(places) + 1):
        tasks[key("table", n)] = (operator.itemgetter(n), key("number"))


def _add_stitching(tasks: _Tasks, job: stitch.Job, inputs: list[da.Array],
                   places: list[stitch.Place]) -> None:
    key, keys = tasks.key, tasks.several
    parts = [part for part in stitch.Survey._fields if part != "stats" or job.wants_stats]
    number_of = {place.cell: place.number for place in places}
    steps = stitch.forward_steps(len(job.shape), job.reach)
    for place in places:
        n = place.number
        tasks[key("survey", n)] = (Call(stitch.survey, job, place),
                                   *((each.name, *place.cell) for each in inputs))
        for part in parts:
            tasks[key(part, n)] = (operator.attrgetter(part), key("survey", n))
        cells = {tuple(map(operator.add, place.cell, step)): step for step in steps}
        neighbours = {number_of[cell]: step for cell, step in cells.items() if cell in number_of}
        tasks[key("seams", n)] = (Call(stitch.seams, job, neighbours), key("faces", n),
                                  [key("faces", other) for other in neighbours])

    everywhere, slabs = range(len(places)), range(job.grid[0])
    tasks[key("join")] = (Call(stitch.join, job), keys("rim", everywhere),
                          keys("seams", everywhere))
    tasks[key("number")] = (stitch.number, keys("tally", slabs), key("join"))
    per_slab = len(places) // len(slabs)
    for slab in slabs:
        chunks = range(slab * per_slab, (slab + 1) * per_slab)
        tasks[key("verdicts", slab)] = (operator.itemgetter(slice(chunks.start, chunks.stop)),
                                        key("join"))
        tasks[key("rank", slab)] = (Call(stitch.rank_slab, job), keys("pieces", chunks),
                                    key("verdicts", slab))
        tasks[key("tally", slab)] = (stitch.tally, key("rank", slab))
        tasks[key("finish", slab)] = (Call(stitch.finish_slab, slab), key("rank", slab),
                                      key("number"))
        for n in chunks:
            tasks[key("table", n)] = (operator.itemgetter(n - chunks.start), key("finish", slab))

    measured = everywhere if job.wants_stats else range(0)
    tasks[key("table", len(places))] = (Call(stitch.summarise, job), key("number"),
                                        keys("table", measured), keys("stats", measured))


def _tables(job: stitch.Job, array: da.Array, intensity: da.Array | None,
            places: list[stitch.Place]) -> da.Array:
    """For each chunk, a block that maps its own labels to the final ones; and last, the Summary."""
    tasks, inputs = _Tasks(), [array] if intensity is None else [array, intensity]
    add = _add_given if job.options.get("mode") == "given" else _add_stitching
    add(tasks, job, inputs, places)
    name = tasks.key("table")[0]
    return da.Array(HighLevelGraph.from_collections(name, dict(tasks), inputs), name,
                    chunks=((math.nan,) * (len(places) + 1),), dtype=np.int64)


def _chunk_options(rank: int, asked: dict[str, Any]) -> dict[str, Any]:
    options = {"connectivity": CONNECTIVITIES[rank][0], **checked(asked, CHUNK_OPTIONS, "chunks")}
    if options["connectivity"] not in CONNECTIVITIES[rank]:
        raise ValueError(f"in {rank}-D, connectivity is one of {CONNECTIVITIES[rank]}")
    return options


def _border_axes(rank: int, clear_border: Any) -> tuple[int, ...]:
    letters = AXES[-rank:]
    asked = spelled({"clear_border": clear_border}).get("clear_border")
    if asked is None or as_text(asked) in ("false", "0"):
        return ()
    named = set(letters if as_text(asked) in ("true", "1") else as_text(asked).replace(",", ""))
    if not named <= set(letters):
        raise ValueError("clear_border is a flag, one for each axis, or some of "
                         + ",".join(letters))
    return tuple(axis for axis, letter in enumerate(letters) if letter in named)


def _intensity_chunks(intensity: Any, array: da.Array) -> da.Array | None:
    if intensity is None:
        return None
    if intensity.shape != array.shape:
        raise ValueError(f"intensity has the shape {intensity.shape}, and the array {array.shape}")
    if isinstance(intensity, da.Array):
        return intensity.rechunk(array.chunks)
    return da.from_array(intensity, array.chunks, name=False)


@overload
def label(array: Any, urls: Urls = None, *, stats: Literal[True],
          **options: Any) -> tuple[da.Array, int, Stats]: ...


@overload
def label(array: Any, urls: Urls = None, *, stats: Literal[False] = False,
          **options: Any) -> tuple[da.Array, int]: ...


def label(array: Any, urls: Urls = None, *, connectivity: int | None = None,
          min_size: int | None = None, token: str | None = None, timeout: float = 600,
          progress: bool = False, max_size: int | None = None, largest: int | None = None,
          clear_border: Any = False, stats: bool = False, intensity: Any = None,
          per_value: bool = False, **options: Any) -> tuple[Any, ...]:
    """Returns (labels, count) as scipy.ndimage.label would for the whole Dask or Zarr array.

    The call reads every chunk once and joins them. `labels` is lazy, and reads each chunk again.
    It is int32, or int64 if `count` needs that. With `stats`, a dict of columns comes third, and
    has the intensities of the array `intensity` if that is given. `options` are `structure`,
    `mode`, `threshold`, `background`, `invert`, `spacing` and `algorithm`. A daemon that is silent
    for `timeout` seconds is passed over.
    """
    for name, value in (("intensity", intensity), ("spacing", options.get("spacing"))):
        if value is not None and not stats:
            raise TypeError(f"{name}= adds columns to the table; give stats=True too")
    measures_itself = intensity is array
    array = _as_chunks(array)
    options = _chunk_options(array.ndim, {"connectivity": connectivity, **options})
    filters = stitch.Filters(at_least(0, "min_size", min_size) or 0,
                             at_least(1, "max_size", max_size), at_least(1, "largest", largest),
                             _border_axes(array.ndim, clear_border), is_on(per_value))
    if filters.per_value and (largest is None or options.get("mode") != "value"):
        raise ValueError('per_value makes largest count within each value, so it needs largest '
                         'and mode="value"')
    fleet = Fleet.at(urls, token, timeout)
    if str(options.get("threshold")) == "otsu" and array.size:
        options["threshold"] = otsu.threshold(fleet, array, progress)
    job = stitch.Job(fleet, options,
                     CONNECTIVITIES[array.ndim].index(options["connectivity"]) + 1, array.shape,
                     array.numblocks, filters, stats, None if intensity is None else "intensity")
    second = None if measures_itself else _intensity_chunks(intensity, array)
    if not array.size:
        labels = da.zeros(array.shape, chunks=array.chunks, dtype=np.int32)
        if not stats:
            return labels, 0
        dtypes = [each.dtype for each in (array, second) if each is not None]
        return labels, 0, gather([task(stitch.empty_stats, job, *dtypes)()])[0]

    places = _places(array)
    tables = persist([_tables(job, array, second, places)], progress)[0]
    count, columns = tables.to_delayed()[-1].compute()
    dtype = stitch.label_dtype(count)

    name = "skerry-relabel-" + uuid.uuid4().hex
    tasks = {(name, *place.cell): (Call(stitch.relabel, job, place, dtype),
                                   (array.name, *place.cell), (tables.name, place.number))
             for place in places}
    graph = HighLevelGraph.from_collections(name, tasks, [array, tables])
    labels = da.Array(graph, name, array.chunks, dtype=dtype)
    return (labels, count, columns) if stats else (labels, count)
