"""How options are written, and what is refused: none is ever ignored."""

import json

import numpy as np
import pytest

IMAGE = {"image": [[1, 1, 0, 1], [0, 0, 0, 1]]}
VOLUME = {"image": [[[1, 0]], [[1, 1]]]}
GRAPH = {"edges": [[0, 1], [1, 2], [3, 4]]}
SPARSE = {"edges": [[5, 6], [6, 9]]}
FOUR_AXES = np.ones((2, 2, 2, 2), np.uint8)
COLOUR = b"P6 2 1 255\n" + bytes([9, 0, 0, 0, 9, 0])
GRID = np.eye(3, dtype=np.uint8)

# The request, its body, and words that the detail must hold; by status and code.
REFUSALS = {
    (400, "unknown_option"): [
        ("/label?conectivity=8", IMAGE, "`connectivity`"),
        ("/label?minsize=2", IMAGE, "`min_size`"),
        ("/label?THRESHOLD=2", IMAGE, "`threshold`"),
        ("/bfs?source=0&depth=2", GRAPH, "`max_depth`"),
        ("/label", {**IMAGE, "treshold": 2}, "`threshold`"),
        ("/label", {"edge": [[0, 1]]}, "`edges`"),
        ("/label?" + "x" * 5000 + "=1", IMAGE, "not an option"),
    ],
    (400, "bad_option"): [
        ("/label?connectivity=5", IMAGE, "4 or 8"),
        ("/label?connectivity", IMAGE, "needs a value"),
        ("/label?threshold=", IMAGE, "a number"),
        ("/label?threshold=1x", IMAGE, '"1x"'),
        ("/label?threshold=nan", IMAGE, "`threshold`"),
        ("/label?threshold=1%002", IMAGE, "NUL"),
        ("/label?invert=maybe", IMAGE, "true or false"),
        ("/label?mode=values", IMAGE, "`value`"),
        ("/label?mode=value&delta=-1", IMAGE, "0 or more"),
        ("/label?periodic=1", IMAGE, "letters"),
        ("/label?periodic=0,1", IMAGE, "letters"),
        ("/label?min_size=-1", IMAGE, "whole number"),
        ("/label?min_size=1.5", IMAGE, "whole number"),
        ("/label?min_size=18446744073709551616", IMAGE, "whole number"),
        ("/label?channel=4294967296", COLOUR, "whole number"),
        ("/label?largest=0", IMAGE, "from 1"),
        ("/label?label_dtype=int64", IMAGE, "uint16"),
        ("/label?fields=stat", IMAGE, "`stats`"),
        ("/label?fields=none,stats", IMAGE, "`none`"),
        ("/label?output=jpeg", IMAGE, "png"),
        ("/label?algorithm=run", IMAGE, "`runs`"),
        ("/label?dtype=uint9&shape=1,1", b"\1", "`uint8`"),
        ("/label?dtype=uint8&shape=1", b"\1", "`shape`"),
        ("/label?dtype=uint8&shape=1,-1", b"\1", "`shape`"),
        ("/label?columns=a", "a,b\n1,2\n", "`columns`"),
        ("/label?connectivity=4&connectivity=8", IMAGE, "twice"),
        ("/label?connectivity=4", {**IMAGE, "connectivity": 8}, "body"),
        ("/label?fields=labels", {**IMAGE, "fields": ["stats"]}, "body"),
        ("/label?algorithm=auto", {**IMAGE, "algorithm": "runs"}, "body"),
        ("/label?threshold=9007199254740992", {**IMAGE, "threshold": 2**53 + 1}, "body"),
        ("/bfs?source=0", {**GRAPH, "source": [0, 1]}, "body"),
        ("/label", {**IMAGE, "connectivity": [8]}, "not a list"),
        ("/label", {**IMAGE, "mode": {"a": 1}}, "`mode`"),
        ("/label", {**IMAGE, "background": None}, '"none"'),
        ("/bfs", GRAPH, "`source`"),
        ("/bfs", {**GRAPH, "source": []}, "`source`"),
        ("/bfs", {**GRAPH, "source": [0, None]}, "`source`"),
        ("/bfs", {**GRAPH, "source": 0, "target": [1, 2]}, "`target`"),
        ("/bfs?source=0&target=1&target=2", GRAPH, "twice"),
        ("/bfs?source=a,b", IMAGE, "y,x"),
        ("/bfs?source=0,0.5", IMAGE, "whole numbers"),
    ],
    (400, "malformed"): [
        ("/label", b"", "empty"),
        ("/label", {"connectivity": 8}, "no input"),
    ],
    (400, "ambiguous"): [("/label", np.zeros((5, 2), np.int64), "input=")],
    (404, "no_such_graph"): [("/label?graph=absent", None, '"absent"')],
    (415, "unknown_format"): [("/label?format=gif", IMAGE, "gif")],
    (422, "inapplicable_option"): [
        ("/label?source=0", GRAPH, "/bfs"),
        ("/label", {**GRAPH, "max_depth": 1}, "/bfs"),
        ("/bfs?source=0&min_size=2", GRAPH, "/label"),
        ("/bfs?source=0,0&periodic=true", IMAGE, "/label"),
        ("/label?connectivity=4", GRAPH, "for images"),
        ("/label?directed=true", IMAGE, "for graphs"),
        ("/label?header=true", GRID, "`header`"),
        ("/label?frame=0", GRID, "frame"),
        ("/label?input=graph", COLOUR, "input"),
        ("/label?threshold=1&background=0", IMAGE, "`background`"),
        ("/label?mode=value&threshold=1", IMAGE, "`threshold`"),
        ("/label?mode=value&invert=true", IMAGE, "`invert`"),
        ("/label?delta=1", IMAGE, "mode=value"),
        ("/label?mode=value&delta=1", COLOUR, "colours"),
        ("/label?connectivity=6", IMAGE, "4 or 8"),
        ("/label?connectivity=8", VOLUME, "batch=true"),
        ("/label?connectivity=26&batch=true", VOLUME, "4 or 8"),
        ("/label?periodic=z", IMAGE, "y and x"),
        ("/label?periodic=z&batch=true", VOLUME, "y and x"),
        ("/label?batch=true", IMAGE, "`batch`"),
        ("/label?label_dtype=uint8", GRAPH, "int32"),
        ("/label?label_dtype=uint8&fields=stats", IMAGE, "`labels`"),
        ("/label?fields=distances", IMAGE, "/bfs"),
        ("/bfs?source=0&fields=stats", GRAPH, "/label"),
        ("/bfs?source=0&fields=path", GRAPH, "`target`"),
        ("/bfs", {**GRAPH, "source": [[0, 1]]}, "coordinates"),
        ("/label?algorithm=union-find", IMAGE, "runs"),
        ("/label?algorithm=adaptive", GRAPH, "union-find"),
        ("/label?algorithm=playne", VOLUME, "runs"),
        ("/bfs?source=0,0&algorithm=scan", IMAGE, "adaptive"),
        ("/label?graph=any", GRAPH, "body"),
        ("/label?escape=false", GRAPH, "output=csv"),
        ("/label?output=npy", SPARSE, "npz"),
        ("/label?output=raw", {"edges": [["a", "b"]]}, "npz"),
        ("/label?output=tiff", SPARSE, "npz"),
        ("/label?output=npy&fields=labels,stats", IMAGE, "one array"),
        ("/label?output=npy&fields=stats", IMAGE, "one array"),
        ("/label?output=raw&fields=none", IMAGE, "one array"),
        ("/bfs?source=0&target=1&output=tiff", GRAPH, "list"),
        ("/label?output=csv", IMAGE, "fields=stats"),
        ("/label?output=csv&fields=labels,stats", GRAPH, "one table"),
        ("/label?output=csv&fields=none", GRAPH, "one table"),
        ("/label?output=png", GRAPH, "graphs"),
        ("/label?output=png&fields=stats", IMAGE, "`fields`"),
    ],
    (422, "impossible"): [
        ("/bfs?source=0", {"edges": [[5, 6]]}, '"0"'),
        ("/bfs?source=5&target=7", SPARSE, '`target` "7"'),
        ("/bfs?source=0,1", GRAPH, "source=1&source=2"),
        ("/bfs?source=0", {"edges": []}, "no vertices"),
        ("/bfs?source=2,0", IMAGE, "along y"),
        ("/bfs?source=0,-1", IMAGE, "along x"),
        ("/bfs?source=0,4294967296", IMAGE, "along x"),
        ("/bfs?source=0,0", VOLUME, "z,y,x"),
        ("/bfs?source=1,0", IMAGE, "background"),
        ("/label?num_vertices=4", GRAPH, "4"),
        ("/label?input=graph&num_vertices=2", np.array([[0, 1], [1, 0], [1, 2]]), "2"),
        ("/label", FOUR_AXES, "batch=true"),
    ],
}


