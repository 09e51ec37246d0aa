"""NumPy arrays and lists of Python objects as typed columns."""

from __future__ import annotations

import decimal
import itertools
import numbers
import os
from typing import Any, Sequence, Union

import numpy as np
from numpy.typing import NDArray

from ._inputs import TEXT, Chunk, Column, Text

EXACT_IN_A_FLOAT = 2**53
NUMBERS = (numbers.Real, decimal.Decimal, np.bool_)
MISSING_TYPES = ("NoneType", "NAType", "NaTType", "MaskedConstant")

# Cells that are still Python objects get their type once the stand-ins for all of them are known.
Draft = Union[Column, Sequence[Any]]


def in_order(ids: list[Any]) -> list[Any]:
    """Ascending, if they can be compared."""
    try:
        return sorted(ids)
    except TypeError:
        return ids


def object_array(items: Sequence[Any]) -> NDArray[Any]:
    array = np.empty(len(items), object)
    for position, item in enumerate(items):  # one by one, or tuples would become rows
        array[position] = item
    return array


def _is_plain(kind: type) -> bool:
    return issubclass(kind, (str, *NUMBERS)) or kind.__name__ in MISSING_TYPES


def _integer_type(integers: Sequence[int]) -> type | None:
    low, high = min(integers, default=0), max(integers, default=0)
    if -2**63 <= low and high < 2**63:
        return np.int64
    return np.uint64 if 0 <= low and high < 2**64 else None


class StandIns:
    """Text that stands for ids of types that the core lacks, and that sorts as they do.

    Beside text, integers would sort as text. So they get stand-ins too, if the columns are
    `complete`: if no id is anywhere else.
    """

    def __init__(self, columns: Sequence[Sequence[Any]] = (), complete: bool = False) -> None:
        types = set(map(type, itertools.chain(*columns)))
        others = {kind for kind in types if not _is_plain(kind) and kind.__hash__ is not None}
        if complete and int in types and not any(issubclass(kind, str) for kind in types):
            integers = [cell for cell in itertools.chain(*columns) if type(cell) is int]
            if others or _integer_type(integers) is None:
                others |= {kind for kind in types if issubclass(kind, numbers.Integral)}
        found = dict.fromkeys(cell for cell in itertools.chain(*columns)
                              if type(cell) in others) if others else {}
        mark = "\x01" + os.urandom(6).hex() if found else ""  # which none of the caller's ids has
        self._texts = {cell: f"{mark}{rank:010}" for rank, cell in enumerate(in_order(list(found)))}

    def __bool__(self) -> bool:
        return bool(self._texts)

    def __contains__(self, cell: Any) -> bool:
        return cell in self._texts

    def text_for(self, cell: Any) -> Any:
        return self._texts.get(cell, cell)

    def originals(self) -> dict[str, Any]:
        return {text: cell for cell, text in self._texts.items()}


NO_STAND_INS = StandIns()


def valid_in(chunk: Chunk) -> NDArray[np.bool_]:
    if chunk.validity is None:
        return np.ones(len(chunk.values), bool)
    bits = np.unpackbits(chunk.validity, bitorder="little").view(bool)
    return bits[chunk.first_bit:chunk.first_bit + len(chunk.values)]


def cells_of(draft: Draft) -> Sequence[Any]:
    """As Python objects, with None for those that are missing."""
    if not isinstance(draft, Column):
        return draft
    return [cell if valid else None for chunk in draft.chunks
            for cell, valid in zip(chunk.values.tolist(), valid_in(chunk).tolist())]


def _validity(valid: Any) -> NDArray[np.uint8] | None:
    return None if valid is None or np.all(valid) else np.packbits(valid, bitorder="little")


def from_numbers(values: NDArray[Any], valid: Any = None) -> Column:
    dtype = values.dtype.newbyteorder("<") if values.itemsize <= 8 else np.dtype("<f8")
    return Column(dtype.kind, dtype.itemsize,
                  [Chunk(np.ascontiguousarray(values, dtype), _validity(valid))])


def from_strings(strings: Sequence[str], valid: Any = None) -> Column:
    joined = "".join(strings)
    sizes = map(len, strings) if joined.isascii() else map(len, map(str.encode, strings))
    offsets = np.zeros(len(strings) + 1, np.int64)
    np.cumsum(np.fromiter(sizes, np.int64, len(strings)), out=offsets[1:])
    text = Text(offsets, np.frombuffer(joined.encode(), np.uint8))
    return Column(TEXT, offsets.itemsize, [Chunk(text, _validity(valid))])


def _from_integers(integers: Sequence[int], valid: Any = None) -> Column:
    dtype = _integer_type(integers)
    if dtype is None:
        return from_strings(list(map(str, integers)), valid)
    return from_numbers(np.array(integers, dtype), valid)


def _plain(cell: Any, stand_ins: StandIns) -> str | int | float | None:
    if isinstance(cell, str):
        return cell or None
    if not _is_plain(type(cell)) or stand_ins and cell in stand_ins:
        return str(stand_ins.text_for(cell))
    if isinstance(cell, (numbers.Integral, np.bool_)):
        return int(cell)
    if not isinstance(cell, NUMBERS) or cell != cell:
        return None
    number = float(cell)
    exact = abs(number) < EXACT_IN_A_FLOAT or isinstance(cell, decimal.Decimal)
    return int(cell) if number.is_integer() and exact else number


def as_codes(cells: Sequence[Any]) -> Draft:
    """Equal objects get equal numbers. Numbers and text need none."""
    if all(_is_plain(kind) or kind.__hash__ is None for kind in set(map(type, cells))):
        return cells
    seen: dict[Any, int] = {}
    codes = np.array([-1 if _plain(cell, NO_STAND_INS) is None else seen.setdefault(cell, len(seen))
                      for cell in cells])
    return from_numbers(codes, codes >= 0)


def _as_strings(plain: list[Any]) -> Column:
    return from_strings(["" if cell is None else str(cell) for cell in plain],
                        np.array([cell is not None for cell in plain]))


def as_text_column(draft: Draft, stand_ins: StandIns) -> Column:
    return _as_strings([_plain(cell, stand_ins) for cell in cells_of(draft)])


def from_objects(cells: Sequence[Any], stand_ins: StandIns) -> Column:
    """In the one type that holds every cell exactly, which is text if no other does."""
    types = set(map(type, cells))
    if types == {str}:
        return from_strings(cells)
    if types <= {int} and not stand_ins:
        return _from_integers(cells)
    if len(types) == 1 and isinstance(cells[0], (float, np.number)) and not stand_ins:
        return from_numbers(np.array(cells))
    if any(kind.__hash__ is None and not _is_plain(kind) for kind in types):
        return Column()  # lists and dictionaries are neither ids nor weights

    plain: list[Any] = [_plain(cell, stand_ins) for cell in cells]
    types = set(map(type, plain))
    if not types & {str, float}:
        return _from_integers([cell or 0 for cell in plain],
                              np.array([cell is not None for cell in plain]))
    if str not in types and all(abs(cell) < EXACT_IN_A_FLOAT for cell in plain
                                if isinstance(cell, int)):
        return from_numbers(np.array(plain, np.float64))
    return _as_strings(plain)
