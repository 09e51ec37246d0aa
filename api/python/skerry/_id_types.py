"""Numbers that lie among text ids. The core reads them as text, and they come back as numbers."""

from __future__ import annotations

import re
from typing import Any, Sequence

import numpy as np
from numpy.typing import NDArray

from ._cells import NUMBERS, Draft, valid_in
from ._errors import ambiguous
from ._inputs import LEFT_OUT, TEXT, Chunk, Column, Text

INTEGER = re.compile(r"0|-?[1-9][0-9]*")


def _types(cells: Sequence[Any]) -> set[type]:
    """Of the cells that are not missing, which are NaN and empty strings."""
    types = set(map(type, cells))
    if types <= {int} or types == {str}:
        return types
    return {type(cell) for cell in cells if isinstance(cell, str) and cell
            or isinstance(cell, NUMBERS) and cell == cell}


def _has_a_value(chunk: Chunk) -> bool:
    values: Any = chunk.values
    if chunk.validity is None and len(values) and values[0] == values[0]:
        return True
    return bool(np.any(valid_in(chunk) & (values == values)))


def has_numbers(draft: Draft) -> bool:
    if isinstance(draft, Column):
        return draft.kind not in (TEXT, LEFT_OUT) and any(map(_has_a_value, draft.chunks))
    return any(issubclass(kind, NUMBERS) for kind in _types(draft))


def has_text(draft: Draft) -> bool:
    if isinstance(draft, Column):
        return draft.kind == TEXT
    return any(issubclass(kind, str) for kind in _types(draft))


def are_mixed(drafts: Sequence[Draft]) -> bool:
    return any(map(has_text, drafts)) and any(map(has_numbers, drafts))


def _integer_texts(text: Text, valid: Any = True) -> dict[int, str]:
    """By their places. Only the strings that start and end like an integer become objects."""
    offsets = text.offsets - text.offsets[0]
    places = np.flatnonzero((offsets[1:] > offsets[:-1]) & valid)
    first, last = text.data[offsets[places]], text.data[offsets[places + 1] - 1]
    zero, nine = b"09"
    places = places[(first <= nine) & (last >= zero) & (last <= nine)]
    data = text.data.data
    spans = zip(places.tolist(), offsets[places].tolist(), offsets[places + 1].tolist())
    found = ((place, str(data[start:end], "latin-1")) for place, start, end in spans)
    return {place: string for place, string in found if INTEGER.fullmatch(string)}


def _digits_given_as_text(draft: Draft) -> set[str]:
    if not isinstance(draft, Column):
        return {cell for cell in draft if isinstance(cell, str) and INTEGER.fullmatch(cell)}
    return {string for chunk in draft.chunks if isinstance(chunk.values, Text)
            for string in _integer_texts(chunk.values, valid_in(chunk)).values()}


def _numbers_in(draft: Draft) -> set[Any]:
    if not isinstance(draft, Column):
        return {cell for cell in draft if isinstance(cell, NUMBERS)}
    return {number for chunk in draft.chunks if not isinstance(chunk.values, Text)
            for number in np.unique(chunk.values[valid_in(chunk)]).tolist()}


class IdSpace:
    """The columns whose cells are compared with one another, such as both ends of the edges."""

    def __init__(self, drafts: Sequence[Draft]) -> None:
        self.has_numbers = any(map(has_numbers, drafts))
        self.fractions: dict[str, Any] = {}
        self._digits: set[str] = set()
        if not self.has_numbers:
            return
        self.fractions = {str(float(cell)): cell for draft in drafts
                          if not isinstance(draft, Column) for cell in _numbers_in(draft)
                          if not isinstance(cell, int) and not float(cell).is_integer()}
        self._digits = set().union(*map(_digits_given_as_text, drafts))
        integers = set(map(int, self._digits))
        for draft in drafts if integers else ():
            if twice := integers & _numbers_in(draft):
                raise ambiguous(f"The ids include both the number {int(min(twice))} and the text "
                                f"'{int(min(twice))}'. If they are one id, add ids=\"string\"; if "
                                "sources and targets are different things, add bipartite=True.")

    def were_integers(self, ids: Text) -> NDArray[np.bool_]:
        marks = np.zeros(len(ids), bool)
        if self.has_numbers:
            marks[[place for place, string in _integer_texts(ids).items()
                   if string not in self._digits]] = True
        return marks
