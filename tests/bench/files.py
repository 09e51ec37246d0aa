"""Real files, each posted to the daemon and answered with its statistics."""

import gzip
import io
import os
import struct
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Callable, Iterator, Optional

import numpy as np
import tifffile
from PIL import Image

import workloads
from arrays import library, ndimage, optional, to_host
from checks import require
from harness import Bench
from peers import Peer, host_ms
from report import Row, figure
from wire import Reply, Request

CORES = len(os.sched_getaffinity(0))
THRESHOLD = 1300  # between the micrograph's background and its cells
NIFTI_OFFSET = 352


@dataclass(frozen=True)
class Form:
    name: str
    write: Callable[[np.ndarray], bytes]
    read: Callable[[bytes, tuple[int, ...]], np.ndarray]  # as the peer does


def _by_pillow(pixels: np.ndarray, kind: str, **options: Any) -> bytes:
    out = io.BytesIO()
    Image.fromarray(pixels).save(out, kind, **options)
    return out.getvalue()


def _by_opencv(kind: str, **for_pillow: Any) -> Callable[[np.ndarray], bytes]:
    """Without OpenCV, Pillow stands in."""
    def write(pixels: np.ndarray) -> bytes:
        if opencv := optional("cv2"):
            return bytes(opencv.imencode(f".{kind}", pixels)[1])
        return _by_pillow(pixels, kind, **for_pillow)
    return write


def _by_tifffile(**options: Any) -> Callable[[np.ndarray], bytes]:
    def write(pixels: np.ndarray) -> bytes:
        out = io.BytesIO()
        tifffile.imwrite(out, pixels, **options)
        return out.getvalue()
    return write


def _nifti(voxels: np.ndarray) -> bytes:
    """Of uint8, compressed at nibabel's level."""
    header = bytearray(NIFTI_OFFSET)
    struct.pack_into("<i36x8h14x2h2x8ff", header, 0, 348, 3, *voxels.shape[::-1], 1, 1, 1, 1, 2, 8,
                     *[0.0] * 8, NIFTI_OFFSET)
    header[344:347] = b"n+1"
    return gzip.compress(header + voxels.tobytes(), 1)


def _read_picture(file: bytes, _: tuple[int, ...]) -> np.ndarray:
    if opencv := optional("cv2"):
        return np.asarray(opencv.imdecode(np.frombuffer(file, np.uint8), opencv.IMREAD_UNCHANGED))
    return np.asarray(Image.open(io.BytesIO(file)))


def _read_tiff(file: bytes, _: tuple[int, ...]) -> np.ndarray:
    return np.asarray(tifffile.imread(io.BytesIO(file), maxworkers=CORES))


def _read_nifti(file: bytes, shape: tuple[int, ...]) -> np.ndarray:
    return np.frombuffer(gzip.decompress(file), np.uint8, offset=NIFTI_OFFSET).reshape(shape)


PNG = Form("PNG", _by_opencv("png"), _read_picture)
ADAPTIVE_PNG = Form("PNG with Pillow's filters",
                    lambda pixels: _by_pillow(pixels, "png", compress_level=1), _read_picture)
LZW = Form("LZW TIFF", _by_opencv("tiff", compression="tiff_lzw"), _read_picture)
DEFLATE = Form("Deflate TIFF", _by_tifffile(compression="zlib", maxworkers=CORES), _read_tiff)
PLAIN = Form("uncompressed TIFF", _by_tifffile(), _read_tiff)
NIFTI = Form(".nii.gz", _nifti, _read_nifti)


@dataclass(frozen=True)
class Case:
    workload: str
    pixels: np.ndarray
    form: Form
    speedup: Optional[float]  # the target, against the peer

    @property
    def threshold(self) -> int:
        return THRESHOLD if self.workload == "micrograph" else 0


def _cases(bench: Bench) -> list[Case]:
    side, xp = bench.sizes.side, library()
    cells = to_host(workloads.raster("cells", side, xp=xp) * xp.uint8(255))
    large, small = (to_host(workloads.micrograph(each, xp)) for each in (side, side // 2))
    volume = to_host(workloads.raster("noise4", bench.sizes.volume_side, 3, xp))
    cases = [Case("cells", cells, PNG, 5), Case("cells", cells, ADAPTIVE_PNG, None),
             Case("micrograph", small, PNG, 2.5), Case("micrograph", small, ADAPTIVE_PNG, None),
             Case("micrograph", large, DEFLATE, 4), Case("micrograph", large, LZW, 7),
             Case("micrograph", large, PLAIN, 3.5), Case("noise4", volume, DEFLATE, 4),
             Case("noise4", volume, NIFTI, 3)]
    return [case for case in cases if bench.chosen([case.workload])]


def _oracle_sizes(mask: np.ndarray) -> np.ndarray:
    labels = ndimage().label(library().asarray(mask))[0]
    return np.asarray(to_host(library().bincount(labels.ravel())[1:]))


def _peer(case: Case, file: bytes, sizes: np.ndarray) -> Peer:
    opencv = optional("cv2") if case.pixels.ndim == 2 else None
    found: list[np.ndarray] = []

    def work() -> None:
        pixels = case.form.read(file, case.pixels.shape)
        mask = (pixels > case.threshold).view(np.uint8) if case.threshold else pixels
        found[:] = [opencv.connectedComponentsWithStats(mask, connectivity=4)[2][1:, 4]
                    if opencv else _oracle_sizes(mask)]

    ms = host_ms(work)
    require(np.array_equal(np.sort(found[0]), np.sort(sizes)), "the peer has the oracle's sizes")
    return Peer("OpenCV" if opencv else "scipy" if library() is np else "CuPy", ms)


def _row(bench: Bench, case: Case, file: bytes) -> Row:
    sizes = _oracle_sizes(case.pixels > case.threshold)
    options = {"threshold": case.threshold} if case.threshold else {}
    request = Request("/label", {"fields": "stats", "output": "npz", **options}, [memoryview(file)])

    def check(reply: Reply) -> None:
        require(np.array_equal(reply.arrays()["size"], sizes), "the sizes are the oracle's")

    timing = bench.measure(request, check)
    peers = [_peer(case, file, sizes)] if bench.cpu_peers else []
    shape = f"{len(case.pixels)}{'²' if case.pixels.ndim == 2 else '³'}"
    return Row(f"{shape} {case.workload}, {case.form.name} of {len(file) / 1e6:.1f} MB",
               timing.whole, peers, peers[0].ms / case.speedup if peers and case.speedup else None,
               more={f"`{stage}`": figure(timing.stages[stage]) for stage in ("receive", "decode")})


def files(bench: Bench) -> Iterator[Row]:
    """Files, from the first byte sent to their `stats`; the peer reads the file and then labels"""
    cases = _cases(bench)
    with ThreadPoolExecutor(CORES) as pool:
        written = list(pool.map(lambda case: case.form.write(case.pixels), cases))
    for case, file in zip(cases, written):
        yield _row(bench, case, file)
