"""A reply's fields as attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray


class Result:
    """Has the fields that the reply had, and no others. `vars(result)` gives them as a dict."""

    # Labelling.
    count: int
    labels: NDArray[Any]
    stats: dict[str, NDArray[Any]]
    counts: NDArray[Any]

    # Searching. `predecessors` holds positions, or -1; `path` holds ids or coordinates.
    reached: int
    depth: int
    distance: int
    distances: NDArray[np.int32]
    predecessors: NDArray[np.int32]
    path: NDArray[Any]
    levels: NDArray[Any]

    # The input. `vertices` gives the id at each position of a graph's arrays.
    shape: tuple[int, ...]
    vertices: NDArray[Any]
    num_vertices: int
    num_edges: int
    directed: bool
    name: str  # of a resident graph

    # The run.
    algorithm: str
    device: str
    iterations: int
    timing_ms: dict[str, float]
    kernels: list[dict[str, Any]]
    warnings: list[str]

    def __init__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)

    if not TYPE_CHECKING:  # so that type checkers still catch a misspelt field
        def __getattr__(self, name: str) -> Any:
            fields = vars(self)
            if name == "vertices" and "num_vertices" in fields and \
                    fields.keys() & {"labels", "distances", "predecessors"}:
                return fields.setdefault(name, np.arange(fields["num_vertices"]))
            raise AttributeError(f"this result has no {name!r}, only {', '.join(fields)}; "
                                 "fields= chooses the arrays")

    def __repr__(self) -> str:
        def brief(value: Any) -> str:
            if isinstance(value, np.ndarray):
                return f"<{value.dtype} {value.shape}>"
            return "{" + ", ".join(value) + "}" if isinstance(value, dict) else repr(value)

        shown = (f"{name}={brief(value)}" for name, value in vars(self).items()
                 if name not in ("timing_ms", "kernels", "device", "warnings"))
        return f"Result({', '.join(shown)})"
