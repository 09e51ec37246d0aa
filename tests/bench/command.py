"""The command on a folder of files, from its start to its exit."""

import csv
import importlib.util
import os
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Callable, Iterator

import numpy as np
from PIL import Image
from scipy import ndimage

import inputs
from checks import WrongAnswer
from harness import Bench
from peers import Peer
from report import Row


def _write_masks(mask: np.ndarray, paths: list[Path]) -> list[tuple[str, str]]:
    """Returns each file's name beside the size of each component that scipy finds in it."""
    def write(number: int) -> list[tuple[str, str]]:
        moved = np.roll(mask, 7 * number, (0, 1))
        Image.fromarray(moved).save(paths[number])
        sizes = np.bincount(ndimage.label(moved)[0].ravel())[1:]
        return [(str(paths[number]), str(size)) for size in sizes.tolist()]

    with ThreadPoolExecutor() as pool:
        return sorted(row for rows in pool.map(write, range(len(paths))) for row in rows)


def _opencv_table(cv2: Any, paths: list[Path], table: Path, threads: int) -> None:
    def rows(path: Path) -> list[list[Any]]:
        _, _, boxes, centres = cv2.connectedComponentsWithStats(
            cv2.imread(str(path), cv2.IMREAD_GRAYSCALE), connectivity=4)
        return [[path, label, box[4], *box[:4], *centre] for label, (box, centre)
                in enumerate(zip(boxes.tolist(), centres.tolist())) if label]

    with open(table, "w", newline="") as out, ThreadPoolExecutor(threads) as pool:
        writer = csv.writer(out)
        writer.writerow(["file", "label", "size", "x", "y", "width", "height", "cx", "cy"])
        for part in pool.map(rows, paths):
            writer.writerows(part)


def _sizes(table: Path) -> list[tuple[str, str]]:
    with open(table, newline="") as rows:
        return sorted((row["file"], row["size"]) for row in csv.DictReader(rows))


def _ms(work: Callable[[], Any], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times)


def many_files(bench: Bench) -> Iterator[Row]:
    """The command: PNG files to one table, start-up included"""
    if not (bench.own_daemon and bench.chosen(["cells"])):
        return
    image = inputs.image("cells", bench.sizes.side // 4)
    program, cores = importlib.import_module("daemon").PROGRAM, len(os.sched_getaffinity(0))
    count, found = 200 if bench.sizes.has_targets else 8, []
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.png") for number in range(count)]
        table = Path(folder, "table.csv")
        expected = _write_masks((image.host != 0) * np.uint8(255), paths)

        def timed(work: Callable[[], Any], repeats: int = 1) -> float:
            ms = _ms(work, repeats)
            if _sizes(table) != expected:
                raise WrongAnswer("the sizes are not scipy's")
            table.unlink()
            return ms

        ms = timed(lambda: subprocess.run([program, "label", *paths, "--fields", "stats", "-o",
                                           table], check=True), bench.sizes.repeats)
        if importlib.util.find_spec("cv2"):
            cv2 = importlib.import_module("cv2")
            for name, threads in [("OpenCV, a loop", 1), (f"OpenCV, {cores} files at once", cores)]:
                found.append(Peer(name, timed(lambda: _opencv_table(cv2, paths, table, threads))))
    yield Row(f"{count} masks of {image}", ms, found)
