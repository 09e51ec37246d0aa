"""The sections that time the Python client, from the caller's data to the caller's answer.

Each peer is timed in the same way and the same run, and its answer is compared with Skerry's.
"""

import importlib
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Iterator, Optional

import numpy as np

import inputs
import peers
import workloads
from arrays import cupy, library, ndimage, optional, to_host
from checks import require
from harness import Bench, start_daemon
from peers import Peer
from report import Row, fastest, figure
from workloads import Array

Work = Callable[[], Any]
BLOCK_SIDE = 16
MIN_SCORE = 0.5
THRESHOLD = 1300


def _package() -> Any:
    return importlib.import_module("client_package").package


def _client(url: str) -> Any:
    return _package().Client(url)


def _timed(bench: Bench, work: Work, kept: Optional[list[Any]] = None) -> tuple[float, Any]:
    """The median of warm calls, and the last answer. Work of over a second runs once."""
    times: list[float] = []
    while True:
        start = time.perf_counter()
        answer = work()
        times.append(1000 * (time.perf_counter() - start))
        enough = kept is not None or sum(times[1:]) >= bench.sizes.patience_ms
        if times[-1] > 1000 or len(times) > bench.sizes.repeats and enough:
            return statistics.median(times[1:] or times), answer
        if kept is not None:
            kept.append(answer)
        del answer  # or freeing it would count towards the next call


def _row(work: str, ms: float, found: list[Peer], times_faster: float) -> Row:
    best = fastest(found)
    return Row(work, ms, found, best.ms / times_faster if best else None)


def _mask_peers(bench: Bench, mask: Array) -> dict[str, Work]:
    found: dict[str, Work] = {}
    if cupy():
        found["CuPy"] = lambda: to_host(ndimage().label(cupy().asarray(mask))[0])
        found["CuPy"]()  # compiles, for so long that it would count as the only call
    if bench.cpu_peers and (opencv := optional("cv2")) and mask.ndim == 2:
        found["OpenCV"] = lambda: opencv.connectedComponents(mask, connectivity=4)[1]
    if bench.cpu_peers and (cc3d := optional("cc3d")):
        found["cc3d"] = lambda: cc3d.connected_components(mask, connectivity=2 * mask.ndim)
    return found or {"scipy": lambda: ndimage().label(mask)[0]}


def _compared(bench: Bench, work: str, call: Work, others: dict[str, Work],
              times_faster: float) -> Row:
    ms, labels = _timed(bench, call)
    found = []
    for name, other in others.items():
        other_ms, expected = _timed(bench, other)
        require(np.array_equal(labels, expected), f"the labels of {work} are {name}'s")
        found.append(Peer(name, other_ms))
    row = _row(work, ms, found, times_faster)
    row.more["With every result kept, ms"] = figure(_timed(bench, call, kept=[])[0])
    return row


def _stats(bench: Bench, client: Any, image: inputs.Image) -> Row:
    ms, result = _timed(bench, lambda: client.label(image.host, fields="stats"))
    sizes = to_host(library().bincount(ndimage().label(image.pixels)[0].ravel()))
    require(np.array_equal(result.stats["size"], sizes[1:]), "the sizes are the oracle's")
    found = []
    if bench.cpu_peers and (opencv := optional("cv2")):
        other_ms, (_, _, boxes, centroids) = _timed(
            bench, lambda: opencv.connectedComponentsWithStats(image.host, connectivity=4))
        require(np.array_equal(result.stats["bbox_start"], boxes[1:, 1::-1])
                and np.allclose(result.stats["centroid"], centroids[1:, ::-1]),
                "the boxes and centroids are OpenCV's")
        found.append(Peer("OpenCV", other_ms))
    return _row(f"{image}, statistics", ms, found, 15)


