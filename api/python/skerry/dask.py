"""Connected components of arrays and graphs too large for one GPU, on several daemons.

Tasks run on whichever Dask scheduler is current: a distributed cluster, or threads.
"""

from __future__ import annotations

import functools
import itertools
import math
import operator
import sys
import uuid
from typing import TYPE_CHECKING, Any, Callable, Sequence

import dask.array as da
import numpy as np
from dask.base import get_scheduler
from dask.delayed import Delayed, delayed
from dask.diagnostics import ProgressBar
from dask.highlevelgraph import HighLevelGraph

from . import _forests, _stitch
from ._fleet import Fleet
from ._graphs import is_table
from ._ndimage import CONNECTIVITIES

if TYPE_CHECKING:
    import pandas

__all__ = ["components", "label"]

# Options whose meaning within a chunk is their meaning in the whole.
CHUNK_OPTIONS = ("mode", "threshold", "background", "invert", "algorithm")
PART_OPTIONS = ("columns", "min_weight")
FORESTS_PER_MERGE = 4


def _fleet(urls: str | Sequence[str], token: str | None, timeout: float) -> Fleet:
    listed = (urls,) if isinstance(urls, str) else tuple(urls)
    if not listed:
        raise ValueError("urls must name at least one daemon")
    return Fleet(listed, token, timeout)


def _checked(options: dict[str, Any], allowed: Sequence[str]) -> dict[str, Any]:
    for name in options:
        if name not in allowed:
            raise TypeError(f"{name}= does not work across chunks; the daemon's options that do "
                            f"are {', '.join(allowed)}, and those in the signature")
    return {name: value for name, value in options.items() if value is not None}


def _persist(collection: Any, progress: bool) -> Any:
    if not progress:
        return collection.persist()
    distributed = sys.modules.get("distributed")
    client = getattr(get_scheduler(collections=[collection]), "__self__", None)
    if distributed is None or not isinstance(client, distributed.Client):
        with ProgressBar():
            return collection.persist()
    collection = collection.persist()
    distributed.progress(collection, notebook=False)
    print()
    return collection


