"""Ids in pandas tables, with a column for each part of a key, and in the same types in every table.

A table of pairs has its second id in further columns. The engine orders ids by their type, so the
parts of a graph must agree on one before any two of them meet.
"""

from __future__ import annotations

import itertools
import json
import numbers
from dataclasses import dataclass
from typing import Any, Iterable, NamedTuple, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import _arrow, _ids
from .._cells import object_array
from .._errors import ambiguous
from .._id_types import INTEGER

Array = NDArray[Any]

# A number among text travels as its digits and one of these ends, which keep it in its place in the
# engine's order: that of text, or in a key, that of its JSON.
MARK = "\x01"
ALONE, QUOTED, BARE, BARE_AND_LAST = (f"{follower}{MARK}" for follower in (MARK, "!", ",", "]"))


class Seen(NamedTuple):
    """One kind of value that a column holds."""

    column: int
    side: int  # of a bipartite graph, or else 0
    # Text, a number, digits (from a file, which may be either) or an object. Integers may also be
    # negative, unsigned (past int64) or huge (past 64 bits). Each part adds its `dtype`.
    kind: str
    dtype: Any = None  # pandas' own, if the objects are all times


def column_of(ids: _ids.Ids) -> pd.Series:
    """With pyarrow, text never becomes Python objects."""
    if _ids.is_text(ids) and _arrow.installed() is not None:
        return pd.Series(pd.arrays.ArrowExtensionArray(_ids.to_arrow(ids)), copy=False)
    array = _ids.to_numpy(ids)
    if array.dtype.kind in "iu" and array.dtype != np.uint64:
        array = array.astype(np.int64, copy=False)
    return pd.Series(array, dtype=array.dtype, copy=False)


def table_of(names: Iterable[str], columns: Iterable[Any]) -> pd.DataFrame:
    return pd.DataFrame({name: _unindexed(column) for name, column in zip(names, columns)},
                        copy=False)


def _unindexed(column: Any) -> Any:
    if not isinstance(column, pd.Series):
        return column
    return pd.Series(column.values, dtype=column.dtype, copy=False)


def columns(table: pd.DataFrame, names: Iterable[str]) -> list[pd.Series]:
    return [table[name] for name in names]


def taken(ids: Sequence[pd.Series], rows: Array) -> list[pd.Series]:
    return [pd.Series(column.values.take(rows), dtype=column.dtype, copy=False) for column in ids]


def differing(ids: Sequence[pd.Series], others: Sequence[pd.Series]) -> Array:
    """The rows in which the two are not the same id."""
    return np.flatnonzero(np.logical_or.reduce(
        [np.asarray(one.values != other.values, bool) for one, other in zip(ids, others)]))


def hashes(ids: Sequence[pd.Series], salt: int = 0) -> NDArray[np.uint64]:
    """The same in every process."""
    mixed: Any = pd.util.hash_array(np.array([salt], np.uint64))
    for column in ids:
        values = column.to_numpy()
        if values.dtype == object:
            texts = values if _is_text(column) else np.array(list(map(str, values)), object)
            values = pd.util.hash_array(texts, categorize=False)
        mixed = pd.util.hash_array(values.view(np.uint64) + mixed)
    return np.asarray(mixed)


def routes(ids: Sequence[pd.Series]) -> NDArray[np.uint32]:
    return hashes(ids).astype(np.uint32)


def codes(ids: Sequence[pd.Series]) -> Array:
    """Numbers the distinct ids in their order of appearance."""
    found = pd.factorize(ids[0].values)[0]
    for column in ids[1:]:
        pairs = found.astype(np.int64) * len(column) + pd.factorize(column.values)[0]
        found = pd.factorize(pairs)[0]
    return np.asarray(found, np.intp)


