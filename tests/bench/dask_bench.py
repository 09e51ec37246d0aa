"""Benchmarks for skerry.dask, against daemons started from SKERRY_BIN. Both print Markdown.

  dask_bench.py compare    a whole volume on a LocalCluster, beside dask-image and scipy
  dask_bench.py estimate   the costs of one chunk, and what they imply for a terabyte
"""

from __future__ import annotations

import argparse
import importlib.util
import itertools
import math
import os
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Callable, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests" / "support"), str(ROOT / "api" / "python")]

import skerry  # noqa: E402
from daemon import Daemon  # noqa: E402
from skerry.dask import stitch  # noqa: E402
from skerry.dask.fleet import Fleet  # noqa: E402

T = TypeVar("T")

GRAIN, DENSITY = 8, 0.25
TERABYTE = 10**12
TASKS_PER_CHUNK = 10  # seven of skerry.dask's, two reads and a write
SECONDS_PER_TASK = 0.001
JOINED_SIDE = 6


def grains(side: int) -> NDArray[np.bool_]:
    """Random cubes of GRAIN voxels a side, shifted so that chunks cut through them."""
    volume = np.random.default_rng(1).random((side // GRAIN,) * 3) < DENSITY
    for axis in (2, 1, 0):
        volume = volume.take((np.arange(side) + GRAIN // 2) % side // GRAIN, axis)
    return volume


def timed(work: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def median_seconds(work: Callable[[], object]) -> float:
    return statistics.median(timed(work)[0] for _ in range(3))


def device_name(url: str) -> str:
    return str(skerry.Client(url).info()["device"])


def compare(side: int, chunk: int) -> None:
    import dask
    import dask.array as da
    import distributed

    volume = grains(side)
    start = time.perf_counter()
    expected, count = ndimage.label(volume)
    scipy_seconds = time.perf_counter() - start
    with Daemon() as first, Daemon() as second, distributed.Client(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        array = da.from_array(volume, chunks=chunk).persist()
        distributed.wait(array)
        entrants: dict[str, Callable[[], Any]] = {
            "skerry.dask": lambda: skerry.dask.label(array, [first.url, second.url])[0]}
        if importlib.util.find_spec("dask_image"):
            from dask_image import ndmeasure
            entrants["dask-image"] = lambda: ndmeasure.label(array)[0]

        print(f"{side}³ voxels in {array.npartitions} chunks, {count:,} components. Dask "
              f"{dask.__version__} with two workers, two daemons on {device_name(first.url)}, "
              f"{len(os.sched_getaffinity(0))} cores. Medians of three warm runs.\n")
        print("| Program | Seconds | Numbered as by scipy |\n|---|--:|---|")
        for name, entrant in entrants.items():
            labels = entrant().compute()
            # The same partition, whatever its numbering, maps one to one onto scipy's labels.
            mapping = np.zeros(count + 1, labels.dtype)
            mapping[expected] = labels
            if len(np.unique(mapping)) != count + 1 or (mapping[expected] != labels).any():
                raise SystemExit(f"{name} gave the wrong components")
            seconds = median_seconds(lambda: distributed.wait(entrant().persist()))
            same = "yes" if np.array_equal(labels, expected) else "no"
            print(f"| {name} | {seconds:.2f} | {same} |")
        print(f"| scipy, unchunked, one run | {scipy_seconds:.2f} | yes |")


def number_copies(job: stitch.Job, survey: stitch.Survey,
                  seams: list[NDArray[Any]]) -> tuple[float, float]:
    """Seconds a chunk for the serial and the slab-wide steps, on a grid of copies of one chunk."""
    cells = list(itertools.product(range(JOINED_SIDE), repeat=3))
    number_of = {cell: number for number, cell in enumerate(cells)}
    steps = stitch.forward_steps(3, job.reach)
    links = [{number_of[other]: pairs for step, pairs in zip(steps, seams)
              if (other := tuple(np.add(cell, step))) in number_of} for cell in cells]
    per_slab = JOINED_SIDE**2

    joining, verdicts = timed(lambda: stitch.join(job, [survey.rim] * len(cells), links))
    ranking, slab = timed(lambda: stitch.rank_slab(job, [survey.pieces] * per_slab,
                                                   verdicts[:per_slab]))
    tallying, tally = timed(lambda: stitch.tally(slab))
    numbering, numbers = timed(lambda: stitch.number([tally] * JOINED_SIDE, verdicts))
    finishing, _ = timed(lambda: stitch.finish_slab(0, slab, numbers))
    return (joining + numbering) / len(cells), (ranking + tallying + finishing) / per_slab


def estimate(side: int, threads: int) -> None:
    chunk = grains(side)
    with Daemon() as daemon, ThreadPoolExecutor(threads) as pool:
        oracle = pool.submit(ndimage.label, chunk)
        job = stitch.Job(Fleet((daemon.url,)), {"connectivity": 6}, reach=1,
                         shape=(3 * side,) * 3, grid=(3, 3, 3))
        place = stitch.Place(13, (1, 1, 1), (side,) * 3)  # with a neighbour on every side
        neighbours = dict(enumerate(stitch.forward_steps(3, job.reach)))
        survey = stitch.survey(job, place, chunk)
        table = np.arange(len(survey.pieces.starts) + 1)

        def seams() -> dict[int, NDArray[Any]]:
            return stitch.seams(job, neighbours, survey.faces, [survey.faces] * len(neighbours))

        def relabel() -> NDArray[Any]:
            return stitch.relabel(job, place, np.dtype(np.int32), chunk, table)

        steps: dict[str, Callable[[], object]] = {
            "First pass: label, keep the faces": lambda: stitch.survey(job, place, chunk),
            "Pair the faces with the neighbours'": seams,
            "Second pass: label again, renumber": relabel}

        def all_steps(_: int) -> None:
            for step in steps.values():
                step()

        if not np.array_equal(relabel(), oracle.result()[0]):
            raise SystemExit("the chunk's labels are not scipy's")
        alone = {name: median_seconds(step) for name, step in steps.items()}
        list(pool.map(all_steps, range(threads)))  # grows the daemon's pools
        shared = timed(lambda: list(pool.map(all_steps, range(2 * threads))))[0] / (2 * threads)
        serial, by_slab = number_copies(job, survey, list(seams().values()))
        device = device_name(daemon.url)

    print(f"Measured on {device} with {len(os.sched_getaffinity(0))} cores, over loopback TCP. The "
          f"chunk is a {side}³ mask with {len(table) - 1:,} components at connectivity 6, "
          f"{len(survey.rim.indices):,} of them on its faces.\n")
    print("| Step | ms a chunk |\n|---|--:|")
    for name, seconds in [*alone.items(), (f"All three, {threads} threads sharing the GPU", shared),
                          (f"Join, in one task (on {JOINED_SIDE**3} chunks)", serial),
                          ("Rank, in one task a slab", by_slab)]:
        print(f"| {name} | {1000 * seconds:.1f} |")

    chunks = math.ceil(TERABYTE / chunk.size)
    slabs = round(chunks ** (1 / 3))
    print(f"\n**An estimate, not a run:** a cube of 10¹² one-byte voxels, in {chunks:,} such "
          "chunks, in seconds.\n")
    print("| GPUs | Chunks | Join and rank | Scheduler | Total | Storage to keep up, GB/s |")
    print("|--:|--:|--:|--:|--:|--:|")
    for gpus in (8, 64):
        parts = [chunks * shared / gpus, chunks * (serial + by_slab / min(slabs, gpus * threads)),
                 chunks * TASKS_PER_CHUNK * SECONDS_PER_TASK]
        figures = [gpus, *parts, sum(parts), 6 * TERABYTE / 1e9 / sum(parts)]
        print("| " + " | ".join(f"{figure:,.0f}" for figure in figures) + " |")
    print(f"\nIt assumes that each GPU has {threads} worker threads on a host like this one, that "
          "the join grows linearly, and that the scheduler spends "
          f"{1000 * SECONDS_PER_TASK:.0f} ms on each of {TASKS_PER_CHUNK} tasks a chunk while "
          "nothing else runs. It leaves out the network and storage: the last column is for "
          "reading the volume twice and writing int32 labels, uncompressed.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mode", choices=["compare", "estimate"])
    parser.add_argument("--chunk", type=int, help="a chunk's side: 128, or 512 to estimate")
    parser.add_argument("--side", type=int, default=512, help="the compared volume's side")
    parser.add_argument("--threads", type=int, default=8, help="worker threads for each GPU")
    arguments = parser.parse_args()
    if arguments.mode == "compare":
        compare(arguments.side, arguments.chunk or 128)
    else:
        estimate(arguments.chunk or 512, arguments.threads)


if __name__ == "__main__":
    main()
