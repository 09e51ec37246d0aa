"""Hands plain functions to Dask, in ways that its old and new releases share."""

from __future__ import annotations

import functools
import inspect
import operator
import sys
from typing import Any, Callable, Sequence

import dask
from dask.base import get_scheduler
from dask.delayed import Delayed, delayed
from dask.diagnostics import ProgressBar

from .._options import spelled

ROUTE = "route"  # the column by which rows are shuffled
MOST_BRANCHES = 64  # a shuffle of more partitions takes several stages


def checked(options: dict[str, Any], allowed: Sequence[str], across: str) -> dict[str, Any]:
    options = spelled(options)
    for name in options:
        if name not in allowed:
            raise TypeError(f"{name}= does not work across {across}; the options that do are "
                            f"{', '.join(allowed)}, and those in the signature")
    return options


def at_least(least: int, name: str, value: int | None) -> int | None:
    if value is not None and operator.index(value) < least:
        raise ValueError(f"{name} must be at least {least}")
    return value


class Call:
    """A function with its leading arguments, hidden from Dask so that none is taken for a key."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.__name__ = function.__name__
        self._call = functools.partial(function, *arguments)

    def __call__(self, *inputs: Any) -> Any:
        return self._call(*inputs)


def task(function: Callable[..., Any], *arguments: Any) -> Callable[..., Delayed]:
    """Calling the result with other tasks adds their values to `arguments`."""
    return delayed(Call(function, *arguments), pure=False)


def _cluster() -> Any:
    """The distributed client that runs the tasks, if one does."""
    distributed, client = sys.modules.get("distributed"), getattr(get_scheduler(), "__self__", None)
    return client if distributed and isinstance(client, distributed.Client) else None


def persist(collections: Sequence[Any], progress: bool = False, **options: Any) -> list[Any]:
    if progress and _cluster() is None:
        with ProgressBar():
            return list(dask.persist(*collections, **options))
    kept = list(dask.persist(*collections, **options))
    if progress:
        sys.modules["distributed"].progress(kept, notebook=False)
        print()
    return kept


def keep(tasks: Sequence[Delayed], progress: bool = False) -> list[Delayed]:
    """Runs the tasks, whose values then stay on the workers.

    It waits, so that the caller holds their inputs until they have been used. A cluster cancels
    tasks whose inputs it has forgotten.
    """
    kept = persist(tasks, progress, optimize_graph=False)
    if kept and _cluster() is not None:
        sys.modules["distributed"].wait(kept)
    return kept


def gather(tasks: Sequence[Delayed]) -> list[Any]:
    return list(dask.compute(*tasks, optimize_graph=False))


def item(place: int, tuples: Sequence[Delayed]) -> list[Delayed]:
    return [task(_item, place)(each) for each in tuples]


def _item(place: int, value: Sequence[Any]) -> Any:
    return value[place]


def lengths(tables: Sequence[Delayed]) -> list[int]:
    return gather([task(len)(table) for table in tables])


def in_every_process(function: Callable[[], None]) -> None:
    if (client := _cluster()) is None:
        function()
    else:
        client.run(function, on_error="ignore")  # a worker that has died holds nothing


def _own_types() -> Any:
    """Dask would otherwise make text of every column of objects."""
    return dask.config.set({"dataframe.convert-string": False})


def as_frame(tables: Sequence[Delayed], empty: Any) -> Any:
    import dask.dataframe as dd

    kept = keep(tables)
    if _cluster() is not None:  # futures spare Dask the merging of graphs
        kept = [sys.modules["distributed"].futures_of(table)[0] for table in kept]
    with _own_types():
        return dd.from_delayed(kept, meta=empty, verify_meta=False)


def shuffle(tables: Sequence[Delayed], empty: Any, count: int) -> list[Delayed]:
    """As `count` tables. Rows with equal routes meet, at the same place in any such shuffle."""
    if len(tables) == count == 1:
        return list(tables)
    with _own_types():
        frame = as_frame(tables, empty.assign(**{ROUTE: 0}).astype({ROUTE: "uint32"}))
        parameters = inspect.signature(frame.shuffle).parameters
        # The other methods cannot carry every type of id, or cannot leave one machine.
        method = {"shuffle_method" if "shuffle_method" in parameters else "shuffle": "tasks"}
        shuffled = frame.shuffle(ROUTE, npartitions=count, ignore_index=True,
                                 max_branch=MOST_BRANCHES, **method)
        return keep(shuffled.to_delayed())