def first_rows(numbers: Array) -> Array:
    """Where each number first appears, if they do so in ascending order."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))


def places(wanted: Sequence[pd.Series], among: Sequence[pd.Series]) -> Array:
    """The row of each wanted id among distinct ones, or -1."""
    if len(wanted) == 1 and wanted[0].dtype.kind in "iu":
        return np.asarray(pd.Index(among[0]).get_indexer(wanted[0]))
    count = len(among[0])
    found = codes([pd.concat(both, ignore_index=True) for both in zip(among, wanted)])[count:]
    return np.where(found < count, found, -1)


def _is_text(column: pd.Series) -> bool:
    return not isinstance(column.dtype, np.dtype) or pd.api.types.infer_dtype(column) == "string"


def _kinds(column: pd.Series, number: str) -> set[str]:
    if not len(column):
        return set()
    if _is_text(column):
        return {"text"}
    kinds, integers = {number}, column.to_numpy()
    if column.dtype == object:
        kinds = {"text" if issubclass(kind, str) else number if issubclass(kind, numbers.Real)
                 else "object" for kind in set(map(type, column))}
        integers = np.array([0, *(cell for cell in column if isinstance(cell, int))], object)
    low, high = int(integers.min()), int(integers.max())
    ranges = {"negative": low < 0, "unsigned": high >= 2**63, "huge": low < -2**63 or high >= 2**64}
    return kinds | {kind for kind, holds in ranges.items() if holds}


def survey(ids: dict[str, pd.Series], is_typed: bool) -> set[Seen]:
    sides = {0: slice(None)} if "side" not in ids else \
        {side: ids["side"].to_numpy() == side for side in (0, 1)}
    seen = {Seen(place, side, kind) for place, column in enumerate(ids.values())
            for side, rows in sides.items()
            for kind in _kinds(column[rows], "number" if is_typed else "digits")}
    inferred = [column.infer_objects().dtype if column.dtype == object else column.dtype
                for column in ids.values()]
    return seen | {Seen(place, 0, "dtype", dtype if dtype.kind in "Mm" else None)
                   for place, dtype in enumerate(inferred)}


@dataclass(frozen=True)
class Form:
    """The types in which the ids of one graph travel."""

    names: tuple[str, ...]  # of the parts of an id, as a result has them
    seen: frozenset[Seen]

    @property
    def others(self) -> tuple[str, ...]:
        """The columns of the second id of a pair."""
        return tuple(f"other_{name}" for name in self.names)

    @property
    def pair(self) -> tuple[str, ...]:
        return self.names + self.others

    @property
    def has_objects(self) -> bool:
        return any(self._type(place) == "object" for place in range(len(self.names)))

    @property
    def mixes_types(self) -> bool:
        """Whether the same digits could be both a number and text."""
        return any(seen.kind == "number" and self._type(seen.column) == "text"
                   and seen._replace(kind="text") in self.seen for seen in self.seen)

    def _type(self, place: int) -> str:
        kinds = {seen.kind for seen in self.seen if seen.column == place}
        if "text" in kinds and "object" not in kinds:
            return "text"
        if kinds & {"object", "huge"} or kinds >= {"negative", "unsigned"}:
            return "object"
        return "uint64" if "unsigned" in kinds else "int64"

    def _type_of_times(self, place: int) -> Any:
        dtypes = {seen.dtype for seen in self.seen if seen.column == place and seen.kind == "dtype"}
        return dtypes.pop() if len(dtypes) == 1 else None

    def _ending(self, place: int, side: int, is_typed: bool) -> str:
        if Seen(place, side, "text") not in self.seen:
            return BARE_AND_LAST if place == len(self.names) - 1 else BARE
        return "" if not is_typed else ALONE if len(self.names) == 1 else QUOTED

    def _has_endings(self, place: int) -> bool:
        return self._type(place) == "text" and any(
            self._ending(place, seen.side, seen.kind == "number") for seen in self.seen
            if seen.column == place and seen.kind in ("number", "digits"))

    def encoded(self, ids: Sequence[pd.Series], is_typed: bool = True) -> list[pd.Series]:
        """Those of one part, in the types of the whole."""
        result: list[pd.Series] = []
        for place, column in enumerate(ids):
            if self._type(place) != "text":
                result.append(column if column.dtype == self._type(place)
                              else column.astype(self._type(place)))
                continue
            if not _is_text(column):
                endings = [self._ending(place, side, is_typed) for side in (0, 1)]
                sides = ids[0].tolist() if self.names[0] == "side" else [0] * len(column)
                column = pd.Series([cell if isinstance(cell, str) else f"{cell}{endings[side]}"
                                    for cell, side in zip(column.tolist(), sides)], dtype=object)
            if column.dtype == object and (pa := _arrow.installed()) is not None:
                text = pa.array(column.to_numpy(), pa.large_string())
                column = pd.Series(pd.arrays.ArrowExtensionArray(text), copy=False)
            result.append(column)
        return result

    def reorders(self, ids: Sequence[pd.Series]) -> bool:
        """Whether those of one part may be in another order in the whole, as numbers among text."""
        return any(self._type(place) == "text" and not _is_text(column)
                   for place, column in enumerate(ids))

    def _readings(self, place: int, side: int, cell: Any) -> list[Any]:
        kind = self._type(place)
        if kind == "object":
            return [cell]
        text = str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
        if kind == "text":
            return [text, text + self._ending(place, side, True)]
        fits = INTEGER.fullmatch(text) and np.iinfo(kind).min <= int(text) <= np.iinfo(kind).max
        return [int(text)] if fits else []

    def candidates(self, keys: Sequence[Sequence[Any]]) -> tuple[Array, list[pd.Series]]:
        """Every id of this form that one of the caller's might mean, and first, which one."""
        rows = [(owner, *row) for owner, key in enumerate(keys) for row in itertools.product(*(
            self._readings(place, self.names[0] == "side" and key[0], cell)
            for place, cell in enumerate(key)))]
        owners, *cells = ([row[place] for row in rows] for place in range(len(self.names) + 1))
        return np.array(owners, np.intp), self.encoded(
            [pd.Series(object_array(column), dtype=object) for column in cells])

    def empty(self, *groups: Sequence[str], **numbers: Any) -> pd.DataFrame:
        """A table with no rows, of some ids and some columns of numbers."""
        ids = self.encoded([pd.Series([], dtype=object) for _ in self.names])
        return table_of([*(name for group in groups for name in group), *numbers],
                        ids * len(groups) + [np.zeros(0, kind) for kind in numbers.values()])

    def decoded(self, ids: Sequence[pd.Series], absent: Array | None = None) -> list[pd.Series]:
        """As the caller gave them. With `absent`, in types that can hold its nulls."""
        result: list[pd.Series] = []
        for place, column in enumerate(ids):
            if self._has_endings(place):
                column = pd.Series(list(map(_without_ending, column.tolist())), dtype=object)
            elif (dtype := self._type_of_times(place)) is not None:
                column = column.astype(dtype)
            elif not isinstance(column.dtype, np.dtype):
                column = _arrow.installed().array(column).to_pandas()
            if absent is not None and column.dtype.kind in "iu":
                column = pd.Series(pd.arrays.IntegerArray(column.to_numpy(), absent))
            elif absent is not None:
                column = column.copy()
                column[absent] = None
            result.append(column)
        return result

    def ascending(self, ids: Sequence[pd.Series]) -> Array:
        """The rows in the engine's order."""
        if len(ids) == 1:
            return np.asarray(ids[0].values.argsort())
        if self.has_objects:
            return np.lexsort([pd.factorize(column.values, sort=True)[0] for column in ids[::-1]])
        return np.argsort(np.array([json.dumps(key, separators=(",", ":"), ensure_ascii=False)
                                    for key in zip(*(column.tolist() for column in ids))], object))


def _without_ending(text: str) -> Any:
    if not text.endswith((ALONE, QUOTED, BARE, BARE_AND_LAST)):
        return text
    return int(text[:-2]) if text[:-2].lstrip("-").isdecimal() else float(text[:-2])


def spellings(form: Form, ids: Sequence[pd.Series]) -> list[pd.Series]:
    """As text in which a number and its digits are alike."""
    return [pd.Series(list(map(str, column.tolist())), dtype=object)
            for column in form.decoded(ids)]


def refuse_twins(form: Form, table: pd.DataFrame) -> None:
    """`table` has ids, with every one that is spelled as one of them is."""
    ids = columns(table, form.names)
    spelled = spellings(form, taken(ids, first_rows(codes(ids))))
    twins = np.flatnonzero(table_of(form.names, spelled).duplicated())
    if len(twins):
        twin = ", ".join(column[twins[0]] for column in spelled)
        raise ambiguous(f"The ids include {twin} both as a number and as text. If they are one id, "
                        'add ids="string"; if sources and targets are different things, add '
                        "bipartite=True.")
