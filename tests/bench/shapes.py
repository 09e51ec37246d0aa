"""The sections that time odd shapes and the cleaning options, by the daemon's `compute`."""

import math
from typing import Iterator

import numpy as np

import checks
import inputs
from arrays import library, ndimage, to_host
from harness import Bench
from peers import structure
from report import Row
from wire import Reply
from workloads import Array

MOST_TIMES_THE_SQUARE = 4


def _equal_to(expected: Array) -> checks.Check:
    return lambda reply: checks.require((library().asarray(reply.array()) == expected).all(),
                                        "the labels are the oracle's")


def _sizes_of(labels: Array) -> checks.Check:
    sizes = to_host(library().bincount(labels.ravel()))[1:]

    def check(reply: Reply) -> None:
        checks.require(np.array_equal(reply.arrays()["size"], sizes), "the sizes are the oracle's")
    return check


def _numbered_in_each(labels: Array) -> Array:
    """Labels that count through a batch, counted from 1 in each image."""
    xp = library()
    last = np.maximum.accumulate(to_host(labels.max(axis=(1, 2))))
    before = xp.asarray(np.append(0, last[:-1]))[:, None, None]
    return xp.where(labels > 0, labels - before, 0)


def shapes(bench: Bench) -> Iterator[Row]:
    """The same pixels in other shapes: compute"""
    side = bench.sizes.side
    pixels = inputs.image("noise4", side).pixels.ravel()
    of_square: dict[str, float] = {}
    cases: list[tuple[tuple[int, ...], bool]] = [
        ((side, side), False), ((1, side * side), False), ((side * side, 1), False),
        ((side, side, 1), False), ((side, side // 3, 3), False), ((side * side // 16, 4, 4), True)]
    for shape, batch in cases:
        image = inputs.Image("noise4", pixels[:math.prod(shape)].reshape(shape))
        neighbours = structure(4 if len(shape) == 2 else 6).copy()
        if batch:
            neighbours[0] = neighbours[2] = False
        labels = ndimage().label(image.pixels, neighbours)[0]
        for fields, output, check in [
                ("labels", "npy", _equal_to(_numbered_in_each(labels) if batch else labels)),
                ("stats", "npz", _sizes_of(labels))]:
            timing = bench.measure(
                image.request(fields=fields, output=output, batch=str(batch).lower(),
                              connectivity=6 if len(shape) - batch == 3 else 4), check)
            target = of_square[fields] * MOST_TIMES_THE_SQUARE if fields in of_square else None
            of_square.setdefault(fields, timing.compute)
            yield Row(f"{image}{' as a batch' * batch}, {fields}", timing.compute, target=target,
                      kernels=timing.kernels)


def cleaning(bench: Bench) -> Iterator[Row]:
    """Cleaning: compute"""
    image = inputs.image("noise4", bench.sizes.side)
    background = ndimage().label(image.pixels == 0)[0]
    xp = library()
    outside = xp.zeros(int(background.max()) + 1, bool)
    for edge in (background[0], background[-1], background[:, 0], background[:, -1]):
        outside[edge] = edge > 0
    timing = bench.measure(image.request(fill_holes="true"),
                           _equal_to(ndimage().label(~outside[background])[0]))
    yield Row(f"{image}, holes filled and labelled", timing.compute, target=1.0,
              kernels=timing.kernels)
