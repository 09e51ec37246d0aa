"""JSON and CSV replies, their headers, and the choice of form."""

import csv
import gzip
import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from PIL import Image

IMAGE = {"image": [[1, 1, 0, 1], [0, 0, 0, 1]]}
NAMED = {"edges": [["b", "a"], ["b", "c"], ["x", "y"]]}
FROM_ONE = {"edges": [[1, 2], [2, 3]]}
STAGES = ["receive", "decode", "queue", "upload", "compute", "download", "encode", "total"]


def text(reply):
    assert reply.ok().headers["Content-Type"].startswith("text/csv")
    return reply.body.decode()


def test_the_members_of_a_labelling(skerry):
    reply = skerry.label(IMAGE).json()
    assert list(reply) == ["count", "shape", "labels", "algorithm", "iterations", "device",
                           "timing_ms"]
    assert (reply["count"], reply["labels"]) == (2, [[1, 1, 0, 2], [0, 0, 0, 2]])
    assert (reply["algorithm"], reply["device"]) == ("runs", skerry.get("/info").json()["device"])


def test_the_members_of_a_search(skerry):
    reply = skerry.bfs({"edges": [[0, 1], [1, 2]], "num_vertices": 4, "source": 0}).json()
    assert list(reply.items())[:7] == [
        ("reached", 3), ("depth", 2), ("num_vertices", 4), ("num_edges", 2), ("directed", False),
        ("distances", [0, 1, 2, -1]), ("algorithm", "adaptive")]


def test_server_timing_repeats_timing_ms(skerry):
    reply = skerry.label(IMAGE)
    timing = reply.json()["timing_ms"]
    assert list(timing) == STAGES
    assert 0 < timing["compute"] < timing["total"]
    header = re.findall(r"(\w+);dur=([\d.]+)", reply.headers["Server-Timing"])
    assert {name: float(ms) for name, ms in header} == timing


def test_profile_lists_kernels_in_either_form(skerry):
    kernels = skerry.label(IMAGE, profile=True).json()["kernels"]
    assert kernels and all(kernel["dispatches"] >= 1 for kernel in kernels)
    in_header = skerry.label(IMAGE, profile=True, output="npy").summary()["kernels"]
    assert [kernel["name"] for kernel in in_header] == [kernel["name"] for kernel in kernels]


def test_doubles_are_the_shortest_that_read_back(skerry):
    rng = np.random.default_rng(6)
    values = np.r_[rng.integers(1, 2**62, 500).view(np.float64), -2 ** rng.uniform(-9, 53, 1500),
                   rng.integers(1, 10**6, 1500) / rng.integers(1, 1000, 1500),
                   2.0 ** np.arange(-12, 53), 5e-324, 1e300]
    body = skerry.label(values[None], mode="value", fields="stats").ok().body
    assert json.loads(body, parse_float=str)["stats"]["value"] == list(map(repr, values.tolist()))


def test_infinity_is_still_json(skerry):
    body = skerry.label(np.array([[np.inf, -np.inf]]), mode="value", fields="stats").ok().body
    assert json.loads(body, parse_constant=pytest.fail)["stats"]["value"] == [np.inf, -np.inf]


@pytest.mark.parametrize("ids", [[-2**63, -1, 5_000_000_000_000_001, 2**63 - 1],
                                 [10**power - less for power in range(1, 20) for less in (1, 0)],
                                 [2**64 - 2, 2**64 - 1]])
def test_integers_keep_every_digit(skerry, ids):
    body = {"edges": [], "vertices": ids}
    assert skerry.label(body).json()["vertices"] == ids
    assert [int(row.split(",")[0]) for row in text(skerry.label(body, output="csv")).split()[1:]] \
        == ids