def _by_value(bench: Bench, client: Any) -> Row:
    """Every block has a value of its own, so the labels are the blocks' numbers."""
    xp, side = library(), -(-bench.sizes.volume_side // BLOCK_SIDE)
    numbers = xp.arange(1, side**3 + 1, dtype=np.uint32).reshape(side, side, side)
    for axis in range(3):
        numbers = numbers.repeat(BLOCK_SIDE, axis)
    volume = to_host(numbers * xp.uint32(0x9E3779B1))
    others: dict[str, Work] = {}
    if bench.cpu_peers and (cc3d := optional("cc3d")):
        others["cc3d"] = lambda: cc3d.connected_components(volume, connectivity=6)

    def call() -> Array:
        return client.label(volume, mode="value").labels
    require(np.array_equal(call(), to_host(numbers)), "each block is a component")
    return _compared(bench, f"{len(volume)}³ uint32 by value, blocks of {BLOCK_SIDE}³", call,
                     others, 10)


def _first_call(image: inputs.Image) -> Row:
    with start_daemon() as daemon, _client(daemon.url) as client:
        start = time.perf_counter()
        labels = client.label(image.host).labels
        ms = 1000 * (time.perf_counter() - start)
    require(np.array_equal(labels, to_host(ndimage().label(image.pixels)[0])),
            "the first labels are the oracle's")
    return Row(f"{image}, the first call to a new daemon", ms, target=30)


def images(bench: Bench) -> Iterator[Row]:
    """Whole calls from Python, host memory to host memory"""
    side = bench.sizes.side
    cases = [("cells", side, 2, 5.0), ("noise4", side, 2, 4), ("noise1", side, 2, 2.5),
             ("cells", side // 4, 2, 1.5), ("cells", side // 16, 2, 1),
             ("noise4", bench.sizes.volume_side, 3, 5)]
    with _client(bench.url) as client:
        for name, length, dims, times_faster in cases:
            if not bench.chosen([name]):
                continue
            image = inputs.image(name, length, dims)
            row = _compared(bench, str(image), lambda: client.label(image.host).labels,
                            _mask_peers(bench, image.host), times_faster)
            if times_faster == 1:  # no round trip is as quick as OpenCV on so small an image
                row.target = next((peer.ms for peer in row.peers if peer.name == "CuPy"), None)
            yield row
        for name in bench.chosen(["cells"]):
            yield _stats(bench, client, inputs.image(name, side))
        for _ in bench.chosen(["classes"]):
            yield _by_value(bench, client)
    for name in bench.chosen(["cells"] * bench.own_daemon):
        yield _first_call(inputs.image(name, side // 16))


def shapes(bench: Bench) -> Iterator[Row]:
    """Whole calls from Python on the same pixels in other shapes"""
    square, side = inputs.image("noise4", bench.sizes.side).host, bench.sizes.side
    views = {"Square": square, "Transposed": square.T, "A row": square.reshape(1, -1),
             "A column": square.reshape(-1, 1), "(H, W, 1)": square[..., None],
             "(H, W, 4)": square.reshape(side, -1, 4)}
    target = None
    with _client(bench.url) as client:
        for name, view in views.items():
            ms, result = _timed(bench, lambda: client.label(view, connectivity=2 * view.ndim))
            plain = library().asarray(np.squeeze(view))
            require(np.array_equal(np.squeeze(result.labels), to_host(ndimage().label(plain)[0])),
                    f"the labels of {view.shape} are the oracle's")
            del result
            yield Row(name, ms, target=target)
            target = target or 4 * ms


def _cluster_with_scipy(table: Any) -> tuple[Any, Array]:
    """The ids in order of appearance, and the component of each."""
    pa, sparse = optional("pyarrow"), importlib.import_module("scipy.sparse")
    coded = pa.chunked_array(table["source"].chunks + table["target"].chunks).dictionary_encode()
    ids = coded.chunks[-1].dictionary
    ends = np.concatenate([chunk.indices for chunk in coded.chunks]).reshape(2, -1)
    ends = ends[:, table["score"].to_numpy() >= MIN_SCORE]
    matrix = sparse.coo_matrix((np.ones(ends.shape[1], bool), tuple(ends)), (len(ids),) * 2)
    return ids, importlib.import_module("scipy.sparse.csgraph").connected_components(
        matrix, directed=False)[1]


def _require_same_clusters(result: Any, ids: Any, labels: Array) -> None:
    found, order = result.to_arrow(), optional("pyarrow.compute").sort_indices(ids).to_numpy()
    require(found["vertex"].combine_chunks().equals(ids.take(order).cast(found["vertex"].type)),
            "the vertices are the ids in ascending order")
    partner = np.empty(result.count, labels.dtype)
    partner[result.labels] = labels[order]
    require(result.count == labels.max() + 1 and (partner[result.labels] == labels[order]).all(),
            "the clusters are scipy's")


def _scored_pairs(bench: Bench, text: bool) -> Any:
    pa = optional("pyarrow")
    *ends, scores = workloads.scored_pairs(bench.sizes.text_edges, text)
    ends = [pa.array(end).cast(pa.string()) if text else end for end in ends]
    return pa.table([*ends, scores], names=["source", "target", "score"])


def _table_rows(bench: Bench, client: Any, text: bool, folder: Path) -> Iterator[Row]:
    pa, csv, parquet = (optional("pyarrow" + name) for name in ("", ".csv", ".parquet"))
    table = _scored_pairs(bench, text)
    frame = table.to_pandas()
    csv.write_csv(table, folder / "pairs.csv", csv.WriteOptions(quoting_style="none"))
    parquet.write_table(table, folder / "pairs.parquet")
    forms = [("DataFrame", frame, pa.Table.from_pandas, 5 if text else 20),
             ("CSV", folder / "pairs.csv", csv.read_csv, 6 if text else 10),
             ("Parquet", folder / "pairs.parquet", parquet.read_table, 6 if text else 10)]
    # The peer's clustering takes seconds and is the same for every form, so it is timed once.
    clustering_ms, expected = _timed(bench, lambda: _cluster_with_scipy(table))
    first = None
    for form, data, read, times_faster in forms:
        ms, result = _timed(bench, lambda: client.label(data, min_weight=MIN_SCORE))
        if first is None:
            _require_same_clusters(first := result, *expected)
        require(result.to_arrow().equals(first.to_arrow()), "every form gives the same clusters")
        peer = Peer("pyarrow and scipy", peers.host_ms(lambda: read(data)) + clustering_ms)
        yield _row(f"{len(table):,} scored pairs, {'text' if text else '64-bit'} ids, {form}", ms,
                   [peer], times_faster)


def tables(bench: Bench) -> Iterator[Row]:
    """Whole calls from Python that cluster a table"""
    if not (optional("pyarrow") and optional("pandas")):
        yield Row("Not run: pyarrow or pandas is not installed")
        return
    with _client(bench.url) as client, tempfile.TemporaryDirectory() as folder:
        for _ in bench.chosen(["pairs"]):
            for text in (False, True):
                yield from _table_rows(bench, client, text, Path(folder))


def _thresholded(bench: Bench, engine: Any) -> Row:
    picture = to_host(workloads.micrograph(bench.sizes.side, library()))
    others: dict[str, Work] = {}
    if cupy():
        others["CuPy"] = lambda: to_host(ndimage().label(cupy().asarray(picture) > THRESHOLD)[0])
        others["CuPy"]()
    if bench.cpu_peers and (opencv := optional("cv2")):
        others["OpenCV"] = lambda: opencv.connectedComponents(
            (picture > THRESHOLD).view(np.uint8), connectivity=4)[1]
    return _compared(bench, f"{len(picture)}² micrograph, threshold={THRESHOLD}",
                     lambda: engine.label(picture, threshold=THRESHOLD).labels,
                     others or {"scipy": lambda: ndimage().label(picture > THRESHOLD)[0]}, 7)


def _frame_row(bench: Bench, engine: Any, client: Any, text: bool) -> Row:
    frame = _scored_pairs(bench, text).to_pandas()
    ms, result = _timed(bench, lambda: engine.label(frame, min_weight=MIN_SCORE))
    daemon_ms, expected = _timed(bench, lambda: client.label(frame, min_weight=MIN_SCORE))
    require(result.to_arrow().equals(expected.to_arrow()), "the clusters are the daemon's")
    return _row(f"{len(frame):,} scored pairs, {'text' if text else '64-bit'} ids, DataFrame", ms,
                [Peer("the daemon", daemon_ms)], 1.5)


def arrays(bench: Bench) -> Iterator[Row]:
    """Whole calls from Python to the engine in its own process"""
    with _package().local() as engine:
        for name in bench.chosen(["cells"]):
            for share, times_faster in (16, 1), (8, 2), (4, 3), (1, 12):
                image = inputs.image(name, bench.sizes.side // share)
                others = _mask_peers(bench, image.host)
                row = _compared(bench, str(image), lambda: engine.label(image.host).labels, others,
                                times_faster)
                row.target = next((peer.ms / times_faster for peer in row.peers
                                   if peer.name == "OpenCV"), None)
                yield row
            yield _thresholded(bench, engine)
        if bench.chosen(["pairs"]) and optional("pyarrow") and optional("pandas"):
            with _client(bench.url) as client:
                yield from (_frame_row(bench, engine, client, text) for text in (False, True))
