"""The sections that time the tuned kernels, by the daemon's `compute`."""

from statistics import geometric_mean
from typing import Iterator, Optional

import checks
import inputs
import peers
import workloads
from harness import Bench, Timing
from peers import Peer
from report import Row, fastest
from wire import Request

MASKS = [name for name in workloads.IMAGES if name != "classes"]
BYTES_A_PIXEL = 5  # one read and four written


def _row(work: str, timing: Timing, found: list[Peer], target: Optional[float],
         bytes_moved: int) -> Row:
    return Row(work, timing.compute, found, target, peers.copy_floor(bytes_moved),
               kernels=timing.kernels)


def ahead_of(recorded: list[Peer], times: float = 1) -> Optional[float]:
    best = fastest(recorded)
    return best.ms / times if best else None


def _mask_row(bench: Bench, image: inputs.Image, connectivity: int, lead: float = 1,
              target: Optional[float] = None) -> Row:
    timing = bench.measure(image.request(connectivity=connectivity),
                           checks.mask_labels(image, connectivity))
    recorded = peers.recorded("label", image.size, image.name, connectivity)
    live = peers.cupy_on_device(image.pixels, connectivity)
    if bench.cpu_peers:
        live += peers.label_on_cpu(image.host, connectivity)
    return _row(f"{image}, connectivity {connectivity}", timing, recorded + live,
                target or ahead_of(recorded, lead), BYTES_A_PIXEL * image.host.size)


def _masks(bench: Bench, side: int, target: Optional[float]) -> Iterator[Row]:
    rows = []
    for name in bench.chosen(MASKS):
        for connectivity in (4, 8):
            rows.append(_mask_row(bench, inputs.image(name, side), connectivity))
            yield rows[-1]
    if len(rows) == 2 * len(MASKS):
        best = [row.best_peer for row in rows if row.best_peer]
        mean = [Peer("the best in each case", geometric_mean(peer.ms for peer in best),
                     any(peer.recorded for peer in best))] if best else []
        yield Row(f"{side}² masks, geometric mean", geometric_mean(r.ms for r in rows if r.ms),
                  mean, target, rows[0].floor)


def images(bench: Bench) -> Iterator[Row]:
    """Large images: compute"""
    yield from _masks(bench, bench.sizes.side, target=0.23)
    for name in bench.chosen(["classes"]):
        image = inputs.image(name, bench.sizes.side)
        timing = bench.measure(image.request(mode="value"), checks.value_labels(image))
        yield _row(f"{image}, by value", timing, peers.recorded("label", image.size, name, 4), 0.9,
                   BYTES_A_PIXEL * image.host.size)


def small_images(bench: Bench) -> Iterator[Row]:
    """Smaller images: compute"""
    return _masks(bench, bench.sizes.side // 4, target=None)


def volumes(bench: Bench) -> Iterator[Row]:
    """Volumes: compute"""
    for name in bench.chosen(["noise1", "noise4"]):
        volume = inputs.image(name, bench.sizes.volume_side, 3)
        yield _mask_row(bench, volume, 6, lead=3)
        yield _mask_row(bench, volume, 26, target=1.5 if name == "noise1" else None)


def stats(bench: Bench) -> Iterator[Row]:
    """Statistics without labels: compute"""
    for name in bench.chosen(name for name in MASKS if name != "noise1"):
        image = inputs.image(name, bench.sizes.side)
        for connectivity in (4, 8):
            timing = bench.measure(
                image.request(connectivity=connectivity, fields="stats", output="npz"),
                checks.mask_stats(image, connectivity))
            found = peers.recorded("label", image.size, name, connectivity, data_on="host",
                                   named="stats")
            if bench.cpu_peers:
                found += peers.stats_on_cpu(image.host, connectivity)
            yield _row(f"{image}, connectivity {connectivity}", timing, found,
                       0.3 if name == "cells" else 1.5, image.host.size)


def graphs(bench: Bench) -> Iterator[Row]:
    """Graph components: compute"""
    for name in bench.chosen(workloads.GRAPHS):
        graph = inputs.graph(name, bench.sizes.scale + (2 if name == "pairs" else 0))
        check, recorded = checks.components(graph), peers.recorded("label", graph.size, name)
        live = peers.components_on_cpu(graph.symmetric_matrix) if bench.cpu_peers else []
        yield _row(f"Components of {graph}, edge list", bench.measure(graph.request(), check),
                   recorded + live, {"kron": 1.1, "pairs": 0.55}.get(name, ahead_of(recorded, 2)),
                   graph.host.nbytes + 4 * graph.vertex_count)
        if name in ("kron", "urand"):
            with bench.resident(graph) as options:
                timing = bench.measure(Request("/label", options), check)
            yield Row(f"Components of {graph}, resident", timing.compute, recorded + live,
                      ahead_of(recorded, 2), kernels=timing.kernels)


def bfs(bench: Bench) -> Iterator[Row]:
    """Breadth-first search of a resident graph: compute"""
    targets = {"kron": 0.7, "urand": 1.5, "road": 12}
    for name in bench.chosen(targets):
        graph = inputs.graph(name, bench.sizes.scale)
        with bench.resident(graph) as options:
            timing = bench.measure(Request("/bfs", {**options, "source": graph.start}),
                                   checks.distances(graph))
        found = peers.recorded("bfs", graph.size, name)
        if bench.cpu_peers:
            found += peers.search_on_cpu(graph.symmetric_matrix, graph.start)
        yield Row(f"BFS of {graph}", timing.compute, found, targets[name],
                  more={"Iterations": str(timing.iterations)}, kernels=timing.kernels)
