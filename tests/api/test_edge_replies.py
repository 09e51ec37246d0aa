"""Answers about edges and nearest sources in each form of reply, and what is refused."""

from typing import Any

import numpy as np
import pytest

from daemon import Daemon, npy
from graph_files import columns_body, post_parts, read_columns

PAIRS = "source,target,weight\na,b,0.9\nb,c,0.8\nc,a,0.7\nc,d,0.6\nd,e,0.2\n"


@pytest.mark.parametrize("route, options, rows", [
    ("/label", {"fields": "bridges"}, "source,target,weight c,d,0.6 d,e,0.2"),
    ("/label", {"fields": "bridges", "min_weight": (0.8, 0.5)},
     "min_weight,source,target,weight 0.8,a,b,0.9 0.8,b,c,0.8 0.5,c,d,0.6"),
    ("/label", {"fields": "contacts", "min_weight": 0.7}, "a,b,edges 0,1,1 1,2,1"),
    ("/label", {"fields": "labels,degrees", "min_weight": 0.5},
     "vertex,label,degree a,0,2 b,0,2 c,0,3 d,0,1 e,1,0"),
    ("/label", {"fields": "stats", "measure": "edges", "min_weight": 0.7, "min_size": 2},
     "label,size,first_vertex,edges,density,min_edge_weight 0,3,a,3,1.0,0.7"),
    ("/bfs", {"fields": "edges", "source": "d", "max_depth": 1},
     "source,target,weight c,d,0.6 d,e,0.2"),
    ("/bfs", {"fields": "distances,nearest", "source": ["e", "a"], "avoid": "b"},
     "vertex,distance,nearest a,0,a b,-1, c,1,a d,1,e e,0,e"),
])
def test_csv(skerry: Daemon, route: str, options: dict[str, Any], rows: str) -> None:
    reply = skerry.request("POST", route, PAIRS, output="csv", **options)
    assert reply.ok().body.decode().split() == rows.split()


def test_npz_and_columns_give_ids_in_tables_and_positions_for_each_vertex(skerry: Daemon) -> None:
    options = {"source": "d", "max_depth": 1, "fields": "edges,nearest"}
    arrays = skerry.bfs(PAIRS, output="npz", **options).array()
    assert {name: arrays[name].tolist() for name in arrays} == {
        "vertices": [*"abcde"], "nearest": [-1, -1, 3, 3, 3], "edges_source": [*"cd"],
        "edges_target": [*"de"], "edges_weight": [0.6, 0.2]}
    columns = read_columns(skerry.bfs(PAIRS, output="columns", **options).ok().body)
    assert [list(column) for column in columns.values()] == [
        arrays[name].tolist() for name in arrays]


def test_weights_come_back_in_their_own_type(skerry: Daemon) -> None:
    weights = np.array([0.9, 0.3], np.float32)
    body = columns_body({"source": np.array([5, 6]), "target": np.array([6, 9]), "weight": weights})
    arrays = skerry.label(body, fields="stats,bridges", measure="edges", output="npz").array()
    assert arrays["bridges_weight"].dtype == arrays["min_edge_weight"].dtype == np.float32
    assert np.array_equal(arrays["bridges_weight"], weights)
    assert arrays["min_edge_weight"][0] == weights[1]
    assert arrays["bridges_target"].tolist() == [6, 9]


def test_single_arrays(skerry: Daemon) -> None:
    body = {"edges": [[1, 2], [2, 3]]}
    assert skerry.label(body, fields="degrees", output="npy").array().tolist() == [1, 2, 1]
    nearest = skerry.bfs(np.ones((2, 3), bool), source=[(1, 2), (0, 0)], fields="nearest",
                         output="npy")
    assert nearest.array().tolist() == [[0, 0, 5], [0, 5, 5]]


@pytest.mark.parametrize("route, options, status, words", [
    ("/label", {"fields": "bridges", "directed": True, "connection": "strong"}, 422, "strong"),
    ("/label", {"measure": "edges"}, 422, "`stats`"),
    ("/label", {"measure": "shape", "fields": "stats"}, 422, "images"),
    ("/label", {"fields": "bridges", "output": "npy"}, 422, "one array"),
    ("/label", {"fields": "bridges,contacts", "output": "csv"}, 422, "one table"),
    ("/bfs", {"source": 1, "fields": "edges", "output": "npy"}, 422, "one array"),
    ("/bfs", {"source": 1, "fields": "nearest", "output": "npy"}, 422, "ids"),
    ("/bfs", {"source": 1, "fields": "edges", "separately": True}, 422, "single search"),
    ("/bfs", {"source": 1, "fields": "nearest", "separately": True}, 422, "single search"),
    ("/bfs", {"source": [1, 2], "avoid": 2}, 422, "`avoid`"),
    ("/bfs", {"source": 1, "avoid": 9}, 422, "skip_missing"),
    ("/bfs", {"source": 1, "target": 9, "skip_missing": True}, 422, "`target`"),
    ("/bfs", {"source": "1,2", "skip_missing": True}, 422, "repeat the option"),
    ("/bfs", {"source": 1, "direction": "in"}, 422, "directed=true"),
])
def test_refusals(skerry: Daemon, route: str, options: dict[str, Any], status: int,
                  words: str) -> None:
    reply = skerry.request("POST", route, {"edges": [[1, 2], [2, 3]]}, **options)
    assert words in reply.problem(status)


def test_refusals_for_images(skerry: Daemon) -> None:
    image = np.ones((3, 3), bool)
    assert "`avoid`" in skerry.bfs(image, source=(1, 1), avoid=(1, 1)).problem(422)
    assert "graphs" in skerry.label(image, fields="stats", measure="edges").problem(422)


def test_a_part_that_could_be_a_mask_or_coordinates(skerry: Daemon) -> None:
    image, part = npy(np.ones((3, 2), bool)), np.array([[1, 0], [0, 0], [0, 0]])
    assert "mask" in post_parts(skerry, "/bfs", {"image": image, "source": npy(part)}).problem(400)
    reply = post_parts(skerry, "/bfs", {"image": image, "source": npy(part > 0)}).json()
    assert reply["distances"] == [[0, 1], [1, 2], [2, 3]]


def test_visited_lists_that_cannot_fit_are_refused_without_being_counted() -> None:
    """Counting them would take minutes on a software device, and so end in a 504."""
    rng = np.random.default_rng(0)
    image = {"image": np.ones((150, 150), int).tolist(),
             "source": rng.integers(150, size=(20_000, 2)).tolist()}
    ring = {"edges": [[vertex, (vertex + 1) % 9000] for vertex in range(9000)], "directed": True,
            "source": rng.integers(9000, size=20_000).tolist()}
    with Daemon("--max-memory", "256M") as daemon:
        for body, max_depth in [(image, None), (image, 80), (ring, None)]:
            reply = daemon.bfs(body, separately=True, fields="visited", max_depth=max_depth)
            assert "lower max_depth" in reply.problem(413)
        reply = daemon.bfs(ring, separately=True, fields="visited", max_depth=2, output="npz")
        assert len(reply.array()["visited"]) == 60_000
