"""A reply's fields as attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _frames
from ._ids import UNBUILT, to_numpy
from ._tensors import Kind, is_tensor

if TYPE_CHECKING:
    import pandas
    import pyarrow

PER_VERTEX = _frames.PER_VERTEX_HEADINGS.keys()
# The arrays that are of the input's own kind, if that is a tensor.
LIKE_THE_INPUT = {*PER_VERTEX, "vertices", "cleaned", "edt", "path", "visited", "visited_distances"}


def _built(value: Any) -> Any:
    if isinstance(value, dict) and any(isinstance(item, UNBUILT) for item in value.values()):
        return {name: _built(item) for name, item in value.items()}
    return to_numpy(value) if isinstance(value, UNBUILT) else value


class Result:
    """Has the fields that the reply had, and no others. `vars(result)` gives them as a dict.

    Ids that are text or keys become Python objects only when their field is first read.
    """

    __slots__ = ("_fields", "_read", "_options", "_kind", "__weakref__")

    # Labelling. With several of `min_weight`, `labels` has a row for each.
    count: int
    labels: NDArray[Any]
    stats: dict[str, NDArray[Any]]
    counts: NDArray[Any]
    edge_counts: NDArray[Any]
    representatives: NDArray[Any]
    cleaned: NDArray[Any]
    edt: NDArray[np.float32]
    degrees: NDArray[np.int32]
    contacts: dict[str, NDArray[Any]]
    overlaps: dict[str, NDArray[Any]]
    reference_count: int
    bridges: dict[str, NDArray[Any]]
    threshold: float
    thresholds: NDArray[Any]

    # Searching. `predecessors` and `nearest` hold positions, or -1; `path` and `visited` hold
    # ids or coordinates.
    reached: int
    depth: int
    distance: int
    distances: NDArray[np.int32]
    predecessors: NDArray[np.int32]
    nearest: NDArray[np.int32]
    edges: dict[str, NDArray[Any]]
    skipped_sources: int
    path: NDArray[Any]
    levels: NDArray[Any]
    visited: NDArray[Any]
    visited_distances: NDArray[np.int32]
    searches: dict[str, NDArray[np.int32]]
    visited_offsets: NDArray[np.int64]
    path_offsets: NDArray[np.int64]

    # The input. `vertices` gives the id at each position of a graph's arrays.
    shape: tuple[int, ...]
    spacing: NDArray[np.float64]
    unit: str
    vertices: NDArray[Any]
    num_vertices: int
    num_edges: int
    ignored_values: int
    directed: bool
    weighted: bool
    name: str  # of a resident graph
    version: str
    removed_vertices: int
    removed_edges: int

    # The run.
    algorithm: str
    device: str
    iterations: int
    timing_ms: dict[str, float]
    kernels: list[dict[str, Any]]
    warnings: list[str]

    _fields: dict[str, Any]  # as they came
    _read: dict[str, Any]  # as the caller sees them
    _options: dict[str, Any]
    _kind: Kind | None

    def __init__(self, fields: dict[str, Any], options: dict[str, Any] | None = None,
                 kind: Kind | None = None) -> None:
        store = object.__setattr__  # which is quicker than by way of the method below
        store(self, "_fields", dict(fields))
        store(self, "_read", {})
        store(self, "_options", options or {})
        store(self, "_kind", kind)

    def to_pandas(self, table: str | None = None) -> pandas.DataFrame:
        """One table of the result, with the columns of its CSV.

        `table` is `vertices`, `stats`, `contacts`, `overlaps`, `bridges`, `edges`, `visited`,
        `path`, `searches` or `levels`. By default it is the first of those that the result has.
        """
        return _frames.to_pandas(_frames.columns_of(self._fields, self._options, table))

    def to_arrow(self, table: str | None = None) -> pyarrow.Table:
        """As `to_pandas`, with no Python object for any row."""
        return _frames.to_arrow(_frames.columns_of(self._fields, self._options, table))

    if not TYPE_CHECKING:  # so that type checkers still catch a misspelt field
        def __getattr__(self, name: str) -> Any:
            fields = self._fields
            if name not in self._read:
                if name in fields:
                    value = _built(fields[name])
                elif name == "vertices" and "num_vertices" in fields and fields.keys() & PER_VERTEX:
                    value = np.arange(fields["num_vertices"])
                else:
                    raise AttributeError(f"this result has no {name!r}, only {', '.join(fields)}; "
                                         "fields= chooses the arrays")
                if self._kind and name in LIKE_THE_INPUT and type(value) is np.ndarray \
                        and value.dtype != object:
                    value = self._kind.from_numpy(value)
                self._read[name] = value
            return self._read[name]

        def __setattr__(self, name: str, value: Any) -> None:
            if name in Result.__slots__:
                object.__setattr__(self, name, value)
            else:
                self._fields[name] = self._read[name] = value

        @property
        def __dict__(self) -> dict[str, Any]:
            return {name: getattr(self, name) for name in self._fields}

    def __dir__(self) -> list[str]:
        return [*self._fields, "to_arrow", "to_pandas"]

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (self._fields, self._options)

    def __repr__(self) -> str:
        def brief(value: Any) -> str:
            if isinstance(value, np.ndarray) or is_tensor(value):
                return f"<{value.dtype} {tuple(value.shape)}>"
            if isinstance(value, UNBUILT):
                return "<ids>"
            return "{" + ", ".join(value) + "}" if isinstance(value, dict) else repr(value)

        shown = (f"{name}={brief(value)}" for name, value in self._fields.items()
                 if name not in ("timing_ms", "kernels", "device", "warnings"))
        return f"Result({', '.join(shown)})"
