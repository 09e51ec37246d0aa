"""What the soak sends: good requests with scipy's answers, and bad or abandoned ones."""

from __future__ import annotations

import gzip
import io
import itertools
import json
import random
import re
import socket
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PIL import Image
from scipy import ndimage, sparse
from scipy.sparse import csgraph

from bare_client import Wire
from daemon import ROOT, Reply, npy, query

SMALL = 2000  # bytes
MANY_PASSES = "algorithm=|connection=|direction=|fill_holes=|measure=|mode=|min_|^/bfs"

_manual: dict[str, Any] = {}
exec((ROOT / "docs/runs-format.md").read_text().split("```python")[1].split("```")[0], _manual)
decode_runs = _manual["decode"]


@dataclass(frozen=True)
class Case:
    path: str
    body: bytes
    expected: Any  # an array for an npy reply, or some fields of a JSON one
    chunked: bool = False

    def send(self, wire: Wire) -> Wire:
        if not self.chunked:
            return wire.post(self.path, self.body)
        wire.head(self.path, None, "Transfer-Encoding: chunked")
        return wire.send(b"%x\r\n%s\r\n0\r\n\r\n" % (len(self.body), self.body))

    def bulk(self) -> int:
        values = self.expected.values() if isinstance(self.expected, dict) else [self.expected]
        return len(self.body) + 4 * sum(int(np.size(value)) for value in values)

    def check(self, reply: Reply) -> None:
        if isinstance(self.expected, np.ndarray):
            right = np.array_equal(
                decode_runs(reply.ok().body) if "output=runs" in self.path else reply.array(),
                self.expected)
        else:
            fields = reply.json()
            fields.update(fields.get("stats", {}))
            right = all(fields[name] == value for name, value in self.expected.items())
        assert right, f"wrong answer to {self.path}"


@dataclass(frozen=True)
class Resident:
    """A graph to put, and questions whose paths lack only its name."""
    body: bytes
    options: str
    questions: list[Case]


def path(route: str, **options: Any) -> str:
    return route + query(options)


def random_mask(rng: np.random.Generator, shape: Any) -> np.ndarray:
    return rng.random(shape) < rng.uniform(0.2, 0.7)


def image_cases(rng: np.random.Generator, side: int, algorithm: str) -> list[Case]:
    mask = random_mask(rng, rng.integers(1, side, 2, endpoint=True))
    labels, count = ndimage.label(mask)
    diagonal, diagonal_count = ndimage.label(mask, np.ones((3, 3)))
    sizes = np.bincount(diagonal.ravel())[1:].tolist()
    picture = io.BytesIO()
    Image.fromarray(mask).save(picture, "PNG")
    volume = random_mask(rng, rng.integers(2, round(side ** (2 / 3)), 3, endpoint=True))
    corner = mask[:24, :24]
    return [
        Case(path("/label", output="npy"), npy(mask), labels),
        Case(path("/label", output="npy", algorithm=algorithm), npy(corner),
             ndimage.label(corner)[0]),
        Case(path("/label", fields="none"), gzip.compress(npy(mask)), {"count": count}, True),
        Case(path("/label", fields="stats", connectivity=8), picture.getvalue(),
             {"count": diagonal_count, "size": sizes}),
        Case(path("/label", output="npy"), npy(volume), ndimage.label(volume)[0]),
        Case("/label", json.dumps({"image": corner.astype(int).tolist()}).encode(),
             {"labels": ndimage.label(corner)[0].tolist()}),
    ]


def cleaning_cases(rng: np.random.Generator, side: int) -> list[Case]:
    mask = random_mask(rng, rng.integers(4, side, 2, endpoint=True))
    labels, count = ndimage.label(mask)
    sizes = np.bincount(labels.ravel())
    values = rng.integers(0, 9, mask.shape, np.uint8)
    return [
        Case(path("/label", output="runs"), npy(mask), labels),
        Case(path("/label", output="npy", fill_holes=True), npy(mask),
             ndimage.label(ndimage.binary_fill_holes(mask))[0]),
        Case(path("/label", output="runs", min_size=2, max_size=9), npy(mask),
             ndimage.label(mask & ((sizes >= 2) & (sizes <= 9))[labels])[0]),
        Case(path("/label", fields="stats", mode="given"), npy(values),
             {"size": np.unique(values[values > 0], return_counts=True)[1].tolist()}),
        Case(path("/label", fields="stats", measure="shape"), npy(mask), {"count": count}),
    ]


