"""Exact checks of replies.

Masks are compared with scipy's or CuPy's labels. Other answers are proved: labels that are equal
across every edge, and as many as the oracle's components, can only be those components.
"""

from typing import Callable

import numpy as np

from arrays import library, ndimage, to_host
from inputs import Graph, Image
from peers import structure
from wire import Reply
from workloads import Array

Check = Callable[[Reply], None]


class WrongAnswer(Exception):
    pass


def require(holds: object, claim: str) -> None:
    if not holds:
        raise WrongAnswer(f"it is not true that {claim}")


def _same(found: Array, expected: Array) -> bool:
    return bool(found.shape == expected.shape and (found == expected).all())


def _proved_once(prove: Callable[[Array], None]) -> Check:
    """Proves the first reply right. The later ones must equal it."""
    proved: list[Array] = []

    def check(reply: Reply) -> None:
        found = library().asarray(reply.array())
        if proved:
            require(_same(found, proved[0]), "the reply repeats the first")
        else:
            prove(found)
            proved.append(found.copy())
    return check


def _require_numbering(labels: Array, first: int, count: int) -> None:
    values, places = map(to_host, library().unique(labels, return_index=True))
    require(_same(values, np.arange(first, first + count)), f"there are {count} components")
    require((np.diff(places) > 0).all(), "components are numbered in order of appearance")


def oracle_labels(image: Image, connectivity: int) -> Array:
    return ndimage().label(image.pixels, structure(connectivity))[0]


def mask_labels(image: Image, connectivity: int) -> Check:
    expected = oracle_labels(image, connectivity)
    xp = library()
    if expected.size < 1 << 20:  # switching the GPU between two programs would slow a quick request
        xp, expected = np, to_host(expected)
    return lambda reply: require(_same(xp.asarray(reply.array()), expected),
                                 f"the labels of {image} are the oracle's")


def value_labels(image: Image, with_background: bool = True) -> Check:
    """For mode=value at connectivity 4."""
    def prove(labels: Array) -> None:
        pixels, lowest = image.pixels, int(with_background)
        require(_same(labels == 0, pixels < lowest), "label 0 is the background")
        for values, found in ((pixels, labels), (pixels.T, labels.T)):
            require(((values[1:] == values[:-1]) == (found[1:] == found[:-1])).all(),
                    "neighbours share a label just where they share a value")
        count = sum(int(ndimage().label((pixels == value).astype(np.uint8))[1])
                    for value in range(lowest, int(pixels.max()) + 1))
        _require_numbering(labels[labels != 0], 1, count)
    return _proved_once(prove)


def mask_stats(image: Image, connectivity: int) -> Check:
    """The statistics of the oracle's labels, summed over horizontal runs."""
    xp, labels = library(), oracle_labels(image, connectivity)
    padded = xp.pad(labels, ((0, 0), (1, 1)))
    y, left = xp.nonzero((labels != 0) & (padded[:, :-2] == 0))
    right = xp.nonzero((labels != 0) & (padded[:, 2:] == 0))[1]
    owner, length, count = labels[y, left] - 1, right - left + 1, int(labels.max())

    def total(values: Array) -> Array:
        return to_host(xp.bincount(owner, values.astype(np.float64)))

    def least(values: Array) -> Array:
        found = xp.full(count, 2**31 - 1, np.int32)
        xp.minimum.at(found, owner, values.astype(np.int32))
        return to_host(found)

    size = total(length)
    exact = {"size": size, "bbox_start": np.stack([least(y), least(left)], axis=1),
             "bbox_stop": 1 - np.stack([least(-y), least(-right)], axis=1)}
    centroid = np.stack([total(y * length) / size, total((left + right) * length) / 2 / size], 1)

    def check(reply: Reply) -> None:
        found = reply.arrays()
        for name, column in exact.items():
            require(_same(found[name], column), f"{name} of {image} is the oracle's")
        require(np.allclose(found["centroid"], centroid, rtol=1e-14, atol=0),
                f"centroid of {image} is the oracle's")
    return check


def prove_components(graph: Graph, labels: Array) -> None:
    require(labels.shape == (graph.vertex_count,), "each vertex has a label")
    require(_same(labels[graph.sources], labels[graph.targets]), "an edge's ends share a label")
    _require_numbering(labels, 0, graph.component_count)


def components(graph: Graph) -> Check:
    return _proved_once(lambda labels: prove_components(graph, labels))


def distances(graph: Graph) -> Check:
    """Graph500's rules, which only the true distances meet."""
    def prove(found: Array) -> None:
        require(found.shape == (graph.vertex_count,) and found.min() >= -1,
                "each vertex has a distance or -1")
        require(found[graph.start] == 0, "the source is at distance 0")
        near, far = found[graph.sources], found[graph.targets]
        require(_same(near < 0, far < 0), "no edge leaves the reached vertices")
        require((abs(near - far) <= 1).all(), "no edge skips a level")
        explained = found < 0
        explained[graph.start] = True
        explained[graph.targets[near + 1 == far]] = True
        explained[graph.sources[far + 1 == near]] = True
        require(explained.all(), "each reached vertex has a neighbour one level nearer")
    return _proved_once(prove)
