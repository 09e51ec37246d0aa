"""Connected components of arrays and graphs too large for one GPU, on several daemons.

Tasks run on whichever Dask scheduler is current: a distributed cluster, or threads.
"""

from __future__ import annotations

import functools
import itertools
import math
import operator
import os
import sys
import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Any, Callable, Literal, Sequence, overload

import dask.array as da
import numpy as np
from dask.base import get_scheduler
from dask.delayed import Delayed, delayed
from dask.diagnostics import ProgressBar
from dask.highlevelgraph import HighLevelGraph

from . import _forests, _frames, _stitch
from ._fleet import Fleet
from ._inputs import is_file
from ._options import AXES, CONNECTIVITIES, as_list, as_text, spelled
from ._piece_stats import Stats
from ._tables import is_table

if TYPE_CHECKING:
    import pandas

__all__ = ["components", "label"]

# Options whose meaning within a chunk is their meaning in the whole.
CHUNK_OPTIONS = ("connectivity", "mode", "threshold", "background", "invert", "algorithm")
PART_OPTIONS = ("columns", "source_columns", "target_columns", "weight_column", "min_weight",
                "bipartite", "format", "header", "ids")
FORESTS_PER_MERGE = 16


def _fleet(urls: str | Sequence[str], token: str | None, timeout: float) -> Fleet:
    listed = (urls,) if isinstance(urls, str) else tuple(urls)
    if not listed:
        raise ValueError("urls must name at least one daemon")
    return Fleet(listed, token, timeout)


def _checked(options: dict[str, Any], allowed: Sequence[str]) -> dict[str, Any]:
    options = spelled(options)
    for name in options:
        if name not in allowed:
            raise TypeError(f"{name}= does not work across chunks; the daemon's options that do "
                            f"are {', '.join(allowed)}, and those in the signature")
    return options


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


def _tables(job: _stitch.Job, array: da.Array, intensity: da.Array | None,
            places: list[_stitch.Place]) -> da.Array:
    """For each chunk, a block that maps its own labels to the final ones; and last, the Summary.

    The tasks are written out, since as many `delayed` calls would take quadratic time to combine.
    """
    suffix = uuid.uuid4().hex
    tasks: dict[Any, Any] = {}

    def key(step: str, number: int = 0) -> tuple[str, int]:
        return f"skerry-{step}-{suffix}", number

    def keys(step: str, numbers: range) -> list[tuple[str, int]]:
        return [key(step, number) for number in numbers]

    inputs = [array] if intensity is None else [array, intensity]
    parts = [part for part in _stitch.Survey._fields if part != "stats" or job.wants_stats]
    number_of = {place.cell: place.number for place in places}
    steps = _stitch.forward_steps(array.ndim, job.reach)
    for place in places:
        n = place.number
        tasks[key("survey", n)] = (_Call(_stitch.survey, job, place),
                                   *((each.name, *place.cell) for each in inputs))
        for part in parts:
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

    measured = everywhere if job.wants_stats else range(0)
    tasks[key("table", len(places))] = (_stitch.summarise, key("number"), keys("table", measured),
                                        keys("stats", measured))
    name = key("table")[0]
    return da.Array(HighLevelGraph.from_collections(name, tasks, inputs), name,
                    chunks=((math.nan,) * (len(places) + 1),), dtype=np.int64)


def _chunk_options(rank: int, given: dict[str, Any]) -> dict[str, Any]:
    options = {"connectivity": CONNECTIVITIES[rank][0], **_checked(given, CHUNK_OPTIONS)}
    if options["connectivity"] not in CONNECTIVITIES[rank]:
        raise ValueError(f"in {rank}-D, connectivity is one of {CONNECTIVITIES[rank]}")
    for name, word in (("threshold", "otsu"), ("mode", "given")):
        if str(options.get(name)) == word:
            raise ValueError(f"{name}={word!r} does not work across chunks")
    return options


def _border_axes(rank: int, clear_border: Any) -> tuple[int, ...]:
    letters = AXES[-rank:]
    given = spelled({"clear_border": clear_border}).get("clear_border")
    if given is None or as_text(given) in ("false", "0"):
        return ()
    named = set(letters if as_text(given) in ("true", "1") else as_text(given).replace(",", ""))
    if not named <= set(letters):
        raise ValueError("clear_border is a flag, one for each axis, or some of "
                         + ",".join(letters))
    return tuple(axis for axis, letter in enumerate(letters) if letter in named)


def _at_least(least: int, name: str, value: int | None) -> int | None:
    if value is not None and operator.index(value) < least:
        raise ValueError(f"{name} must be at least {least}")
    return value


def _intensity_chunks(intensity: Any, array: da.Array) -> da.Array | None:
    if intensity is None:
        return None
    if intensity.shape != array.shape:
        raise ValueError(f"intensity has the shape {intensity.shape}, and the array {array.shape}")
    if isinstance(intensity, da.Array):
        return intensity.rechunk(array.chunks)
    return da.from_array(intensity, array.chunks, name=False)


@overload
def label(array: Any, urls: str | Sequence[str], *, stats: Literal[True],
          **options: Any) -> tuple[da.Array, int, Stats]: ...


@overload
def label(array: Any, urls: str | Sequence[str], *, stats: Literal[False] = False,
          **options: Any) -> tuple[da.Array, int]: ...


