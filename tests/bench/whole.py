"""The sections that time whole requests, by the client's clock."""

import tempfile
from typing import Iterator, Optional

import checks
import inputs
import peers
from checks import Check
from harness import Bench, start_daemon
from peers import Peer
from report import Row, figure
from wire import Request


def _row(bench: Bench, work: str, request: Request, check: Check, found: list[Peer],
         target: Optional[float] = None, url: str = "") -> Row:
    timing = bench.measure(request, check, url)
    stages = ", ".join(f"{name} {figure(ms)}" for name, ms in timing.stages.items())
    floor = bench.bare_socket_ms(request, timing.reply_size, (url or bench.url).startswith("unix:"))
    return Row(work, timing.whole, found, target, floor,
               {"The daemon's stages, ms": stages} if bench.profile else {})


def _labels_out(bench: Bench, image: inputs.Image) -> Row:
    found = peers.recorded("label", image.size, image.name, 4, data_on="host")
    found += peers.cupy_from_host(image.host)
    if bench.cpu_peers:
        found += peers.label_on_cpu(image.host, 4)
    row = _row(bench, f"{image}: npy in, npy out", image.request(), checks.mask_labels(image, 4),
               found)
    row.target = row.floor and 1.25 * row.floor
    return row


def requests(bench: Bench) -> Iterator[Row]:
    """Whole requests on a kept-alive connection; the floor is a bare socket"""
    for name in bench.chosen(["noise4"]):
        yield _labels_out(bench, inputs.image(name, bench.sizes.side))
    for name in bench.chosen(["cells"]):
        image = inputs.image(name, bench.sizes.side)
        found = peers.recorded("label", image.size, name, 4, data_on="host", named="stats")
        if bench.cpu_peers:
            found += peers.stats_on_cpu(image.host, 4)
        yield _row(bench, f"{image}: npy in, stats out",
                   image.request(fields="stats", output="npz"), checks.mask_stats(image, 4), found,
                   30)
    for name in bench.chosen(["kron"]):
        graph = inputs.graph(name, bench.sizes.scale)
        found = peers.recorded("label", graph.size, name, data_on="host", named="scipy")
        if bench.cpu_peers:
            found += peers.components_on_cpu(graph.symmetric_matrix)
        yield _row(bench, f"{graph}: npy in, labels out", graph.request(), checks.components(graph),
                   found, 250)
    for _ in bench.chosen(["maze"]):
        maze = inputs.maze(bench.sizes.maze_side)
        yield _row(bench, f"{maze}: npy in, npy out", maze.request(), checks.mask_labels(maze, 4),
                   [], 1)


def transports(bench: Bench) -> Iterator[Row]:
    """Whole requests with packed bits and over a Unix socket; the floor is a bare socket"""
    image = inputs.image("cells", bench.sizes.side)
    labels, stats = checks.mask_labels(image, 4), checks.mask_stats(image, 4)
    packed = Request("/label", {"output": "npy"}, image.as_pbm())
    packed_stats = packed.using(fields="stats", output="npz")
    yield _row(bench, f"{image}: PBM in, npy out, TCP", packed, labels, [])
    yield _row(bench, f"{image}: PBM in, stats out, TCP", packed_stats, stats, [])
    if not bench.own_daemon:
        return
    with tempfile.TemporaryDirectory() as folder:
        url = f"unix:{folder}/socket"
        with start_daemon("--listen", url):
            for work, request, check in (("npy in, npy out", image.request(), labels),
                                         ("PBM in, npy out", packed, labels),
                                         ("PBM in, stats out", packed_stats, stats)):
                yield _row(bench, f"{image}: {work}, Unix socket", request, check, [], url=url)