def directed_cases(rng: np.random.Generator, most: int) -> list[Case]:
    n = int(rng.integers(4, most))
    edges = rng.integers(0, n, (2 * n, 2), dtype=np.int32)
    weights = rng.integers(0, 10, len(edges))

    def matrix(kept: np.ndarray) -> Any:
        return sparse.coo_matrix((np.ones(len(kept)), kept.T), (n, n)).tocsr()

    hops = csgraph.shortest_path(matrix(edges).T, unweighted=True, indices=0)
    unused = n - len(np.unique(edges))
    table = "source,target,weight\n" + "".join(
        f"record-{u},record-{v},{weight}\n" for (u, v), weight in zip(edges, weights))
    graph = {"input": "graph", "num_vertices": n, "directed": True}
    return [
        Case(path("/label", connection="strong", fields="none", **graph), npy(edges),
             {"count": csgraph.connected_components(matrix(edges), connection="strong")[0]}),
        Case(path("/bfs", source=0, direction="in", max_depth=3, output="npy", **graph), npy(edges),
             np.where(hops <= 3, hops, -1)),
        Case(path("/label", min_weight=5, fields="none"), table.encode(),
             {"count": csgraph.connected_components(matrix(edges[weights >= 5]))[0] - unused}),
    ]


def thin_cases(rng: np.random.Generator, pixels: int) -> list[Case]:
    side = round(pixels ** 0.5)
    shapes = [(1, pixels), (pixels, 1), (pixels, 1, 1), (side, side, 1), (pixels // 2, 2)]
    mask = random_mask(rng, shapes[rng.integers(len(shapes))])
    labels, count = ndimage.label(mask)
    return [
        Case(path("/label", output="npy"), npy(mask), labels),
        Case(path("/label", fields="stats"), npy(mask),
             {"count": count, "size": np.bincount(labels.ravel())[1:].tolist()}),
    ]


def long_cases(side: int) -> list[Case]:
    """A winding passage, a chain that takes a level at a time, and a very thin volume."""
    passage = np.ones((side - side % 2 + 1, side), bool)
    passage[1::4, :-1] = passage[3::4, 1:] = False
    ends = np.arange(4 * side, dtype=np.int32)
    chain = npy(np.stack([ends, ends + 1], axis=1))
    thin = np.arange(max(4 * side * side, 1 << 20)).reshape(-1, 1, 1) % 5 > 0
    return [
        Case(path("/bfs", source=(0, 0), fields="none"), npy(passage),
             {"reached": passage.sum(), "depth": passage.sum() - 1}),
        Case(path("/bfs", input="graph", source=0, algorithm="scan", output="npy"), chain,
             np.arange(len(ends) + 1)),
        Case(path("/label", output="npy"), gzip.compress(npy(thin)), ndimage.label(thin)[0]),
    ]


def graph_cases(rng: np.random.Generator, most: int) -> tuple[list[Case], Resident]:
    n = int(rng.integers(4, most))
    edges = rng.integers(0, n, (int(n * rng.uniform(0.8, 3)), 2), dtype=np.int32)
    matrix = sparse.coo_matrix((np.ones(len(edges)), edges.T), (n, n)).tocsr()
    labels = csgraph.connected_components(matrix, directed=False)[1]
    source = int(edges[0, 0])
    hops = csgraph.shortest_path(matrix, directed=False, unweighted=True, indices=source)
    distances = np.where(np.isinf(hops), -1, hops).astype(int)
    table = "source,target\n" + "".join(f"{u * 1009},{v * 1009}\n" for u, v in edges.tolist())
    used = np.unique(edges)
    graph = {"input": "graph", "num_vertices": n}
    document = {"edges": edges.tolist(), "num_vertices": n, "source": source}
    return [
        Case(path("/label", output="npy", **graph), npy(edges), labels),
        Case(path("/bfs", output="npy", source=source, **graph), npy(edges), distances),
        Case("/bfs", json.dumps(document).encode(), {"distances": distances.tolist()}),
        Case("/label", table.encode(),
             {"count": len(set(labels[used])), "vertices": [1009 * v for v in used.tolist()]}),
    ], Resident(npy(edges), query(graph), [
        Case("/label?output=npy&graph=", b"", labels),
        Case(f"/bfs?output=npy&source={source}&graph=", b"", distances),
    ])


MALFORMED = [
    ("/label", b'{"image": [[1, 0], [1', 400),
    ("/label", b'{"image": ' + b"[" * 5000, 400),
    ("/label", npy(np.ones((50, 50), bool))[:-9], 400),
    ("/label", b"\x89PNG\r\n\x1a\n" + bytes(40), 400),
    ("/label", gzip.compress(bytes(9000))[:-12], 400),
    ("/label?colour=red", b'{"image": [[1]]}', 400),
    ("/label?input=graph&num_vertices=5", npy(np.array([[0, 1], [2, 3], [4, 99]])), 422),
    ("/bfs?source=7", b'{"edges": [[0, 1]]}', 422),
    ("/bfs?source=0&graph=absent", b"", 404),
]


class Traffic:
    def __init__(self, seed: int, side: int, algorithms: list[str]) -> None:
        rng = np.random.default_rng(seed)
        self.cases: list[Case] = []
        self.residents: list[Resident] = []
        for step in range(32):
            # Sizes are spread over their logarithm, so that every pool's size class is used.
            size = round(8 * (side / 8) ** (step / 31))
            cases, resident = graph_cases(rng, max(8, size * size // 16))
            self.cases += cases + image_cases(rng, size, algorithms[step % len(algorithms)])
            self.cases += thin_cases(rng, size * size) + cleaning_cases(rng, size)
            self.cases += directed_cases(rng, max(8, size * size // 16))
            self.residents.append(resident)
        self.long_cases = long_cases(side)
        # Large cases and those of many passes come less often, so that none takes most of the time.
        self.odds = list(itertools.accumulate(
            (0.15 if re.search(MANY_PASSES, case.path) else 1) / (SMALL + case.bulk())
            for case in self.cases))
        self.resident_odds = list(itertools.accumulate(1 / (SMALL + len(resident.body))
                                                       for resident in self.residents))


class Client:
    """Sends one request at each step, and raises unless the outcome is right."""

    def __init__(self, port: int, traffic: Traffic, seed: int) -> None:
        self.port, self.traffic = port, traffic
        self.random = random.Random(seed)
        self.wire = Wire(port)
        self.graph_name = f"soak-{seed}"
        self.resident: Resident | None = None

    def step(self) -> str:
        """Returns the kind of request that it sent."""
        kinds = {self.answered: 74, self.on_resident_graph: 14, self.probe: 2, self.malformed: 5,
                 self.abandoned: 5}
        kind = self.random.choices(list(kinds), list(kinds.values()))[0]
        kind()
        return kind.__name__.replace("_", " ")

    def pick(self) -> Case:
        return self.random.choices(self.traffic.cases, cum_weights=self.traffic.odds)[0]

    def answered(self) -> None:
        case = self.pick()
        case.check(case.send(self.wire).reply())

    def on_resident_graph(self) -> None:
        chance = self.random.random()
        if self.resident is None or chance < 0.15:
            status = 200 if self.resident else 201
            self.resident = graph = self.random.choices(
                self.traffic.residents, cum_weights=self.traffic.resident_odds)[0]
            self.wire.head(f"/graphs/{self.graph_name}{graph.options}", len(graph.body),
                           method="PUT")
            assert self.wire.send(graph.body).reply().ok().status == status
        elif chance < 0.2:
            self.delete_graph()
        else:
            case = self.random.choice(self.resident.questions)
            case.check(replace(case, path=case.path + self.graph_name).send(self.wire).reply())

    def delete_graph(self) -> None:
        self.wire.head(f"/graphs/{self.graph_name}", None, method="DELETE").reply().ok()
        self.resident = None

    def probe(self) -> None:
        route = self.random.choice(["/readyz", "/metrics", "/info", "/graphs", "/algorithms", "/"])
        self.wire.head(route, None, method="GET").reply().ok()

    def malformed(self) -> None:
        if self.random.random() < 0.15:
            with Wire(self.port) as wire:
                wire.head("/label", 1 << 55).send(bytes(5000)).reply().problem(413)
        else:
            route, body, status = self.random.choice(MALFORMED)
            self.wire.post(route, body).reply().problem(status)

    def abandoned(self) -> None:
        case = self.pick()
        moment = self.random.choice(["headers", "body", "waiting", "reply"])
        with Wire(self.port, receive_buffer=4096) as wire:
            if moment == "headers":
                wire.send(b"POST /label HTTP/1.1\r\nHo")
            elif moment == "body":
                wire.head(case.path, len(case.body)).send(case.body[:len(case.body) // 2])
            else:
                case.send(wire)
            if moment == "reply":
                wire.socket.recv(1, socket.MSG_PEEK)
            if self.random.random() < 0.5:
                wire.reset()

    def close(self) -> None:
        if self.resident:
            self.delete_graph()
        self.wire.close()
