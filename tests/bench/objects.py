"""The sections that time distances, splitting, and the host's share of the statistics."""

from typing import Callable, Iterator

import numpy as np

import inputs
from arrays import library, ndimage
from checks import Check, oracle_labels, require
from harness import Bench
from inputs import Image
from report import Row
from wire import Reply
from workloads import Array


def _awkward(side: int) -> list[Image]:
    """Single objects that are as wide, as long and as flat as they can be."""
    y, x = library().ogrid[:side, :side]
    masks = {"disc": (y - side // 2)**2 + (x - side // 2)**2 < (side // 2 - 2)**2,
             "ribbon": (y % 8 < 6) | ((y % 16 < 8) & (x < 6)) | ((y % 16 >= 8) & (x >= side - 6)),
             "plateaus": (y % 7 < 2) | (x % 7 < 2)}
    inside = (y % (side - 1) > 0) & (x % (side - 1) > 0)
    return [Image(name, (mask & inside).astype(np.uint8)) for name, mask in masks.items()]


def _holds(claim: str, holds: Callable[[Array], object]) -> Check:
    return lambda reply: require(holds(library().asarray(reply.array())), claim)


def _distances(image: Image) -> Check:
    expected = ndimage().distance_transform_edt(image.pixels)
    return _holds("the distances are the oracle's",
                  lambda found: library().allclose(found, expected, 3e-7, 0))


def _expansion(image: Image, distance: int) -> Check:
    labels = oracle_labels(image, 4)
    reached = ndimage().distance_transform_edt(image.pixels == 0) <= distance
    return _holds("the labels have grown by that distance",
                  lambda found: (((found > 0) == reached) & (found * image.pixels == labels)).all())


def _pieces(count: int) -> Check:
    return lambda reply: require(reply.summary()["count"] == count, f"there are {count} pieces")


def distances(bench: Bench) -> Iterator[Row]:
    """Distances, growing and splitting: compute"""
    def row(work: str, image: Image, check: Check, target: float = 0, **options: object) -> Row:
        timing = bench.measure(image.request(**options), check)
        return Row(f"{image}, {work}", timing.compute, target=target or None,
                   kernels=timing.kernels)

    side = bench.sizes.side
    cells, volume = inputs.image("cells", side), inputs.image("noise4", bench.sizes.volume_side, 3)
    for image, target in [(cells, 2.5), (volume, 3), (_awkward(side)[0], 0)]:
        yield row("distances", image, _distances(image), target, fields="edt")
    yield row("expanded by 5", cells, _expansion(cells, 5), 4, expand=5)
    yield row("split", inputs.image("cells", side // 4), _pieces((side // 128)**2), 3, split="true")
    for image in _awkward(side // 4):
        yield row("split", image, _pieces(1), split=2)


def statistics(bench: Bench) -> Iterator[Row]:
    """Statistics of many components: the host's arithmetic"""
    image = inputs.image("noise1", bench.sizes.side * 17 // 32)
    sizes = library().bincount(oracle_labels(image, 4).ravel())[1:]

    def check(reply: Reply) -> None:
        require((library().asarray(reply.arrays()["size"]) == sizes).all(),
                "the sizes are the oracle's")

    measures: dict[str, dict[str, str]] = {"boxes": {},
                                           "intensities and shapes": {"measure": "intensity,shape"}}
    for work, more in measures.items():
        stages = bench.measure(image.request(fields="stats", output="npz", **more), check).stages
        yield Row(f"{image}, {len(sizes):,} components, {work}",
                  2 * stages["total"] - sum(stages.values()))
