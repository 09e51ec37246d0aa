"""Switches the faults of faults/vulkan_faults.c and faults/disguise.c."""

import os
from contextlib import contextmanager
from pathlib import Path

from bare_client import Wire, metrics, wait_for_metric
from daemon import ROOT

TINY = b'{"image": [[1, 0, 1]]}'
LIBRARY = Path(os.environ.get("SKERRY_FAULTS_LIBRARY") or ROOT / "build/tests/libvulkan_faults.so")


class Faults:
    """Give `env` to a daemon. Those in `always` are on from the start."""

    def __init__(self, folder, *always):
        self.folder = Path(folder)
        self.env = {"LD_PRELOAD": str(LIBRARY.resolve(strict=True)), "VULKAN_FAULTS": str(folder),
                    "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "")
                    + ":verify_asan_link_order=0"}
        self.wires = []
        for fault in always:
            (self.folder / fault).touch()

    @contextmanager
    def on(self, fault):
        (self.folder / fault).touch()
        try:
            yield self.folder / fault
        finally:
            (self.folder / fault).unlink()

    def post(self, daemon, path="/label", body=TINY):
        self.wires.append(Wire(daemon.port).post(path, body))
        return self.wires[-1]

    def fill_lanes(self, daemon):
        lanes = int(metrics(daemon)["skerry_device_lanes"])
        wires = [self.post(daemon) for _ in range(lanes)]
        wait_for_metric(daemon, "skerry_jobs_running", lanes)
        return wires

    def enqueue(self, daemon):
        depth = metrics(daemon)["skerry_queue_depth"]
        wire = self.post(daemon)
        wait_for_metric(daemon, "skerry_queue_depth", depth + 1)
        return wire