@pytest.mark.parametrize("status, code, path, body, words", [
    pytest.param(*kind, *row, id=row[0][:60]) for kind, rows in REFUSALS.items() for row in rows])
def test_refusal(skerry, status, code, path, body, words):
    reply = skerry.request("POST", path, body)
    assert words in reply.problem(status)
    problem = json.loads(reply.body)
    assert (problem["status"], problem["code"]) == (status, code)
    assert "Server-Timing" in reply.headers


def without_timing(reply):
    return {name: value for name, value in reply.json().items() if name != "timing_ms"}


@pytest.mark.parametrize("path, body, keys", [
    ("/label?connectivity=8&invert=true", IMAGE, {"connectivity": 8, "invert": True}),
    ("/label?invert&threshold=5e-1", IMAGE, {"invert": "True", "threshold": 0.5}),
    ("/label?mode=value&background=none", IMAGE, {"mode": "value", "background": "none"}),
    ("/label?background=0x1", IMAGE, {"background": 1.0}),
    ("/label?periodic=y,x", IMAGE, {"periodic": ["x", "y"]}),
    ("/label?periodic=true", IMAGE, {"periodic": True}),
    ("/label?fields=stats&fields=labels", IMAGE, {"fields": "labels, stats"}),
    ("/label?fields=none", IMAGE, {"fields": []}),
    ("/label?largest=1", IMAGE, {"largest": 1.0, "min_size": None, "algorithm": "auto"}),
    ("/bfs?source=0,3&target=1,3", IMAGE, {"source": [0, 3], "target": [1, 3]}),
    ("/bfs?source=0,0&source=1,3", IMAGE, {"source": [[0, 0], [1, 3]]}),
    ("/bfs?source=0&source=3&max_depth=1", GRAPH, {"source": [0, "3"], "max_depth": 1}),
    ("/bfs?source=%C3%A9%22", {"edges": [["a", 'é"']]}, {"source": 'é"'}),
    ("/bfs?source=9007199254740993", {"edges": [[1, 2], [3, 2**53 + 1]]}, {"source": 2**53 + 1}),
])
def test_the_query_and_the_body_agree(skerry, path, body, keys):
    route = path.split("?")[0]
    by_query = without_timing(skerry.request("POST", path, body))
    assert without_timing(skerry.request("POST", route, {**body, **keys})) == by_query
    assert without_timing(skerry.request("POST", path, {**keys, **body})) == by_query
    if route == "/label":
        assert without_timing(skerry.request("POST", route, body)) != by_query


