"""The components of a graph that comes in parts."""

from __future__ import annotations

from typing import Any, NamedTuple, Sequence

import numpy as np
import pandas as pd
from dask.delayed import Delayed

from .._edge_lists import are_tuples
from .._graphs import has_keys
from .._options import as_list, as_text
from . import contraction, ids, parts, records
from .fleet import Fleet, Urls
from .forests import Work
from .ids import Form
from .parts import Read, Reader
from .scheduling import as_frame, at_least, checked, gather, keep, lengths, task


class Forests(NamedTuple):
    work: Work
    by_threshold: list[list[Delayed]]
    rows: int  # at any one threshold


def _check_range(count: int, reads: list[Read]) -> list[Read]:
    for read in reads:
        listed, *further = read.vertices.values()
        if further:
            raise ValueError("num_vertices does not go with keys or bipartite")
        for vertex in listed[:1].tolist() + listed[-1:].tolist():
            if not isinstance(vertex, int) or not 0 <= vertex < count:
                raise ValueError(f"the id {vertex!r} is not among the num_vertices={count} from 0")
    return reads


def _read_edges(reader: Reader, most: int, tables: Sequence[Delayed], num_vertices: int | None,
                vertices: Any) -> list[Delayed]:
    """`vertices` are keys, which only a request with edges knows how to read."""
    first = Reader(reader.fleet, {**reader.options, "vertices": vertices})
    reads = [task(parts.read_edges, reader if turn else first, turn, most)(table)
             for turn, table in enumerate(tables)]
    return reads if num_vertices is None else \
        [task(_check_range, num_vertices)(read) for read in reads]


def _lists(vertices: Any, num_vertices: int | None, most: int) -> list[Delayed]:
    if num_vertices is not None:
        return [task(range, start, min(start + most, num_vertices))()
                for start in range(0, num_vertices, most)]
    if hasattr(type(vertices), "to_delayed"):
        listed = vertices.to_delayed()
        return list(listed.ravel() if isinstance(listed, np.ndarray) else listed)
    return [] if vertices is None else [parts.as_task(vertices)]


def _forests(edges: Any, fleet: Fleet, options: dict[str, Any], num_vertices: int | None,
             vertices: Any, part_size: int | None, progress: bool) -> Forests:
    are_records = options.get("link_by") is not None
    options = checked(options, records.RECORD_OPTIONS if are_records else parts.READING_OPTIONS,
                      "parts of records" if are_records else "parts")
    at_least(0, "num_vertices", num_vertices)
    if num_vertices is not None and (vertices is not None or are_records):
        raise ValueError("num_vertices goes with neither vertices nor link_by")
    reader, tables = Reader(fleet, options), parts.parts_of(edges)
    most = parts.request_size(fleet, at_least(parts.FEWEST_EDGES, "part_size", part_size))
    is_keyed = bool(tables) and not are_records and (has_keys(options) or are_tuples(vertices))
    if are_records:
        tables = records.opened(options, tables)
        reads = [task(records.read, reader, turn, most)(part) for turn, part in enumerate(tables)]
    else:
        reads = _read_edges(reader, most, tables, num_vertices, vertices if is_keyed else None)
    lists = [] if is_keyed else _lists(vertices, num_vertices, most)
    reads += [task(parts.read_vertices, reader, turn, most)(listed)
              for turn, listed in enumerate(lists if lists or reads else [task(list)()])]

    reads = keep(reads, progress)
    work, rows = parts.agree(fleet, most, reads)
    linked = records.across_parts(work, options, tables) if are_records and tables else []
    by_threshold = [[task(parts.forest, work.form, threshold)(read) for read in reads] + linked
                    for threshold in range(len(as_list(options.get("min_weight"))) or 1)]
    return Forests(work, by_threshold, rows + sum(lengths(linked)))