@pytest.mark.parametrize("route, body, options, table", [
    ("/label", NAMED, {}, "vertex,label a,0 b,0 c,0 x,1 y,1"),
    ("/label", NAMED, {"fields": "stats"}, "label,size,first_vertex 0,3,a 1,2,x"),
    ("/label", NAMED, {"fields": "stats", "min_size": 9}, "label,size,first_vertex"),
    ("/bfs", FROM_ONE, {"source": 3}, "vertex,distance 1,2 2,1 3,0"),
    ("/bfs", NAMED, {"source": "a", "fields": "distances,predecessors"},
     "vertex,distance,predecessor a,0, b,1,a c,2,b x,-1, y,-1,"),
    ("/bfs", NAMED, {"source": "c", "target": "a"}, "distance,vertex 0,c 1,b 2,a"),
    ("/bfs", NAMED, {"source": "b", "fields": "levels"}, "distance,count 0,1 1,2"),
    ("/bfs", IMAGE, {"source": "0,3", "target": "1,3"}, "distance,y,x 0,0,3 1,1,3"),
    ("/label", IMAGE, {"fields": "stats"},
     "label,size,bbox_start_y,bbox_start_x,bbox_stop_y,bbox_stop_x,centroid_y,centroid_x "
     "1,2,0,0,1,2,0.0,0.5 2,2,0,3,2,4,0.5,3.0"),
    ("/label", {"image": [[[7, 8]], [[0, 0]], [[0, 9]]]},
     {"fields": "stats", "batch": True, "mode": "value"},
     "label,image,size,bbox_start_y,bbox_start_x,bbox_stop_y,bbox_stop_x,centroid_y,centroid_x,"
     "value 1,0,1,0,0,1,1,0.0,0.0,7 2,0,1,0,1,1,2,0.0,1.0,8 1,2,1,0,1,1,2,0.0,1.0,9"),
])
def test_csv_tables(skerry, route, body, options, table):
    reply = skerry.request("POST", route, body, output="csv", **options)
    assert text(reply) == table.replace(" ", "\n") + "\n"


def test_pandas_reads_the_statistics_of_a_volume(skerry):
    volume = np.random.default_rng(7).random((6, 30, 40)) < 0.25
    stats = skerry.label(volume, fields="stats").json()["stats"]
    table = pd.read_csv(io.StringIO(text(skerry.label(volume, fields="stats", output="csv"))),
                        float_precision="round_trip")
    assert table["label"].tolist() == list(range(1, len(stats["size"]) + 1))
    for name in ("bbox_start", "bbox_stop", "centroid"):
        assert table[[f"{name}_{axis}" for axis in "zyx"]].values.tolist() == stats[name]


def test_ids_stay_text_in_csv(skerry):
    formulas = ["=1+1", "+A1", "-a", "-1+1", "@SUM(A1)", "\t=1", "\r=1", '="a","b"']
    plain = ["a,b", 'say "hi"', "two\nlines", " padded ", "a;=1", "#1", "-5", "é😀", "x" * 20_000]
    ids = sorted(formulas + plain, key=str.encode)
    body = {"edges": [], "vertices": ids}

    def first_column(reply):
        return [row[0] for row in csv.reader(io.StringIO(text(reply), newline=""))][1:]

    assert skerry.label(body).json()["vertices"] == ids
    guarded = skerry.label(body, output="csv")
    assert first_column(guarded) == ["'" + id if id in formulas else id for id in ids]
    assert "escape=false" in guarded.summary()["warnings"][0]
    exact = skerry.label(body, output="csv", escape=False)
    assert first_column(exact) == ids
    assert "warnings" not in exact.summary()


def test_the_summary_describes_a_bare_array(skerry):
    reply = skerry.bfs(FROM_ONE, source=2, output="raw")
    summary = reply.summary()
    assert np.frombuffer(reply.body, summary["dtype"]).tolist() == [1, 0, 1]
    assert (summary["first_id"], summary["reached"], summary["num_vertices"]) == (1, 3, 3)


