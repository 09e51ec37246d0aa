"""Lists of ids in a reply. They become Python objects only when asked for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Union

import numpy as np
from numpy.typing import NDArray

from . import _arrow, _tensors
from ._cells import object_array
from ._inputs import Text


@dataclass
class Keys:
    """Ids of several parts. The first part of a bipartite graph's is the side."""

    parts: list[Ids]
    sided: bool


@dataclass
class Picked:
    """The ids at some positions, of which -1 is none."""

    ids: Ids
    positions: NDArray[Any]


@dataclass
class Restored:
    """Text of which some went in as integers, or stands for other objects."""

    text: Text
    integers: NDArray[np.bool_] | None
    objects: dict[str, Any]


Ids = Union[NDArray[Any], Text, Keys, Picked, Restored]
UNBUILT = (Text, Keys, Picked, Restored)


def on_host(value: Any) -> Any:
    return _tensors.to_numpy(value) if _tensors.is_tensor(value) else value


def _restored(ids: Restored) -> NDArray[Any]:
    cells = ids.text.tolist()
    built = object_array([ids.objects.get(cell, cell) for cell in cells])
    if ids.integers is not None:
        built[ids.integers] = object_array(list(map(int, built[ids.integers])))
    return built


def to_numpy(ids: Ids) -> NDArray[Any]:
    if isinstance(ids, Text):
        if _arrow.installed() is None:
            return np.array(ids.tolist(), object)
        return np.asarray(_arrow.text_array(ids).to_numpy(zero_copy_only=False))
    if isinstance(ids, Restored):
        return _restored(ids)
    if isinstance(ids, Keys):
        return object_array(list(zip(*(to_numpy(part).tolist() for part in ids.parts))))
    if isinstance(ids, Picked):
        picked, none = to_numpy(ids.ids)[ids.positions], ids.positions < 0
        if not none.any():
            return picked
        if picked.dtype.kind in "iu":
            return np.ma.array(picked, mask=none)
        picked = picked.astype(object, copy=False)
        picked[none] = None
        return picked
    return ids


def to_arrow(ids: Ids) -> Any:
    pa = _arrow.installed()
    if isinstance(ids, Text):
        return _arrow.text_array(ids)
    if isinstance(ids, Picked):
        return to_arrow(ids.ids).take(pa.array(ids.positions, mask=ids.positions < 0))
    array = to_numpy(ids)
    if array.dtype != object:
        return pa.array(array)
    try:
        return pa.array(array)
    except (pa.ArrowException, OverflowError):  # a column of Arrow's has one type
        return pa.array(map(str, array), pa.large_string())


def is_text(ids: Ids) -> bool:
    return is_text(ids.ids) if isinstance(ids, Picked) else isinstance(ids, Text)


def split(name: str, ids: Ids) -> dict[str, Ids]:
    """As the columns of a table: one, or one for each part of a key."""
    keys = ids.ids if isinstance(ids, Picked) else ids
    if not isinstance(keys, Keys):
        return {name: ids}
    count = len(keys.parts) - keys.sided
    names = [name] if count == 1 else [f"{name}_{part}" for part in range(count)]
    if keys.sided:
        names.insert(0, "side" if name == "vertex" else f"{name}_side")
    return {heading: Picked(part, ids.positions) if isinstance(ids, Picked) else part
            for heading, part in zip(names, keys.parts)}
