"""The sections that time tables of records, and text ids that share long prefixes."""

import importlib
import tempfile
from pathlib import Path
from typing import Any, Iterator

import numpy as np

from arrays import optional
from calls import _client, _package, _row, _timed
from checks import require
from harness import Bench
from peers import Peer
from report import Row
from wire import Reply, Request
from workloads import Array, mix

LINKS = ["email", "phone", "device"]
MAX_SHARED = 1000


def customers(count: int) -> Any:
    """An Arrow table with 62-bit ids, text emails, integer phones and text devices.

    A tenth of each link is missing, and one phone in a hundred is a placeholder.
    """
    pa, compute = optional("pyarrow"), importlib.import_module("pyarrow.compute")
    k = np.arange(count)

    def drawn(seed: int, spread: int) -> Array:
        return mix(mix(k, seed) % (spread * count), seed + 1).astype(np.int64)

    def with_gaps(values: Array, seed: int) -> Any:
        return pa.array(values, mask=mix(k, seed) % 10 == 0)

    def spelled(before: str, numbers: Any, after: str) -> Any:
        return compute.binary_join_element_wise(before, numbers.cast(pa.string()), after, "")

    phones = np.where(mix(k, 9) % 100 == 0, 0, 440_000_000_000 + drawn(3, 4))
    return pa.table({"id": mix(k, 10).astype(np.int64) << 30 | k,
                     "email": spelled("user.", with_gaps(drawn(1, 3), 11), "@example.com"),
                     "phone": with_gaps(phones, 12),
                     "device": spelled("device-", with_gaps(drawn(5, 5), 13), "")})


def _cluster_with_scipy(table: Any) -> Array:
    """The component of each row, with an edge from each row to one that has the same value."""
    rows, sources, targets = len(table), [], []
    for name in LINKS:
        coded = table[name].dictionary_encode()
        codes = np.concatenate([chunk.indices.fill_null(-1) for chunk in coded.chunks])
        holders = np.flatnonzero(codes >= 0).astype(np.int32)
        codes = codes[holders]
        one_holder = np.empty(len(coded.chunks[-1].dictionary), np.int32)
        one_holder[codes] = holders
        others = one_holder[codes]
        kept = (others != holders) & (np.bincount(codes)[codes] <= MAX_SHARED)
        sources.append(holders[kept])
        targets.append(others[kept])
    ends = np.concatenate(sources), np.concatenate(targets)
    matrix = importlib.import_module("scipy.sparse").coo_matrix(
        (np.ones(len(ends[0]), bool), ends), (rows, rows))
    csgraph = importlib.import_module("scipy.sparse.csgraph")
    return np.asarray(csgraph.connected_components(matrix, directed=False)[1])


def _check(result: Any, ids: Array, expected: Array) -> None:
    """`ids` ascend, and `expected` has the component of each."""
    require(np.array_equal(result.vertices, ids), "the vertices are the records")
    scipys_for_ours = np.empty(result.count, expected.dtype)
    scipys_for_ours[result.labels] = expected
    require(result.count == expected.max() + 1
            and np.array_equal(scipys_for_ours[result.labels], expected),
            "the clusters are scipy's")


def records(bench: Bench) -> Iterator[Row]:
    """Whole calls from Python that cluster records by three links"""
    if not optional("pyarrow"):
        yield Row("Not run: pyarrow is not installed")
        return
    table = customers(bench.sizes.text_edges)
    options = {"id_column": "id", "link_by": LINKS, "max_shared": MAX_SHARED}
    scipy_ms, expected = _timed(bench, lambda: _cluster_with_scipy(table))
    order = np.argsort(table["id"].to_numpy())
    ids, expected = table["id"].to_numpy()[order], expected[order]
    csv = importlib.import_module("pyarrow.csv")

    def measure(work: str, skerry: Any, data: Any, peer_ms: float) -> Row:
        skerry.label(data, **options)  # a first call may take so long that it would be the only one
        ms, result = _timed(bench, lambda: skerry.label(data, **options))
        _check(result, ids, expected)
        row = _row(f"{len(table):,} records, {work}", ms, [Peer("pyarrow and scipy", peer_ms)], 10)
        row.more = {"Of that on the device, ms": f"{result.timing_ms['compute']:.0f}"}
        return row

    with _package().local() as engine:
        yield measure("Arrow, in process", engine, table, scipy_ms)
    with _client(bench.url) as client, tempfile.TemporaryDirectory() as folder:
        yield measure("Arrow, through the daemon", client, table, scipy_ms)
        path = Path(folder, "customers.csv")
        csv.write_csv(table, path)
        nulls = csv.ConvertOptions(strings_can_be_null=True)
        reading_ms = _timed(bench, lambda: csv.read_csv(path, convert_options=nulls))[0]
        yield measure("CSV, through the daemon", client, path, reading_ms + scipy_ms)


def prefixes(bench: Bench) -> Iterator[Row]:
    """Text ids that share long prefixes, beside as many bytes of usual ids: compute"""
    longest = min(4000, bench.sizes.side)
    copies = max(1, bench.sizes.text_edges // 2_500_000)
    usual = mix(np.arange(copies * longest**2 // 16), 1).tobytes().hex()
    families = {
        "Ids of 32 hex digits": [usual[at:at + 32] for at in range(0, len(usual), 32)],
        f"p, pp, … up to {longest:,} bytes": ["p" * (n + 1) for n in range(longest)] * copies,
        "The same, each with another ending":
            [f"{'p' * n}{copy}" for n in range(longest) for copy in range(copies)]}
    options = {"fields": "stats", "largest": 1, "output": "npz"}
    for name, ids in families.items():
        def check(reply: Reply) -> None:
            require(reply.summary()["num_vertices"] == len(set(ids)), "equal ids are one vertex")
        body = "".join(["source,target\n", *(f"{id},\n" for id in ids)]).encode()
        timing = bench.measure(Request("/label", options, [memoryview(body)]), check)
        yield Row(f"{name}, {len(body) / 1e6:.1f} MB", timing.compute, kernels=timing.kernels,
                  more={"Whole call, ms": f"{timing.whole:.1f}"})