def label(array: Any, urls: str | Sequence[str], *, connectivity: int | None = None,
          min_size: int | None = None, token: str | None = None, timeout: float = 600,
          progress: bool = False, max_size: int | None = None, largest: int | None = None,
          clear_border: Any = False, stats: bool = False, intensity: Any = None,
          **options: Any) -> tuple[Any, ...]:
    """Returns (labels, count) as scipy.ndimage.label would for the whole Dask or Zarr array.

    The call reads every chunk once and joins them. `labels` is lazy, and reads each chunk again.
    It is int32, or int64 if `count` needs that. With `stats`, a dict of columns comes third, and
    has the intensities of the array `intensity` if that is given. `options` are `structure`,
    `mode`, `threshold`, `background`, `invert` and `algorithm`. A daemon that is silent for
    `timeout` seconds is passed over.
    """
    if intensity is not None and not stats:
        raise TypeError("intensity= adds columns to the table; give stats=True too")
    measures_itself = intensity is array
    array = _as_chunks(array)
    options = _chunk_options(array.ndim, {"connectivity": connectivity, **options})
    filters = _stitch.Filters(_at_least(0, "min_size", min_size) or 0,
                              _at_least(1, "max_size", max_size), _at_least(1, "largest", largest),
                              _border_axes(array.ndim, clear_border))
    job = _stitch.Job(_fleet(urls, token, timeout), options,
                      CONNECTIVITIES[array.ndim].index(options["connectivity"]) + 1, array.shape,
                      array.numblocks, filters, stats, None if intensity is None else "intensity")
    second = None if measures_itself else _intensity_chunks(intensity, array)
    if not array.size:
        labels = da.zeros(array.shape, chunks=array.chunks, dtype=np.int32)
        return (labels, 0, _stitch.empty_stats(job, array, second)) if stats else (labels, 0)

    places = _places(array)
    tables = _persist(_tables(job, array, second, places), progress)
    count, columns = tables.to_delayed()[-1].compute()
    dtype = _stitch.label_dtype(count)

    name = "skerry-relabel-" + uuid.uuid4().hex
    tasks = {(name, *place.cell): (_Call(_stitch.relabel, job, place, dtype),
                                   (array.name, *place.cell), (tables.name, place.number))
             for place in places}
    graph = HighLevelGraph.from_collections(name, tasks, [array, tables])
    labels = da.Array(graph, name, array.chunks, dtype=dtype)
    return (labels, count, columns) if stats else (labels, count)


def _parts(edges: Any) -> list[Any]:
    if isinstance(edges, da.Array):
        if edges.ndim != 2 or edges.shape[1] not in (2, 3):
            raise ValueError(f"edges are rows of (u, v) or (u, v, weight), not {edges.shape}")
        whole_rows = edges.rechunk({1: -1}) if edges.numblocks[1] > 1 else edges
        return list(whole_rows.to_delayed().ravel())
    if hasattr(type(edges), "to_delayed"):
        return list(edges.to_delayed())
    if isinstance(edges, (str, os.PathLike)) and (folder := Path(edges).expanduser()).is_dir():
        edges = sorted(folder.rglob("*.parquet"))
        if not edges:
            raise ValueError(f"the folder {folder} holds no .parquet file; list the files to read")
    elif isinstance(edges, np.ndarray) or is_table(edges) or is_file(edges):
        edges = [edges]
    return [part if isinstance(part, Delayed) else delayed(part, traverse=False) for part in edges]


def components(edges: Any, urls: str | Sequence[str], *, num_vertices: int | None = None,
               token: str | None = None, timeout: float = 600, progress: bool = False,
               vertices: Any = None, **options: Any) -> tuple[pandas.Series[int], int]:
    """Returns (labels, count) for a partitioned edge list, ignoring direction.

    `edges` is a Dask DataFrame, a Dask array of pairs, a folder of Parquet files, or a list of
    parts: any tables, files or pairs that Client.label takes, which may be delayed. `labels` is a
    pandas Series indexed by ascending id and numbered as scipy numbers components. With
    `num_vertices`, the ids are that whole range; `vertices` adds ids that may have no edge.
    `options` say how each part is read, as `columns`, `bipartite` and `min_weight` do.
    """
    fleet, options = _fleet(urls, token, timeout), _checked(options, PART_OPTIONS)
    if len(as_list(options.get("min_weight"))) > 1:
        raise ValueError("across parts, min_weight is one number")
    if num_vertices is not None and vertices is not None:
        raise ValueError("give num_vertices or vertices, not both")
    parts = _parts(edges) or ([] if vertices is None else [delayed([], traverse=False)])
    forests = [delayed(_Call(_forests.reduce_part, fleet, turn,
                             options if turn else {**options, "vertices": vertices}))(part)
               for turn, part in enumerate(parts)]
    if num_vertices is not None or not forests:
        forests.append(delayed(_forests.declared)(num_vertices or 0))
    stars = delayed(_forests.stars)
    while len(forests) > 1:
        groups = [forests[start:start + FORESTS_PER_MERGE]
                  for start in range(0, len(forests), FORESTS_PER_MERGE)]
        forests = [delayed(_Call(_forests.merge, fleet, turn))(list(map(stars, group)))
                   if group[1:] else group[0] for turn, group in enumerate(groups)]

    ids, labels = _persist(forests[0], progress).compute()
    series = _frames.to_pandas({**ids, "label": labels}).set_index(list(ids))["label"]
    if num_vertices is not None and len(series) != num_vertices:
        stray = next(vertex for vertex in series.index[[0, -1]].tolist()
                     if vertex not in range(num_vertices))
        raise ValueError(f"the id {stray!r} is not among the num_vertices={num_vertices} from 0")
    return series, int(labels.max(initial=-1)) + 1