class _Call:
    """A function with its leading arguments, hidden from Dask so that none is taken for a key."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.__name__ = function.__name__
        self._call = functools.partial(function, *arguments)

    def __call__(self, *inputs: Any) -> Any:
        return self._call(*inputs)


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


def _places(array: da.Array) -> list[_stitch.Place]:
    origins = [[0, *itertools.accumulate(sizes[:-1])] for sizes in array.chunks]
    return [_stitch.Place(number, cell, origin) for number, (cell, origin) in enumerate(
        zip(itertools.product(*map(range, array.numblocks)), itertools.product(*origins)))]


def _tables(job: _stitch.Job, array: da.Array, places: list[_stitch.Place]) -> da.Array:
    """For each chunk, a block that maps its own labels to the final ones.

    The tasks are written out, since as many `delayed` calls would take quadratic time to combine.
    """
    suffix = uuid.uuid4().hex
    tasks: dict[Any, Any] = {}

    def key(step: str, number: int = 0) -> tuple[str, int]:
        return f"skerry-{step}-{suffix}", number

    def keys(step: str, numbers: range) -> list[tuple[str, int]]:
        return [key(step, number) for number in numbers]

    number_of = {place.cell: place.number for place in places}
    steps = _stitch.forward_steps(array.ndim, job.reach)
    for place in places:
        n = place.number
        tasks[key("survey", n)] = (_Call(_stitch.survey, job, place), (array.name, *place.cell))
        for part in _stitch.Survey._fields:
            tasks[key(part, n)] = (operator.attrgetter(part), key("survey", n))
        cells = {tuple(map(operator.add, place.cell, step)): step for step in steps}
        neighbours = {number_of[cell]: step for cell, step in cells.items() if cell in number_of}
        tasks[key("seams", n)] = (_Call(_stitch.seams, job, neighbours), key("faces", n),
                                  [key("faces", other) for other in neighbours])

    everywhere, slabs = range(len(places)), range(job.grid[0])
    tasks[key("join")] = (_Call(_stitch.join, job), keys("rim", everywhere),
                          keys("seams", everywhere))
    tasks[key("number")] = (_stitch.number, keys("tally", slabs), key("join"))
    per_slab = len(places) // len(slabs)
    for slab in slabs:
        chunks = range(slab * per_slab, (slab + 1) * per_slab)
        tasks[key("verdicts", slab)] = (operator.itemgetter(slice(chunks.start, chunks.stop)),
                                        key("join"))
        tasks[key("rank", slab)] = (_Call(_stitch.rank_slab, job), keys("pieces", chunks),
                                    key("verdicts", slab))
        tasks[key("tally", slab)] = (_stitch.tally, key("rank", slab))
        tasks[key("finish", slab)] = (_Call(_stitch.finish_slab, slab), key("rank", slab),
                                      key("number"))
        for n in chunks:
            tasks[key("table", n)] = (operator.itemgetter(n - chunks.start), key("finish", slab))

    name = key("table")[0]
    return da.Array(HighLevelGraph.from_collections(name, tasks, [array]), name,
                    chunks=((math.nan,) * len(places),), dtype=np.int64)


def label(array: Any, urls: str | Sequence[str], *, connectivity: int | None = None,
          min_size: int | None = None, token: str | None = None, timeout: float = 600,
          progress: bool = False, **options: Any) -> tuple[da.Array, int]:
    """Returns (labels, count) as scipy.ndimage.label would for the whole Dask or Zarr array.

    The call reads every chunk once and joins them. `labels` is lazy, and reads each chunk again.
    It is int32, or int64 if `count` needs that. `options` are `mode`, `threshold`, `background`,
    `invert` and `algorithm`. A daemon that is silent for `timeout` seconds is passed over.
    """
    array = _as_chunks(array)
    choices = CONNECTIVITIES[array.ndim]
    if connectivity is not None and connectivity not in choices:
        raise ValueError(f"in {array.ndim}-D, connectivity is one of {choices}")
    if min_size is not None and operator.index(min_size) < 0:
        raise ValueError("min_size cannot be negative")
    connectivity = connectivity or choices[0]
    job = _stitch.Job(_fleet(urls, token, timeout),
                      {**_checked(options, CHUNK_OPTIONS), "connectivity": connectivity},
                      choices.index(connectivity) + 1, min_size or 0, array.shape, array.numblocks)
    if not array.size:
        return da.zeros(array.shape, chunks=array.chunks, dtype=np.int32), 0

    places = _places(array)
    tables = _persist(_tables(job, array, places), progress)
    count = int(tables.max().compute())
    dtype = _stitch.label_dtype(count)

    name = "skerry-relabel-" + uuid.uuid4().hex
    tasks = {(name, *place.cell): (_Call(_stitch.relabel, job, place, dtype),
                                   (array.name, *place.cell), (tables.name, place.number))
             for place in places}
    graph = HighLevelGraph.from_collections(name, tasks, [array, tables])
    return da.Array(graph, name, array.chunks, dtype=dtype), count


def _parts(edges: Any) -> list[Any]:
    if isinstance(edges, da.Array):
        if edges.ndim != 2 or edges.shape[1] not in (2, 3):
            raise ValueError(f"edges are rows of (u, v) or (u, v, weight), not {edges.shape}")
        whole_rows = edges.rechunk({1: -1}) if edges.numblocks[1] > 1 else edges
        return list(whole_rows.to_delayed().ravel())
    if hasattr(edges, "to_delayed"):
        return list(edges.to_delayed())
    if isinstance(edges, np.ndarray) or is_table(edges):
        edges = [edges]
    return [part if isinstance(part, Delayed) else delayed(part, traverse=False) for part in edges]


def components(edges: Any, urls: str | Sequence[str], *, num_vertices: int | None = None,
               token: str | None = None, timeout: float = 600, progress: bool = False,
               **options: Any) -> tuple[pandas.Series[int], int]:
    """Returns (labels, count) for a partitioned edge list, ignoring direction.

    `edges` is a Dask DataFrame, a Dask array of pairs, or a list of parts, which may be delayed.
    `labels` is a pandas Series indexed by ascending id and numbered as scipy numbers components.
    With `num_vertices`, the ids are that whole range. `options` are `columns` and `min_weight`.
    """
    import pandas

    fleet, options = _fleet(urls, token, timeout), _checked(options, PART_OPTIONS)
    forests = [delayed(_Call(_forests.reduce_part, fleet, turn, options))(part)
               for turn, part in enumerate(_parts(edges))]
    if num_vertices is not None or not forests:
        forests.append(delayed(_forests.declared)(num_vertices or 0))
    while len(forests) > 1:
        groups = [forests[start:start + FORESTS_PER_MERGE]
                  for start in range(0, len(forests), FORESTS_PER_MERGE)]
        forests = [delayed(_Call(_forests.merge, fleet, turn))(group) if group[1:] else group[0]
                   for turn, group in enumerate(groups)]

    vertices, labels = _persist(forests[0], progress).compute()
    if num_vertices is not None and len(vertices) != num_vertices:
        stray = next(vertex for vertex in (vertices[0], vertices[-1])
                     if vertex not in range(num_vertices))
        raise ValueError(f"the id {stray!r} is not among the num_vertices={num_vertices} from 0")
    series = pandas.Series(labels, pandas.Index(vertices, name="vertex"), name="label")
    return series, int(labels.max(initial=-1)) + 1
