"""The benchmark runs every section, and its checks catch wrong answers. No time is asserted."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest

from algorithm_cases import Graph
from daemon import ROOT

FOLDER = ROOT / "tests" / "bench"


def bench(*flags):
    environment = {name: value for name, value in os.environ.items() if name != "SKERRY_CORPUS"}
    done = subprocess.run([sys.executable, FOLDER / "bench.py", "--size", "tiny", *flags],
                          capture_output=True, text=True, env=environment, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_every_section_gives_rows(tmp_path):
    printed = bench("--json", tmp_path / "rows.json", "--svg", tmp_path / "chart.svg")
    sections = json.loads((tmp_path / "rows.json").read_text())["sections"]
    assert all(sections.values())
    assert printed.count("\n### ") == len(sections) >= 18
    assert len(sections["images"]) == 16
    chart = ElementTree.parse(tmp_path / "chart.svg").getroot()
    assert "Array: 128² cells" in chart.itertext()


def test_one_workload_on_a_running_daemon(skerry):
    printed = bench("--url", skerry.url, "--sections", "playne", "--workloads", "cells",
                    "--profile")
    assert printed.count("| 128² ") == 1
    assert "label_reduction" in printed


@pytest.fixture
def parts(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    return SimpleNamespace(checks=__import__("checks"), inputs=__import__("inputs"))


def assert_tells_apart(parts, make_check, right, wrong_answers):
    def reply(array):
        return SimpleNamespace(array=lambda: array)

    warmed = make_check()
    warmed(reply(right))
    for wrong in wrong_answers:
        for check in (make_check(), warmed):
            with pytest.raises(parts.checks.WrongAnswer):
                check(reply(wrong))


def spoiled(labels):
    """Two components swapped, two merged, and one split."""
    last, split = labels.max(), labels.copy()
    split.flat[np.flatnonzero(labels == np.argmax(np.bincount(labels.ravel())))[-1]] = last + 1
    return [np.where(labels >= last - 1, 2 * last - 1 - labels, labels),
            np.minimum(labels, last - 1), split]


def test_checks_catch_wrong_images(parts, skerry):
    for name, mode, make in [("noise4", "binary", lambda image: parts.checks.mask_labels(image, 4)),
                             ("classes", "value", parts.checks.value_labels)]:
        image = parts.inputs.image(name, 64)
        right = skerry.label(image.host, mode=mode, output="npy").array()
        assert_tells_apart(parts, lambda: make(image), right, spoiled(right))


def test_checks_catch_wrong_graphs(parts):
    workload = parts.inputs.graph("road", 10)
    graph = Graph(workload.vertex_count, workload.host)
    labels, distances = graph.components(), graph.distances([workload.start])
    assert_tells_apart(parts, lambda: parts.checks.components(workload), labels, spoiled(labels))
    deepest = distances == distances.max()
    assert_tells_apart(parts, lambda: parts.checks.distances(workload), distances,
                       [distances + deepest, distances - deepest, np.where(deepest, -1, distances),
                        np.minimum(distances, 1), np.maximum(distances, 0)])
