"""A call's arguments as a request: its options, its body and the inputs beside it."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from typing import Any, Collection

import numpy as np

from . import _images
from ._bodies import file_body, is_file, multipart_body, npy_body
from ._graphs import Graph, has_keys, ids_body, is_graph, to_graph
from ._options import as_text, is_on, spelled
from ._tables import is_table
from ._transport import Body

# Longer lists of places go in the body, since proxies refuse a long URL.
MOST_PLACES_IN_URL = 32
MOST_CHARACTERS_IN_URL = 1000


@dataclass
class Request:
    options: dict[str, Any]
    formats: Collection[str]  # those that the daemon both reads and writes
    main: Body | None = None
    parts: dict[str, Body] = field(default_factory=dict)
    places: list[tuple[str, Any]] = field(default_factory=list)
    image: _images.Image | None = None
    graph: Graph | None = None  # if it was a Python object
    is_picture_file: bool = False

    def query(self) -> list[tuple[str, str]]:
        return [(name, as_text(value)) for name, value in (*self.options.items(), *self.places)]

    def body(self) -> Body | None:
        return multipart_body(self.main, self.parts) if self.parts else self.main

    def keep_direction(self) -> None:
        if self.graph is not None and self.graph.directed:
            self.options.setdefault("directed", True)

    def add_places(self, role: str, given: Any) -> None:
        """Adds the sources or the targets of a search."""
        if isinstance(given, os.PathLike) or is_table(given):
            self.parts[role] = ids_body(given, self._is_keyed())
        elif self._is_mask(given):
            self.parts[role] = npy_body(given)
        elif self._fit_in_url(role, places := self._listed(given, role)):
            self.places += [(role, self._spelled(place)) for place in places]
        elif len(places) and self._is_pixel(places[0]) or self.image is not None:
            coordinates = np.asarray(places)
            if coordinates.size and coordinates.dtype.kind not in "iu":
                raise TypeError(f"{role} must be integer coordinates, or a mask of booleans")
            self.parts[role] = npy_body(coordinates.astype(np.int64, copy=False))
        else:
            self.parts[role] = ids_body(places, self._is_keyed())

    def _is_keyed(self) -> bool:
        if self.graph is not None:
            return self.graph.keyed
        return "graph" in self.options or has_keys(self.options)

    def _is_pixel(self, place: Any) -> bool:
        return self.graph is None and not self._is_keyed() and np.ndim(place) > 0

    def _is_mask(self, given: Any) -> bool:
        if not isinstance(given, np.ndarray):
            return False
        return given.dtype == bool or (self.image is not None and given.itemsize == 1
                                       and given.shape == self.image.shape)

    def _listed(self, given: Any, role: str) -> Any:
        """One item for each place, where an item may be a pixel's coordinates or a key.

        A tuple of arrays has one for each axis, as np.nonzero gives them.
        """
        places: Any
        if self.image is not None and isinstance(given, tuple) and np.ndim(given) == 2:
            given = np.transpose(given) if isinstance(given[0], np.ndarray) else list(given)
        if hasattr(given, "__array__") and np.ndim(given):
            places = np.asarray(given)
            places = places.tolist() if len(places) <= MOST_PLACES_IN_URL else places
        elif isinstance(given, tuple):
            is_one = self.graph is None or self.graph.has_tuple(given)
            places = [given] if is_one else list(given)
        elif isinstance(given, frozenset) and role == "target":  # as a node of NetworkX
            places = [given]
        else:
            places = list(given) if isinstance(given, (list, set, frozenset, range)) else [given]
        if self.graph is not None:
            return self.graph.on_the_wire(places, role)
        # Only a search with one target, or an image, can take bare integers for coordinates.
        may_be_pixel = self.image is not None or role == "target" and "graph" not in self.options \
            and not is_on(self.options.get("separately"))
        is_pixel = may_be_pixel and len(places) in (2, 3) and not isinstance(given, set) and \
            all(isinstance(item, (int, np.integer)) for item in places)
        return [places] if is_pixel else places

    def _fit_in_url(self, role: str, places: Any) -> bool:
        if "columns" not in self.formats:  # then it takes no lists in the body either
            return True
        most = 1 if role == "target" else MOST_PLACES_IN_URL
        return 0 < len(places) <= most and len(as_text(places)) <= MOST_CHARACTERS_IN_URL

    def _spelled(self, place: Any) -> Any:
        if not (self._is_keyed() and isinstance(place, (tuple, list))):
            return place
        return json.dumps([_key_part(part) for part in place], separators=(",", ":"),
                          ensure_ascii=False)


def _key_part(part: Any) -> int | str:
    """The digits of a 64-bit integer are a number, whatever type they came in."""
    text = str(part)
    is_integer = text.removeprefix("-").isdecimal() and len(text) <= 20 and str(int(text)) == text
    return int(text) if is_integer and -2**63 <= int(text) < 2**64 else text


def check_input(data: Any, edges: Any, options: dict[str, Any]) -> None:
    if (data is not None) + (edges is not None) + (options.get("graph") is not None) != 1:
        raise TypeError("give exactly one of data, edges= and graph=")


def _is_graph_object(data: Any, said: str | None, is_edges: bool) -> bool:
    """Whether it is a graph that the client must read, and not a file for the daemon to."""
    if is_file(data):
        return is_graph(data)
    if is_edges or said == "graph":
        return True
    return not isinstance(data, np.ndarray) and is_graph(data) and not (
        said == "image" and is_table(data))


def prepare(data: Any, edges: Any, given: dict[str, Any], formats: Collection[str],
            resident: bool = False) -> Request:
    options = spelled(given, data.ndim if isinstance(data, np.ndarray) else None)
    request = Request(options, formats)
    if edges is not None:
        data = edges
    if data is None:
        pass
    elif _is_graph_object(data, options.get("input"), resident or edges is not None):
        request.graph = to_graph(data, options, "columns" in formats, resident)
        request.main = request.graph.body
        if request.graph.vertices:
            request.parts["vertices"] = request.graph.vertices
    elif is_file(data):
        request.main = file_body(data)
        request.is_picture_file = _images.is_picture_file(data, options)
    else:
        request.image = _images.pack(data, options, "runs" in formats)
        request.main = request.image.body

    if "vertices" in options:
        request.parts["vertices"] = ids_body(options.pop("vertices"), keyed=True)
    if "intensity" in options:
        second = options.pop("intensity")
        request.parts["intensity"] = file_body(second) if is_file(second) else \
            _images.intensity_body(second, options)
    return request
