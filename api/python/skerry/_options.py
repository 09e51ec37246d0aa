"""Options, from the ways that Python spells them to text. Their meaning is left to the core."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import type_name

# By rank, the connectivity at which neighbours may differ along one, two or three axes.
CONNECTIVITIES = {2: (4, 8), 3: (6, 18, 26)}
AXES = "zyx"
# The options under which a labelling or a search asks of a pixel only whether it is zero.
BLIND_TO_VALUES = {
    "input", "connectivity", "periodic", "batch", "fill_holes", "split", "expand", "clear_border",
    "min_size", "max_size", "min_physical_size", "max_physical_size", "largest", "spacing",
    "label_dtype", "fields", "algorithm", "profile", "max_depth", "separately"}


def as_text(value: Any) -> str:
    if type(value) is str:
        return value
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value[()]
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, np.floating):
        return repr(float(value))  # NumPy prints the fewest digits for the value's own type
    if isinstance(value, (tuple, list, np.ndarray)):
        return ",".join(map(as_text, value))
    return str(value)


def as_list(value: Any) -> list[Any]:
    if isinstance(value, str):
        return value.split(",")
    return [] if value is None else list(value) if np.iterable(value) else [value]


def is_on(value: Any) -> bool:
    """For the few flags that change how Python's objects are read. The core refuses other words."""
    return value is not None and as_text(value).lower() in ("true", "1", "yes")


def connectivity_of(structure: ArrayLike, rank: int) -> int:
    given = np.asarray(structure, bool)
    axes_moved = np.abs(np.indices((3,) * rank) - 1).sum(axis=0)
    for reach, connectivity in enumerate(CONNECTIVITIES.get(max(rank, 2), ()), 1):
        if given.shape == axes_moved.shape and \
                np.array_equal(given | (axes_moved == 0), axes_moved <= reach):
            return connectivity
    raise ValueError(f"structure must be scipy.ndimage.generate_binary_structure({rank}, n)")


def _axes(name: str, value: Any, rank: int | None) -> Any:
    """A flag for each axis becomes the letters of those that are set."""
    flags = as_list(value)
    if not np.iterable(value) or not all(isinstance(flag, (bool, np.bool_)) for flag in flags):
        return value
    if len(flags) not in ((rank,) if rank else CONNECTIVITIES):
        raise ValueError(f"{name} needs a flag for each of the image's {rank or '2 or 3'} axes")
    return [axis for axis, flag in zip(AXES[len(AXES) - len(flags):], flags) if flag] or False


def image_rank(ndim: int, options: dict[str, Any]) -> int:
    """Of each image in an array, without the axes of a batch and of colour."""
    return ndim - is_on(options.get("batch")) - (options.get("channel") is not None)


def spelled(given: dict[str, Any], ndim: int | None = None) -> dict[str, Any]:
    """None leaves an option at its default, except for `background`, where it means none.

    `ndim` is the input's, if it is an array.
    """
    options = {name: value for name, value in given.items() if value is not None}
    if "output" in options:
        raise TypeError("output= does not apply: the result holds NumPy arrays")
    if given.get("background", 0) is None and "threshold" not in options:
        options["background"] = "none"
    for name in ("label_dtype", "dtype"):
        if not isinstance(options.get(name, ""), str):
            options[name] = type_name(options[name])
    for name in ("periodic", "clear_border"):
        if name in options:
            options[name] = _axes(name, options[name], ndim and image_rank(ndim, options))
    if "structure" in options:
        if "connectivity" in options:
            raise TypeError("give structure or connectivity, not both")
        structure = options.pop("structure")
        options["connectivity"] = connectivity_of(structure, np.ndim(structure))
    return options
