#!/usr/bin/python3
"""Times Skerry over HTTP, checks every answer that it times, and prints Markdown tables.

It starts the program that SKERRY_BIN names (default build/skerry), unless given --url. It exits
with 1 if an answer was wrong or refused; a missed target is only reported.
"""

import argparse
import contextlib
import dataclasses
import json
import sys
import time
from pathlib import Path
from typing import Callable, Iterator

import calls
import chart
import clients
import clustering
import command
import compute
import edges
import editing
import files
import growth
import measuring
import objects
import ports
import records
import searches
import shapes
import software
import tensors
import whole
import workloads
from checks import WrongAnswer
from harness import SIZES, Bench, start_daemon
from report import Row, markdown
from wire import Connection, Refused, Request

# A section's docstring is its heading.
SECTIONS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "images": compute.images,
    "small-images": compute.small_images,
    "volumes": compute.volumes,
    "stats": compute.stats,
    "intensities": measuring.intensities,
    "cleaning": shapes.cleaning,
    "distances": objects.distances,
    "host-stats": objects.statistics,
    "shapes": shapes.shapes,
    "graphs": compute.graphs,
    "strong": clustering.strong,
    "thresholds": clustering.thresholds,
    "edits": editing.edits,
    "edges": edges.edges,
    "bfs": compute.bfs,
    "pixel-searches": searches.pixels,
    "separate-searches": searches.separately,
    "questions": searches.questions,
    "requests": whole.requests,
    "transports": whole.transports,
    "arrays": calls.arrays,
    "python": calls.images,
    "python-shapes": calls.shapes,
    "python-tables": calls.tables,
    "records": records.records,
    "prefixes": records.prefixes,
    "software": software.whole_calls,
    "tensors": tensors.tensors,
    "clients": clients.clients,
    "command": command.many_files,
    "files": files.files,
    "growth": growth.growth,
    "decoding": growth.decoding,
    "mazes": ports.mazes,
    "image-algorithms": ports.image_algorithms,
    "graph-algorithms": ports.graph_algorithms,
    "bfs-algorithms": ports.bfs_algorithms,
    "playne": ports.playne,
}
GROUPS = {
    "all": list(SECTIONS),
    "kernels": ["images", "small-images", "volumes", "stats", "graphs", "bfs"],
    "calls": ["arrays", "python", "python-shapes", "python-tables", "command"],
    "wire": ["requests", "transports", "python", "clients"],
    "algorithms": ["mazes", "image-algorithms", "graph-algorithms", "bfs-algorithms", "playne"],
}


def names_from(known: list[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        for name in text.split(","):
            if name not in known:
                raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(known)}")
        return text.split(",")
    return parse


def parse_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    sections, loads = [*GROUPS, *SECTIONS], [*workloads.IMAGES, *workloads.GRAPHS, "maze"]
    add = parser.add_argument
    add("--url", help="a running daemon: http://HOST:PORT or unix:PATH; reads SKERRY_TOKEN")
    add("--size", choices=list(SIZES), help="default: full, or small on a software driver")
    add("--sections", type=names_from(sections), default=["all"], metavar="A,B",
        help=", ".join(sections))
    add("--workloads", type=names_from(loads), default=[], metavar="A,B", help=", ".join(loads))
    add("--repeats", type=int, metavar="N", help="the fewest timed requests in a case (default 3)")
    add("--profile", action="store_true", help="also print each case's kernel times, in ms")
    add("--no-cpu-peers", action="store_true", help="do not time scipy and OpenCV, which is slow")
    add("--json", type=Path, metavar="FILE", help="write the rows as JSON")
    add("--svg", type=Path, metavar="FILE", help="write a chart of the whole calls")
    flags = parser.parse_args()
    if flags.repeats is not None and flags.repeats < 1:
        parser.error("--repeats must be at least 1")
    return flags


def run_section(bench: Bench, name: str) -> tuple[list[Row], bool]:
    """Prints a section, and returns its rows and whether it ran to its end."""
    rows, failure, start = [], "", time.monotonic()
    try:
        for row in SECTIONS[name](bench):
            rows.append(row)
    except (WrongAnswer, Refused, ConnectionError) as error:
        failure = f"\n\n**FAILED** in the next case: {type(error).__name__}: {error}"
    if rows or failure:
        table = markdown(rows, bench.sizes.has_targets)
        print(f"\n### {SECTIONS[name].__doc__}\n\n{table}{failure}", flush=True)
        print(f"({name} took {time.monotonic() - start:.1f} s)", file=sys.stderr)
    return rows, not failure


def main_rows(results: dict[str, list[Row]]) -> list[Row]:
    """The whole calls on `cells`, whether Skerry wins them or not."""
    return [dataclasses.replace(row, work=f"{kind}: {row.work}")
            for kind, name in [("Array", "arrays"), ("Tensor", "tensors"), ("File", "files")]
            for row in results.get(name, []) if " cells" in row.work and "Pillow" not in row.work]


def run(flags: argparse.Namespace, url: str) -> bool:
    with Connection(url) as connection:
        info = connection.send(Request("/info", method="GET")).json()
    size = flags.size or ("small" if info["software"] else "full")
    sizes = dataclasses.replace(SIZES[size], repeats=flags.repeats or SIZES[size].repeats)
    bench = Bench(url, sizes, own_daemon=not flags.url, workloads=flags.workloads,
                  cpu_peers=not flags.no_cpu_peers, profile=flags.profile)
    print(f"Skerry {info['version']} on {info['device']} ({info['driver']}), {size} size. "
          "Medians of warm requests.")
    if sizes.has_targets:
        print("Targets are for an H100, and † marks a time recorded on one "
              "(tests/bench/peers.tsv). The floor of `compute` is a device copy.")
    results, passed = {}, True
    for name in dict.fromkeys(one for name in flags.sections for one in GROUPS.get(name, [name])):
        results[name], finished = run_section(bench, name)
        passed &= finished
        if flags.json:  # after each section, so that an interrupted run leaves what it has
            flags.json.write_text(json.dumps({"info": info, "size": size, "sections": results},
                                             indent=1, default=dataclasses.asdict) + "\n")
    if flags.svg:
        flags.svg.write_text(chart.svg(main_rows(results), info["device"]))
    return passed


def main() -> int:
    flags = parse_flags()
    with contextlib.ExitStack() as stack:
        passed = run(flags, flags.url or stack.enter_context(start_daemon()).url)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
