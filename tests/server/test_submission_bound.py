"""No job may hold the device for long in one submission, which others would have to wait out.

On a software driver a submission's work shows as processor time, however busy the machine is.
"""

from functools import partial

import numpy as np
import pytest

from daemon import Daemon

MOST_PROCESSOR_MS = 700  # seven times what two threads should spend on a submission
SIDE, VERTICES = 700, 150_000

OPEN = np.ones((300, 300), bool)
NOISE = np.random.default_rng(0).integers(0, 3, (SIDE, SIDE), dtype=np.uint8)
SNAKE = np.ones((SIDE, SIDE), bool)
SNAKE[1::4, 1:] = SNAKE[3::4, :-1] = False
ENDS = np.arange(VERTICES, dtype=np.int32)
STAR = np.stack([0 * ENDS, ENDS], 1)
RINGS = np.stack([ENDS, ENDS // 300 * 300 + (ENDS + 1) % 300], 1)
PIXELS = [f"{y},{x}" for y in range(0, 32 * 9, 9) for x in range(0, 32 * 9, 9)]
GRAPH = {"input": "graph", "num_vertices": VERTICES}

JOBS = {
    "labels": ("label", SNAKE, {}),
    "cleaning": ("label", NOISE, dict(fill_holes="true", largest=3, fields="cleaned")),
    "measuring": ("label", NOISE, dict(mode="value", measure="shape", fields="stats,contacts")),
    "objects": ("label", SNAKE, dict(split="true", expand=9, fields="labels,edt")),
    "components": ("label", STAR * 7919, dict(input="graph", fields="labels,stats")),
    "strong components": ("label", RINGS, dict(GRAPH, directed="true", connection="strong")),
    "bridges": ("label", RINGS, dict(GRAPH, fields="degrees,bridges")),
    "a search of pixels": ("bfs", SNAKE, dict(source="0,0", target="698,0", fields="path")),
    "a search of a graph": ("bfs", STAR, dict(GRAPH, source=1, fields="predecessors,visited")),
    "separate searches of pixels": ("bfs", OPEN, dict(source=PIXELS, separately="true",
                                                      max_depth=30, fields="none")),
    "separate searches of a graph": ("bfs", STAR, dict(GRAPH, source=list(range(64)),
                                                       separately="true", fields="none")),
}


def test_every_kind_of_job_comes_in_short_submissions(faults, skerry):
    if not skerry.get("/info").json()["software"]:
        pytest.skip("only a software driver's work shows as processor time")
    longest = {}
    with Daemon("--warm-up", "off", env={**faults.env, "LP_NUM_THREADS": "2"}) as daemon:
        for name, (method, data, options) in JOBS.items():
            ask = partial(getattr(daemon, method), data, output="columns", **options)
            ask().ok()  # compiles, and learns the pace
            with faults.on("submissions") as notes:
                ask().ok()
                longest[name] = np.loadtxt(notes, ndmin=2)[:, 1].max()
    assert max(longest.values()) <= MOST_PROCESSOR_MS, longest
