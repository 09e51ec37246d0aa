"""Labels a large Zarr volume into another with skerry.dask, and checks every voxel.

The volume is a coarse random mask, enlarged so that chunks cut through its grains. Enlarging keeps
both the components and their order, so scipy's labels of the coarse mask are the right answer.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import dask
import dask.array as da
import numpy as np
import zarr
from numpy.typing import NDArray
from scipy import ndimage

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests" / "support"), str(ROOT / "api" / "python")]

import skerry.dask  # noqa: E402
from daemon import Daemon  # noqa: E402

GRAIN, DENSITY = 8, 0.3


def enlarged(coarse: NDArray[Any], side: int, chunk: int) -> da.Array:
    def block(block_info: Any) -> NDArray[Any]:
        z, y, x = ((np.arange(*span) + GRAIN // 2) // GRAIN
                   for span in block_info[None]["array-location"])
        part = coarse[z[0]:z[-1] + 1, y[0]:y[-1] + 1]
        return part.take(x, 2).take(y - y[0], 1).take(z - z[0], 0)

    return da.map_blocks(block, chunks=da.core.normalize_chunks(chunk, (side,) * 3),
                         meta=coarse[:0, :0, :0], name=f"enlarged-{coarse.dtype}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=2048)
    parser.add_argument("--chunk", type=int, default=512)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    given = parser.parse_args()
    coarse_side = (given.side - 1 + GRAIN // 2) // GRAIN + 1
    coarse = np.random.default_rng(1).random((coarse_side,) * 3, np.float32) < DENSITY
    coarse_labels, expected_count = ndimage.label(coarse)

    with tempfile.TemporaryDirectory() as folder, Daemon() as daemon, \
            dask.config.set(scheduler="threads", num_workers=given.threads):
        def store(array: da.Array, name: str) -> da.Array:
            target = zarr.open(f"{folder}/{name}", mode="w", shape=array.shape, dtype=array.dtype,
                               chunks=(given.chunk,) * 3)
            array.store(target, lock=False)
            return da.from_array(target, array.chunks, name=False)

        volume = store(enlarged(coarse, given.side, given.chunk), "mask")
        print(f"{given.side}³ voxels in {volume.npartitions} chunks, with {expected_count:,} "
              f"components. Dask {dask.__version__} on {given.threads} threads, and one daemon on "
              f"{skerry.Client(daemon.url).info()['device']}.\n\n| Step | Seconds |\n|---|--:|",
              flush=True)
        start = time.perf_counter()
        labels, count = skerry.dask.label(volume, daemon.url)
        counted = time.perf_counter()
        print(f"| Read, label and join, up to the count | {counted - start:.1f} |", flush=True)
        if count != expected_count:
            raise SystemExit(f"the count is {count:,}, which is not scipy's")
        written = store(labels, "labels")
        print(f"| Read, label and write the labels | {time.perf_counter() - counted:.1f} |",
              flush=True)
        if not (written == enlarged(coarse_labels, given.side, given.chunk)).all().compute():
            raise SystemExit("the labels are not scipy's")
        print("\nThe count, and the label of every voxel as read back, are scipy's.")


if __name__ == "__main__":
    main()