def test_binary_paths_are_ids_and_predecessors_positions(skerry):
    assert skerry.bfs(FROM_ONE, source=3, target=1, output="npy").array().tolist() == [3, 2, 1]
    arrays = skerry.bfs(NAMED, source="c", target="a", fields="path,predecessors",
                        output="npz").array()
    assert arrays["path"].tolist() == ["c", "b", "a"]
    assert arrays["predecessors"].tolist() == [1, 2, -1, -1, -1]
    assert arrays["vertices"].tolist() == list("abcxy")


def test_the_summary_is_short_and_ascii(skerry):
    assert skerry.label(np.ones((3, 1, 1), bool), batch=True, output="npy").summary()["counts"] \
        == [1, 1, 1]
    many = skerry.label(np.ones((5000, 1, 1), bool), batch=True, output="npy")
    assert many.summary()["count"] == 5000 and len(many.headers["Skerry-Summary"]) < 1000
    quoting = skerry.label("Titel é😀\nsource,target\nü,b\n", output="csv")
    assert "title" in " ".join(quoting.summary()["warnings"])
    assert quoting.headers["Skerry-Summary"].isascii()


def test_a_declared_direction_is_followed(skerry):
    commented = "# Directed graph\n0 1\n2 1\n"
    for directed, reached in ((None, 2), (True, 2), (False, 3)):
        told = skerry.bfs(commented, source=0, directed=directed).json()
        assert told["reached"] == reached and "warnings" not in told
    assert "warnings" not in skerry.label(commented).json()
    weak = skerry.label(commented, directed=True).json()
    assert weak["count"] == 1 and "weakly" in weak["warnings"][0]


@pytest.mark.parametrize("accept, media_type", [
    ("*/*", "application/json"),
    ("text/html,application/xhtml+xml,image/webp,*/*;q=0.8", "application/json"),
    ("application/xml", "application/json"),
    ("application/x-npy", "application/x-npy"),
    ("*/*, Application/X-NPZ", "application/x-npz"),
    ("application/octet-stream", "application/octet-stream"),
    ("image/tiff;q=0.5, image/png", "image/png"),
    ("image/tiff, application/json", "image/tiff"),
    ("image/*, image/tiff; q=0", "image/png"),
    ("text/csv, image/png;q=0.1", "image/png"),  # CSV cannot hold an image's labels
])
def test_accept_picks_the_form(skerry, accept, media_type):
    reply = skerry.label(IMAGE, headers={"Accept": accept}).ok()
    assert reply.headers["Content-Type"] == media_type
    assert ("Skerry-Summary" in reply.headers) == (media_type != "application/json")


def test_output_outranks_accept(skerry):
    assert "Accept" in skerry.label(IMAGE, headers={"Accept": "text/csv"}).problem(422)
    assert skerry.label(IMAGE, headers={"Accept": "text/csv"}, output="json").json()["count"] == 2


def test_a_picture_of_a_path_has_the_distances_under_it(skerry):
    reply = skerry.bfs(np.ones((20, 30), bool), source=(0, 0), target=(0, 29), output="png").ok()
    assert len(Image.open(io.BytesIO(reply.body)).convert("RGB").getcolors(10_000)) > 10


@pytest.mark.parametrize("header, coding", [
    ("gzip", "gzip"), ("gzip, zstd", "zstd"), ("zstd;q=0.5, gzip", "gzip"), ("*, zstd;q=0", "gzip"),
    ("br", None), ("identity", None), ("gzip;q=0", None)])
def test_accept_encoding_picks_the_coding(skerry, header, coding):
    proxied = {"Accept-Encoding": header, "X-Forwarded-For": "192.0.2.1"}
    reply = skerry.label(np.ones((300, 300), bool), headers=proxied).ok()
    assert reply.headers["Content-Encoding"] == coding
    if coding == "zstd":
        assert reply.body.startswith(b"\x28\xb5\x2f\xfd")
    else:
        body = gzip.decompress(reply.body) if coding else reply.body
        assert json.loads(body)["labels"] == [[1] * 300] * 300
