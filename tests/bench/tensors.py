"""From a PyTorch tensor on the GPU to another, with the stream drained, beside CuPy."""

import statistics
import time
from typing import Any, Callable, Iterator, Optional

import inputs
import workloads
from arrays import cupy, ndimage, optional
from checks import require
from harness import Bench
from peers import Peer
from report import Row
from workloads import Array

CLASSES = 4


def _timed(bench: Bench, work: Callable[[], Any]) -> tuple[float, Any]:
    """The median time, and the last answer. Both libraries use the default stream."""
    times: list[float] = []
    while len(times) < 2 + bench.sizes.repeats or sum(times[2:]) < bench.sizes.patience_ms:
        start = time.perf_counter()
        answer = work()
        cupy().cuda.Stream.null.synchronize()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[2:]), answer  # the first two fill the pools


def _label(image: Array) -> Array:
    """At connectivity 8 in an image, and 6 in a volume."""
    return ndimage().label(image, cupy().ones((3, 3)) if image.ndim == 2 else None)[0]


def _label_each(batch: Array) -> Array:
    return cupy().stack([_label(image) for image in batch])


def _keep_largest(classes: Array) -> Array:
    kept = cupy().zeros_like(classes)
    for value in range(1, CLASSES + 1):
        labels = _label(classes == value)
        kept[labels == cupy().bincount(labels.ravel())[1:].argmax() + 1] = value
    return kept


def _sizes_and_means(mask: Array, intensity: Array) -> Array:
    labels = _label(mask).ravel()
    sizes = cupy().bincount(labels)[1:]
    return cupy().stack([sizes, cupy().bincount(labels, intensity.ravel())[1:] / sizes])


def _row(bench: Bench, work: str, ours: Callable[[], Any], theirs: Callable[[], Array],
         times_faster: Optional[float], recorded: Optional[Peer] = None) -> Row:
    their_ms, expected = _timed(bench, theirs)
    ms, answer = _timed(bench, ours)
    found = cupy().asarray(answer)
    require(found.shape == expected.shape and cupy().allclose(found, expected, rtol=1e-12, atol=0),
            f"{work} gives CuPy's answer")
    peers = [Peer("CuPy", their_ms), *([recorded] if recorded and bench.sizes.has_targets else [])]
    return Row(work, ms, peers, target=their_ms / times_faster if times_faster else None)


def _sam(ms: float) -> Peer:
    return Peer("SAM 2", ms, recorded=True)


def _labelling(bench: Bench, engine: Any, torch: Any) -> Iterator[Row]:
    side = bench.sizes.side
    for name, length, dims, times_faster, recorded in [
            ("cells", side, 2, 6, _sam(2.15)), ("noise4", side, 2, 6, _sam(26.4)),
            ("cells", side // 4, 2, 1, _sam(0.19)), ("cells", side // 8, 2, None, None),
            ("cells", side // 16, 2, None, None), ("noise4", bench.sizes.volume_side, 3, 5, None)]:
        image = inputs.image(name, length, dims)
        mask = torch.from_dlpack(image.pixels)
        yield _row(bench, str(image),
                   lambda: engine.label(mask, connectivity=8 if dims == 2 else 6).labels,
                   lambda: _label(image.pixels), times_faster, recorded)
    for across, length, times_faster, recorded in [(8, side // 32, 30, _sam(2.14)),
                                                   (4, side // 8, 10, _sam(1.0))]:
        tiles = inputs.image("cells", across * length).pixels.reshape(across, length, across, -1)
        batch = tiles.swapaxes(1, 2).reshape(-1, length, length)
        masks = torch.from_dlpack(batch)
        yield _row(bench, f"{len(batch)} masks of {length}², as a batch",
                   lambda: engine.label(masks, batch=True, connectivity=8).labels,
                   lambda: _label_each(batch), times_faster, recorded)


def _cleaning_and_measuring(bench: Bench, engine: Any, torch: Any) -> Iterator[Row]:
    classes = inputs.image("classes", bench.sizes.volume_side, 3)
    tensor = torch.from_dlpack(classes.pixels)
    yield _row(bench, f"{classes}, the largest piece of each of {CLASSES} classes",
               lambda: engine.label(tensor, mode="value", connectivity=6, largest=1, per_value=True,
                                    fields="cleaned").cleaned,
               lambda: _keep_largest(classes.pixels), 12)

    cells = inputs.image("cells", bench.sizes.side // 2)
    tensor = torch.from_dlpack(cells.pixels)
    yield _row(bench, f"{cells}, holes filled",
               lambda: engine.label(tensor, connectivity=8, fill_holes=True,
                                    fields="cleaned").cleaned,
               lambda: ndimage().binary_fill_holes(cells.pixels), 4)

    cells = inputs.image("cells", bench.sizes.side)
    intensity = workloads.intensity(bench.sizes.side, cupy())
    tensor, measured = torch.from_dlpack(cells.pixels), torch.from_dlpack(intensity)

    def measure() -> Any:
        stats = engine.label(tensor, connectivity=8, intensity=measured).stats
        return [stats["size"], stats["intensity_mean"]]

    row = _row(bench, f"{cells}, statistics with intensities", measure,
               lambda: _sizes_and_means(cells.pixels, intensity), None,
               Peer("cuCIM", 9.7, recorded=True))
    row.target = 2
    yield row


def tensors(bench: Bench) -> Iterator[Row]:
    """Whole calls from a PyTorch tensor on the GPU to another; targets are against CuPy"""
    torch = optional("torch") if cupy() else None
    if not torch or not torch.cuda.is_available():
        yield Row("Not run: this needs CuPy, PyTorch and an NVIDIA card")
        return
    with optional("client_package").package.local() as engine:
        yield from _labelling(bench, engine, torch)
        yield from _cleaning_and_measuring(bench, engine, torch)
