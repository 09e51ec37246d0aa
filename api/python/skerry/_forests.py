"""The steps that label a graph part by part, as plain functions for a scheduler to run."""

from __future__ import annotations

from typing import Any, NamedTuple, Sequence

import numpy as np
from numpy.typing import NDArray

from ._fleet import Fleet


class Forest(NamedTuple):
    """A graph with its edges forgotten: the ids in ascending order, and the component of each."""

    vertices: NDArray[Any]
    labels: NDArray[np.int32]


def reduce_part(fleet: Fleet, turn: int, options: dict[str, Any], edges: Any) -> Forest:
    if isinstance(edges, np.ndarray) and edges.shape == (2, 3):
        edges = edges.tolist()  # a part is always rows, even when it could be read as columns
    result = fleet.label(turn, edges=edges, **options)
    return Forest(result.vertices, result.labels)


def declared(count: int) -> Forest:
    return Forest(np.arange(count), np.arange(count, dtype=np.int32))


def _stars(forest: Forest) -> NDArray[Any]:
    """An edge from each vertex to the first of its component; a loop keeps a lone vertex known."""
    highest = np.maximum.accumulate(forest.labels)
    firsts = np.flatnonzero(np.diff(highest, prepend=-1))
    return np.stack([forest.vertices, forest.vertices[firsts[forest.labels]]], axis=1)


def merge(fleet: Fleet, turn: int, forests: Sequence[Forest]) -> Forest:
    stars = [_stars(forest) for forest in forests if len(forest.labels)]
    if not stars:
        return forests[0]
    if len({edges.dtype.kind for edges in stars}) > 1:  # NumPy would round them or make them text
        stars = [edges.astype(object) for edges in stars]
    return reduce_part(fleet, turn, {}, np.concatenate(stars))
