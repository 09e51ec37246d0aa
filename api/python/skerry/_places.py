"""A search's sources, its targets and what it avoids, from the ways that Python lists them."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._graphs import Graph, has_keys, ids_input
from ._inputs import Input
from ._options import as_text, is_on
from ._tables import is_table
from ._tensors import is_tensor

# Longer lists of places become inputs of their own, since proxies refuse a long URL.
MOST_PLACES_AS_OPTIONS = 32
MOST_CHARACTERS_AS_OPTIONS = 1000


@dataclass
class Places:
    options: dict[str, Any]
    graph: Graph | None
    shape: tuple[int, ...] | None  # of the main input, if that is an image in an array

    def read(self, role: str, given: Any) -> list[str] | Input:
        """A few places as the texts of options, or any number as an input."""
        if isinstance(given, os.PathLike) or is_table(given):
            return ids_input(given, self._is_keyed(), self.graph)
        if is_tensor(given) or self._is_mask(given):  # only a mask is still a tensor
            return given
        places = self._listed(given, role)
        most = 1 if role == "target" else MOST_PLACES_AS_OPTIONS
        if 0 < len(places) <= most and len(as_text(places)) <= MOST_CHARACTERS_AS_OPTIONS:
            return list(map(self._spelled, places))
        if not len(places) and role == "avoid":
            return []
        if self.shape is None and not (len(places) and self._is_pixel(places[0])):
            return ids_input(places, self._is_keyed())
        coordinates = np.asarray(places)
        if coordinates.size and coordinates.dtype.kind not in "iu":
            raise TypeError(f"{role} must be integer coordinates, or a mask of booleans")
        return coordinates.astype(np.int64, copy=False)

    def _is_keyed(self) -> bool:
        if self.graph is not None:
            return self.graph.keyed
        return "graph" in self.options or has_keys(self.options)

    def _is_pixel(self, place: Any) -> bool:
        return self.graph is None and not self._is_keyed() and np.ndim(place) > 0

    def _is_mask(self, given: Any) -> bool:
        return isinstance(given, np.ndarray) and (
            given.dtype == bool or given.itemsize == 1 and given.shape == self.shape)

    def _listed(self, given: Any, role: str) -> Any:
        """One item for each place, where an item may be a pixel's coordinates or a key.

        A tuple of arrays has one for each axis, as np.nonzero gives them.
        """
        places: Any
        if self.shape is not None and isinstance(given, tuple) and np.ndim(given) == 2:
            given = np.transpose(given) if isinstance(given[0], np.ndarray) else list(given)
        if hasattr(given, "__array__") and np.ndim(given):
            places = np.asarray(given)
            places = places.tolist() if len(places) <= MOST_PLACES_AS_OPTIONS else places
        elif isinstance(given, tuple):
            is_one = self.graph is None or self.graph.has_tuple(given)
            places = [given] if is_one else list(given)
        elif isinstance(given, frozenset) and role == "target":  # as a node of NetworkX
            places = [given]
        else:
            places = list(given) if isinstance(given, (list, set, frozenset, range)) else [given]
        if self.graph is not None:
            may_lack = role != "target" and is_on(self.options.get("skip_missing"))
            return self.graph.as_sent(places, role, may_lack)
        # Only a search with one target, or an image, can take bare integers for coordinates.
        may_be_pixel = self.shape is not None or role == "target" and "graph" not in self.options \
            and not is_on(self.options.get("separately"))
        is_pixel = may_be_pixel and len(places) in (2, 3) and not isinstance(given, set) and \
            all(isinstance(item, (int, np.integer)) for item in places)
        return [places] if is_pixel else places

    def _spelled(self, place: Any) -> str:
        if not (self._is_keyed() and isinstance(place, (tuple, list))):
            return as_text(place)
        parts = [int(part) if isinstance(part, (int, np.integer)) else str(part) for part in place]
        return json.dumps(parts, separators=(",", ":"), ensure_ascii=False)
