"""Requests that between them use every route and option of the released version.

Run as a script with SKERRY_BIN naming a release, it records that release's interface and answers.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

sys.path.insert(1, str(Path(__file__).resolve().parents[1] / "support"))

from binary_files import written  # noqa: E402
from daemon import PROGRAM, Daemon  # noqa: E402

RECORD = Path(__file__).with_name("record.json")
IMAGE = np.array([[3, 3, 0, 9], [0, 4, 0, 9], [7, 0, 5, 0]], "u1")
TABLE = "a,b,w\n10,12,0.9\n12,22,0.2\n30,31,0.8\n"
# These say how an answer was reached, and so need only still be there.
FREE = {"timing_ms", "iterations", "device", "kernels", "device_bytes", "warnings", "detail",
        "version", "driver", "vulkan", "subgroup_size", "device_memory", "device_type", "software",
        "limits", "summary", "source"}


def requests():
    import tifffile
    stack = written(lambda out: tifffile.imwrite(
        out, np.stack([[IMAGE, IMAGE[::-1]], [IMAGE * 0, IMAGE[:, ::-1]]]), imagej=True,
        metadata={"axes": "TCYX"}))
    label = [(IMAGE, {"connectivity": 8, "fields": ("labels", "stats"), "profile": True}),
             (IMAGE, {"mode": "value", "delta": 1, "background": 9, "fields": "stats"}),
             (IMAGE, {"threshold": 3, "invert": True, "periodic": "x", "algorithm": "runs"}),
             (IMAGE, {"min_size": 2, "largest": 1, "label_dtype": "uint8", "output": "npy"}),
             (np.stack([IMAGE, IMAGE[::-1]]), {"batch": True, "fields": ("labels", "stats")}),
             (IMAGE.tobytes(), {"format": "raw", "dtype": "uint8", "shape": (3, 4)}),
             (stack, {"channel": 1, "frame": 1}),
             (TABLE, {"header": True, "columns": ("a", "b", "w"), "min_weight": 0.5}),
             (TABLE, {"ids": "string", "fields": "stats"}),
             ("=a,b\nc,d\n", {"header": False, "output": "csv", "escape": False}),
             (np.array([[0, 1], [3, 4]]), {"input": "graph", "num_vertices": 6, "output": "raw"}),
             (IMAGE, {"fields": "stats", "output": "csv"}),
             (IMAGE, {"colour": 1})]
    everything = ("distances", "predecessors", "path", "levels")
    search = [(IMAGE, {"source": (0, 0), "target": (1, 1), "fields": everything}),
              (TABLE, {"source": [10, 30], "max_depth": 1, "directed": True}),
              (None, {"graph": "g", "source": 10, "target": 22, "fields": everything}),
              (None, {"graph": "g", "source": 10, "target": 22, "output": "csv"})]
    return [("PUT", "/graphs/g", TABLE, {}), ("PUT", "/graphs/g", TABLE, {"directed": True}),
            *(("POST", "/label", *case) for case in label),
            *(("POST", "/bfs", *case) for case in search),
            *(("GET", path, None, {}) for path in ["/graphs", "/graphs/g", "/info", "/algorithms",
                                                   "/healthz", "/readyz"]),
            ("DELETE", "/graphs/g", None, {}), *later_requests(stack)]


def later_requests(stack):
    keys = "a,b,c,d,w\nx,1,y,2,0.9\ny,2,z,3,0.4\n"
    label = [(keys, {"source_columns": ("a", "b"), "target_columns": ("c", "d"),
                     "weight_column": "w", "min_weight": (0.3, 0.5), "fields": "representatives"}),
             (TABLE, {"bipartite": True, "max_size": 2}),
             (TABLE, {"directed": True, "connection": "strong"}),
             (np.pad(np.pad([[0]], 1, constant_values=1), 1).astype("u1"),
              {"fill_holes": True, "clear_border": "x", "fields": ("labels", "cleaned")}),
             (IMAGE, {"mode": "value", "per_value": True, "largest": 1, "fields": "contacts"}),
             (IMAGE, {"mode": "given", "measure": "shape", "spacing": (2, 0.5), "fields": "stats"}),
             (stack, {"channel": 0, "frame": 0, "intensity_channel": 1, "measure": "intensity",
                      "threshold": "otsu", "fields": "stats"}),
             (IMAGE, {"output": "runs"}), (IMAGE, {"mode": "value", "output": "runs"}),
             ("ann,bo\ncy,di\n", {"header": False, "output": "columns",
                                  "fields": ("labels", "stats")})]
    return [*(("POST", "/label", *case) for case in label),
            ("PUT", "/graphs/h", TABLE, {"directed": True}),
            ("POST", "/graphs/h/edges", "a,b,w\n22,30,0.5\n", {}),
            ("POST", "/bfs", None, {"graph": "h", "source": [31, 12], "direction": "in",
                                    "separately": True, "fields": "visited"})]


def outline(value, free=False):
    """The value, with None for each part that may change."""
    if isinstance(value, dict):
        return {key: outline(item, free or key in FREE) for key, item in value.items()}
    if isinstance(value, list) and not free:
        return [outline(item) for item in value]
    return None if free else value


def exchange(daemon, method, path, body, options):
    reply = daemon.request(method, path, body, **options)
    kind = reply.headers.get("Content-Type", "")
    summary = reply.headers.get("Skerry-Summary", "null")
    return {"status": reply.status, "type": kind, "summary": outline(json.loads(summary)),
            "body": outline(json.loads(reply.body)) if "json" in kind else reply.body.hex()}


def interface(daemon):
    """Each route's options with the words that they take, the flags, and the metrics."""
    routes = {}
    for path, operations in daemon.get("/openapi.json").json()["paths"].items():
        for method, operation in operations.items():
            if method != "parameters":
                routes[f"{method.upper()} {path}"] = {
                    one["name"]: one["schema"].get("items", one["schema"]).get("enum", [])
                    for one in operation.get("parameters", [])}
    usage = subprocess.run([PROGRAM, "--help"], capture_output=True, text=True).stdout
    return {"routes": routes, "flags": sorted(set(re.findall(r"--[a-z-]+", usage))),
            "metrics": re.findall(r"^# TYPE (\S+)", daemon.get("/metrics").body.decode(), re.M)}


if __name__ == "__main__":
    with Daemon() as released:
        answers = [exchange(released, *request) for request in requests()]
        lines = [json.dumps(part) for part in [interface(released), *answers]]
    RECORD.write_text("[\n" + ",\n".join(lines) + "\n]\n")
