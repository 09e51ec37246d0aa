"""Runs the documents' console blocks as they are written, and checks the samples' answers."""

import os
import re
import shutil
import subprocess

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import ndimage

from client_package import package
from daemon import PROGRAM, ROOT

SAMPLES = ROOT / "docs" / "samples"


PAGES = [os.path.relpath(page, ROOT / "docs")
         for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
         if "```console" in page.read_text()]


@pytest.mark.parametrize("page", PAGES)
def test_commands_print_what_is_shown(skerry, tmp_path, page):
    shutil.copytree(SAMPLES, tmp_path / "docs" / "samples")
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    steps = re.findall(r"^\$ ((?:.*[\\|]\n)*.*)\n((?:[^$\n].*\n)*)", "".join(blocks), re.MULTILINE)
    assert len(steps) == "".join(blocks).count("$ ") > 0
    for command, shown in steps:
        command = command.replace("localhost:8080", skerry.url)
        command = re.sub(r"^(skerry|\./run) ", PROGRAM + " ", command)
        printed = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=tmp_path,
                                 stdout=subprocess.PIPE, text=True, check=True).stdout
        assert printed == shown, command
    for picture in tmp_path.glob("*.png"):
        Image.open(picture).load()


def test_the_splink_recipe_joins_each_record_to_its_cluster(monkeypatch):
    monkeypatch.chdir(ROOT)
    page, scope = (ROOT / "docs" / "recipes" / "records.md").read_text(), {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], scope)
    assert scope["skerry"] is package
    joined = scope["joined"].sort_values(scope["key"])
    assert len(joined) == len(scope["records"])
    assert joined["label"].tolist() == [0, 1, 2, 3, 1, 0, 0]  # as the page's curl command prints


def test_the_cells_are_scipys(skerry):
    labels, _ = ndimage.label(np.array(Image.open(SAMPLES / "cells.png")) > 80)
    sizes = np.bincount(labels.ravel())[1:]
    reply = skerry.label((SAMPLES / "cells.png").read_bytes(), threshold=80, min_size=20,
                         fields="stats").json()
    assert reply["stats"]["size"] == sizes[sizes >= 20].tolist()
    assert reply["count"] == 40  # as many as were drawn


def test_the_clusters_are_networkxs(skerry):
    pairs = pd.read_csv(SAMPLES / "pairs.csv")
    network = nx.from_pandas_edgelist(pairs[pairs["weight"] >= 0.8])
    network.add_nodes_from([*pairs["source"], *pairs["target"].dropna()])
    reply = skerry.label((SAMPLES / "pairs.csv").read_bytes(), min_weight=0.8).json()
    clusters = pd.Series(reply["vertices"]).groupby(reply["labels"]).agg(list).tolist()
    assert clusters == sorted(map(sorted, nx.connected_components(network)))


def test_the_way_through_the_maze_is_networkxs(skerry):
    corridors = np.array(Image.open(SAMPLES / "maze.png"))
    network = nx.grid_2d_graph(*corridors.shape)
    network.remove_nodes_from(map(tuple, np.argwhere(~corridors).tolist()))
    reply = skerry.bfs((SAMPLES / "maze.png").read_bytes(), source=(7, 7), target=(197, 197)).json()
    assert nx.is_path(network, list(map(tuple, reply["path"])))
    assert len(reply["path"]) - 1 == reply["distance"] == \
        nx.shortest_path_length(network, (7, 7), (197, 197))
