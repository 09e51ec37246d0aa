"""The workloads as requests. Each input is built once, on the GPU where there is CuPy."""

import functools
import importlib
from dataclasses import dataclass
from typing import Any

import numpy as np

import peers
import workloads
from arrays import library, to_host
from wire import Body, Request, npy_body
from workloads import Array


class Image:
    def __init__(self, name: str, pixels: Array) -> None:
        self.name, self.pixels = name, library().asarray(pixels)
        self.host = np.ascontiguousarray(to_host(self.pixels))
        self.size = "x".join(map(str, pixels.shape))

    def __str__(self) -> str:
        if len(set(self.host.shape)) > 1:
            return f"{self.size} {self.name}"
        return f"{len(self.host)}{'²' if self.host.ndim == 2 else '³'} {self.name}"

    def request(self, **options: Any) -> Request:
        return Request("/label", {"output": "npy", **options}, npy_body(self.host))

    def as_pbm(self) -> Body:
        """A set bit is black in PBM, and black is background."""
        height, width = self.host.shape
        return [memoryview(b"P4\n%d %d\n" % (width, height)),
                memoryview(np.packbits(self.host == 0, axis=1).tobytes())]


@dataclass(eq=False)
class Graph:
    name: str
    size: str
    vertex_count: int
    sources: Array
    targets: Array

    def __str__(self) -> str:
        return f"{self.name}, {self.size}"

    @functools.cached_property
    def host(self) -> Array:
        return to_host(library().stack([self.sources, self.targets], axis=1))

    @functools.cached_property
    def start(self) -> int:
        return workloads.bfs_source(self.sources, self.targets, self.name)

    def _matrix(self) -> Array:
        return importlib.import_module("scipy.sparse").csr_matrix(
            (np.ones(len(self.host)), self.host.T), (self.vertex_count,) * 2)

    @functools.cached_property
    def symmetric_matrix(self) -> Array:
        matrix = self._matrix()
        return matrix + matrix.T

    @functools.cached_property
    def component_count(self) -> int:
        """scipy's count: recorded for the standard graphs, on which it takes many seconds."""
        csgraph = importlib.import_module("scipy.sparse.csgraph")
        return (peers.recorded_component_count(self.size, self.name)
                or int(csgraph.connected_components(self._matrix(), directed=False)[0]))

    def request(self, path: str = "/label", method: str = "POST") -> Request:
        options = {"input": "graph", "num_vertices": self.vertex_count}
        request = Request(path, options, npy_body(self.host), method)
        return request.using(output="npy") if method == "POST" else request

    def as_text(self, before: bytes, between: bytes, after: bytes) -> bytes:
        """Each edge in decimal. Python's own formatting would take ten seconds."""
        xp, width = library(), len(str(self.vertex_count))
        row = before + bytes(width) + between + bytes(width) + after
        table = xp.tile(xp.asarray(np.frombuffer(row, np.uint8)), (len(self.sources), 1))
        for ids, stop in ((self.sources, len(before) + width),
                          (self.targets, len(row) - len(after))):
            for place in range(width):
                rest = ids // 10**place
                table[:, stop - 1 - place] = (48 + rest % 10) * ((rest > 0) | (place == 0))
        return bytes(to_host(table[table != 0]).data)

    def without_isolated_vertices(self) -> "Graph":
        xp, count = library(), len(self.sources)
        ids, ends = xp.unique(xp.concatenate([self.sources, self.targets]), return_inverse=True)
        return Graph(self.name, "compacted", len(ids), ends[:count], ends[count:])


@functools.cache
def image(name: str, side: int, dims: int = 2) -> Image:
    return Image(name, workloads.raster(name, side, dims, library()))


@functools.cache
def graph(name: str, scale: int) -> Graph:
    return Graph(name, f"scale {scale}", *workloads.graph(name, scale, library()))


def first_edges(count: int) -> Graph:
    whole = graph("kron", (count // 16).bit_length())
    return Graph("kron", f"{count:,} edges", whole.vertex_count, whole.sources[:count],
                 whole.targets[:count])


def maze(side: int) -> Image:
    """The walls, as int32, of a maze in which each room opens upwards or to the left."""
    rooms = (side - 1) // 2
    upwards = (workloads.mix(np.arange(rooms * rooms), 3) % 2 == 1).reshape(rooms, rooms)
    walls = np.ones((side, side), np.int32)
    inside, before = slice(1, 2 * rooms, 2), slice(0, 2 * rooms, 2)
    walls[inside, inside] = 0
    walls[before, inside] = ~upwards
    walls[inside, before] = upwards
    return Image("maze", walls)