def test_defaults_may_be_spelled_out(skerry):
    defaults = {"format": "auto", "input": "auto", "algorithm": "auto", "connectivity": 4,
                "mode": "binary", "background": 0, "threshold": "none", "invert": False, "delta": 0,
                "periodic": False, "batch": False, "min_size": "none", "largest": "none",
                "label_dtype": "int32", "fields": "labels", "output": "json", "profile": False}
    assert without_timing(skerry.label(IMAGE, **defaults)) == without_timing(skerry.label(IMAGE))


def test_counts_beyond_32_bits_do_not_wrap(skerry):
    assert skerry.label(IMAGE, min_size=2**32 + 1).json()["count"] == 0
    assert skerry.label(IMAGE, largest=2**32 + 1).json()["count"] == 2
    assert skerry.bfs(GRAPH, source=0, max_depth=2**32 + 1).json()["depth"] == 2


def test_each_algorithm_takes_what_it_lists_and_nothing_else(skerry):
    asks = {"mode": {"mode": "value"}, "delta": {"mode": "value", "delta": 1},
            "periodic": {"periodic": True}, "batch": {"batch": True}}
    for algorithm in skerry.get("/algorithms").json()["algorithms"]:
        if (algorithm["route"], algorithm["input"]) != ("/label", ["image"]):
            continue
        cases = [(name in algorithm["options"], VOLUME if name == "batch" else IMAGE, options)
                 for name, options in asks.items()]
        cases += [(number in algorithm["connectivity"], IMAGE if number in (4, 8) else VOLUME,
                   {"connectivity": number}) for number in (4, 8, 6, 18, 26)]
        for listed, body, options in cases:
            reply = skerry.label(body, algorithm=algorithm["name"], **options)
            if listed:
                assert reply.json()["algorithm"] == algorithm["name"]
            else:
                assert "can use: runs" in reply.problem(422)


@pytest.mark.parametrize("quoted", ["%FF%C3", "%ED%A0%80", "%C0%AF", "%22%5C%0D%0A%01",
                                    "a" + "%F0%9F%98%80" * 40])
def test_a_problem_is_valid_json_whatever_it_quotes(skerry, quoted):
    for query in (f"{quoted}=1", f"source={quoted}"):
        reply = skerry.request("POST", "/bfs?" + query, GRAPH)
        assert json.loads(reply.body.decode("utf-8"))["status"] == reply.status >= 400


def test_a_list_may_repeat_its_option(skerry):
    table = "a,b,c,d,w\nx,1,y,2,0.9\ny,2,z,3,0.4\n"
    keys = {"source_columns": ["a", "b"], "target_columns": ["c", "d"], "weight_column": "w"}
    assert skerry.label(table, min_weight=[0.3, 0.5, 0.95], **keys).json()["counts"] == [1, 2, 3]
    assert skerry.label(table, min_weight=[0.5, 0.5], **keys).json()["labels"] == [0, 0, 1]
    image = np.ones((2, 3), "u1")
    for spacing in [[2, 2], [(2, 2), (2, 2)]]:
        stats = skerry.label(image, spacing=spacing, fields="stats").json()["stats"]
        assert stats["physical_size"] == [24]
    assert "256" in skerry.label(table, min_weight=list(range(257)), **keys).problem(400)
