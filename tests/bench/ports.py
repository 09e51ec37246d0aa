"""The sections that set the algorithms beside each other, and `playne` beside its original."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Iterator

import numpy as np

import checks
import inputs
import peers
import workloads
from checks import Check
from compute import ahead_of
from harness import Bench
from report import Row, figure
from wire import Request

Cases = dict[str, tuple[Request, Check]]


def _race(bench: Bench, route: str, kind: str, cases: Cases) -> Iterator[Row]:
    for algorithm in bench.send(Request("/algorithms", method="GET")).json()["algorithms"]:
        if cases and route in algorithm["route"] and kind in algorithm["input"]:
            timings = {work: bench.measure(request.using(algorithm=algorithm["name"]), check)
                       for work, (request, check) in cases.items()}
            yield Row(f"`{algorithm['name']}`",
                      more={work: f"{figure(timing.compute)} ({timing.iterations})"
                            for work, timing in timings.items()},
                      kernels="; ".join(filter(None, (one.kernels for one in timings.values()))))


def _image_cases(images: list[inputs.Image]) -> Cases:
    return {str(image): (image.request(), checks.mask_labels(image, 4)) for image in images}


def _graphs(bench: Bench) -> list[inputs.Graph]:
    return [inputs.graph(name, bench.sizes.scale) for name in bench.chosen(["kron", "road"])]


def mazes(bench: Bench) -> Iterator[Row]:
    """Every algorithm on mazes: compute in ms (iterations)"""
    corpus = os.environ.get("SKERRY_CORPUS")
    files = sorted(Path(corpus).glob("images/maze*.npy")) if corpus else []
    images = [inputs.Image(path.stem, np.load(path)) for path in files]
    return _race(bench, "label", "image",
                 _image_cases(images or [inputs.maze(bench.sizes.maze_side)]))


def image_algorithms(bench: Bench) -> Iterator[Row]:
    """Every algorithm for images: compute in ms (iterations)"""
    names = bench.chosen(["cells", "noise1", "noise4"])
    return _race(bench, "label", "image",
                 _image_cases([inputs.image(name, bench.sizes.side // 4) for name in names]))


def graph_algorithms(bench: Bench) -> Iterator[Row]:
    """Every algorithm for graph components, from an edge list: compute in ms (iterations)"""
    return _race(bench, "label", "graph", {
        str(graph): (graph.request(), checks.components(graph)) for graph in _graphs(bench)})


def bfs_algorithms(bench: Bench) -> Iterator[Row]:
    """Every algorithm for searching a resident graph: compute in ms (iterations)"""
    with ExitStack() as stack:
        cases: Cases = {}
        for graph in _graphs(bench):
            options = {**stack.enter_context(bench.resident(graph)), "source": graph.start}
            cases[str(graph)] = Request("/bfs", options), checks.distances(graph)
        yield from _race(bench, "bfs", "graph", cases)


def playne(bench: Bench) -> Iterator[Row]:
    """`playne` by value with no background, as its original labels: compute"""
    for name in bench.chosen(workloads.IMAGES):
        image = inputs.image(name, bench.sizes.side)
        timing = bench.measure(image.request(algorithm="playne", mode="value", background="none"),
                               checks.value_labels(image, with_background=False))
        original = peers.recorded("label", image.size, name, 4, named="Playne")
        yield Row(str(image), timing.compute, original, ahead_of(original, 1 / 1.3),
                  kernels=timing.kernels)