def _table(form: Form, headings: Sequence[str], answers: Sequence[pd.DataFrame],
           dropped: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """One partition of the result, from its answers at each threshold."""
    vertices = ids.columns(answers[0], form.names)
    result = dict(zip(form.names, form.decoded(vertices)))
    for number, (heading, pairs) in enumerate(zip(headings, answers)):
        found = ids.columns(pairs, form.others)
        if number:
            found = ids.taken(found, ids.places(vertices, ids.columns(pairs, form.names)))
        absent = ids.places(found, ids.columns(dropped[number], form.names)) >= 0 \
            if dropped else None
        names = [f"{heading}_side" if name == "side" else name.replace("vertex", heading)
                 for name in form.names]
        result.update(zip(names, form.decoded(found, absent)))
    return ids.table_of(result, result.values())


def representatives(edges: Any, urls: Urls = None, *, min_size: int | None = None,
                    num_vertices: int | None = None, vertices: Any = None,
                    part_size: int = parts.PART_SIZE, token: str | None = None,
                    timeout: float = 600, progress: bool = False, **options: Any) -> Any:
    """Returns a Dask DataFrame of each `vertex` and its `representative`, in no particular order.

    That is the lowest id in its component, or null if that has fewer than `min_size` vertices.
    `edges` is a Dask DataFrame, a Dask array of pairs, a folder of Parquet files, or a list of
    parts: any tables, files or pairs that Client.label takes, which may be delayed. With
    `num_vertices`, the ids are that whole range; `vertices` adds ids that may have no edge.
    `options` say how each part is read, as `columns`, `bipartite`, `link_by` and `min_weight` do.
    Several of `min_weight` give a column each. No request has more than `part_size` edges.
    """
    at_least(0, "min_size", min_size)
    work, by_threshold, rows = _forests(edges, Fleet.at(urls, token, timeout), options,
                                        num_vertices, vertices, part_size, progress)
    form, weights = work.form, as_list(options.get("min_weight"))
    headings = [f"representative_{as_text(weight)}" for weight in weights] if weights[1:] \
        else ["representative"]
    answers = [contraction.solve(work, by_threshold.pop(0), rows, progress) for _ in headings]
    dropped = [contraction.dropped(form, each, min_size) for each in answers] if min_size else []
    tables = [task(_table, form, headings)([each[place] for each in answers],
                                           [each[place] for each in dropped])
              for place in range(len(answers[0]))]
    return as_frame(tables, _table(form, headings, [form.empty(form.names, form.others)]
                                   * len(answers), [form.empty(form.names)] * len(dropped)))


def components(edges: Any, urls: Urls = None, *, num_vertices: int | None = None,
               token: str | None = None, timeout: float = 600, progress: bool = False,
               vertices: Any = None, part_size: int | None = None,
               **options: Any) -> tuple[pd.Series[int], int]:
    """Returns (labels, count) for the graph that `representatives` would take.

    `labels` is a pandas Series, indexed by ascending id and numbered as scipy numbers components.
    So the vertices must fit in this process, though not on one device.
    """
    if len(as_list(options.get("min_weight"))) > 1:
        raise ValueError("for components, min_weight is one number; representatives takes several")
    work, (found,), rows = _forests(edges, Fleet.at(urls, token, timeout), options, num_vertices,
                                    vertices, part_size, progress)
    form = work.form
    if rows <= work.most_edges:  # the engine has then sorted and numbered them
        table = gather(keep([contraction.merged(work, found)], progress))[0]
        listed, firsts = ids.columns(table, form.names), table["first"].to_numpy()
        labels = (np.cumsum(firsts == np.arange(len(firsts))) - 1)[firsts]
    else:
        table = pd.concat(gather(contraction.solve(work, found, rows, progress)), ignore_index=True)
        order = form.ascending(ids.columns(table, form.names))
        listed = ids.taken(ids.columns(table, form.names), order)
        labels = ids.codes(ids.taken(ids.columns(table, form.others), order))
    table = ids.table_of([*form.names, "label"], [*form.decoded(listed), labels.astype(np.int32)])
    return table.set_index(list(form.names))["label"], int(labels.max(initial=-1)) + 1
