"""Graphs kept on the device: their life, their limits, and changes while they are in use."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from daemon import Daemon
from option_oracles import LARGE

NAMED = {"edges": [["b", "a", 1], ["b", "c", 2], ["x", "y", 3]]}


def put(daemon, name, body, **options):
    return daemon.request("PUT", f"/graphs/{name}", body, **options)


def delete(daemon, name):
    return daemon.request("DELETE", f"/graphs/{name}")


def chain(prefix, count):
    return {"edges": [[f"{prefix}{i:06}", f"{prefix}{i + 1:06}"] for i in range(count - 1)]}


@pytest.fixture
def named(skerry):
    put(skerry, "named", NAMED, directed=True, min_weight=2).ok()
    yield "named"
    delete(skerry, "named").ok()


def test_put_replace_list_and_delete(skerry):
    created = put(skerry, "life.2", NAMED)
    assert (created.status, created.headers["Location"]) == (201, "/graphs/life.2")
    facts = skerry.get("/graphs/life.2").json()
    assert facts.items() <= created.json().items()
    assert facts.pop("device_bytes") > 0 and facts.pop("version")
    assert facts == {"name": "life.2", "num_vertices": 5, "num_edges": 3, "directed": False,
                     "ids": "string", "weighted": True}
    assert put(skerry, "life.1", {"edges": []}).status == 201
    assert skerry.label(graph="life.1").json()["count"] == 0
    assert put(skerry, "life.2", "7 9\n").status == 200
    assert put(skerry, "life.2", '{"edges": [[').status == 400
    assert skerry.label(graph="life.2").json()["vertices"] == [7, 9]

    def listed():
        return [(graph["name"], graph["num_vertices"])
                for graph in skerry.get("/graphs").json()["graphs"] if "life." in graph["name"]]

    assert listed() == [("life.1", 0), ("life.2", 2)]
    for name in ("life.1", "life.2"):
        assert delete(skerry, name).status == 204
        for reply in delete(skerry, name), skerry.get(f"/graphs/{name}"), skerry.label(graph=name):
            assert name in reply.problem(404)
    assert listed() == []


def test_input_options_belong_to_the_put(skerry, named):
    assert skerry.bfs(graph=named, source="b").json()["distances"] == [-1, 0, 1, -1, -1]
    assert skerry.bfs(graph=named, source="c").json()["reached"] == 1
    for option in ({"directed": False}, {"num_vertices": 9}, {"ids": "string"}):
        assert "PUT /graphs/named" in skerry.bfs(graph=named, source="b", **option).problem(422)
    assert "for images" in skerry.label(graph=named, connectivity=8).problem(422)


def test_a_query_may_be_a_json_body(skerry, named):
    assert skerry.bfs({"graph": named, "source": "b", "target": "c"}).json()["path"] == ["b", "c"]
    assert skerry.bfs({"source": ["b", "x"]}, graph=named).json()["reached"] == 4


@pytest.mark.parametrize("name, body, options, status, words", [
    ("a%20b", NAMED, {}, 400, "name"),
    ("a%0D%0Ab", NAMED, {}, 400, "name"),
    ("a" * 129, NAMED, {}, 400, "128"),
    ("refused", b"", {}, 400, "empty"),
    ("refused", {"image": [[1]]}, {}, 422, "image"),
    ("refused", NAMED, {"source": "a"}, 422, "/bfs"),
    ("refused", NAMED, {"graph": "other"}, 422, "`graph`"),
    ("refused", bytes([0, 0, 0, 0, 9, 0, 0, 0]),
     {"format": "raw", "dtype": "uint32", "input": "graph", "num_vertices": 2}, 422, "9"),
])
def test_a_refused_put_leaves_nothing(skerry, name, body, options, status, words):
    assert words in put(skerry, name, body, **options).problem(status)
    assert skerry.get(f"/graphs/{name}").status == 404


def test_with_no_room_nothing_is_evicted():
    body = {"edges": [], "vertices": [f"{i:01000}x" for i in range(1000)]}  # 1 MB of ids
    with Daemon("--max-memory", "32M") as daemon:
        kept = 0
        while (reply := put(daemon, f"g{kept}", body)).status == 201:
            kept += 1
            assert kept <= 16
        assert "--max-memory" in reply.problem(507)
        assert len(daemon.get("/graphs").json()["graphs"]) == kept > 0
        assert daemon.label(graph="g0", fields="none").json()["count"] == 1000
        assert put(daemon, "g0", body).status == 200
        delete(daemon, "g0").ok()
        assert put(daemon, "another", body).status == 201


def test_replacing_and_deleting_during_queries(skerry):
    """Each reply must be wholly that of one version: its size, its ids and its distances."""
    sizes = {"a": 300, "b": 700}
    versions = {prefix: chain(prefix, count) for prefix, count in sizes.items()}
    for prefix, body in versions.items():
        body["edges"].append(["start", f"{prefix}000000"])

    def change():
        for turn, prefix in zip(range(600 if LARGE else 30), itertools.cycle(sizes)):
            put(skerry, "changing", versions[prefix]).ok()
            if turn % 5 == 4:
                delete(skerry, "changing").ok()

    def query(changes):
        answered = 0
        while not changes.done():
            reply = skerry.bfs(graph="changing", source="start")
            if reply.status != 404:
                reply = reply.json()
                prefix = reply["vertices"][0][0]
                count = sizes[prefix]
                assert reply["vertices"] == [f"{prefix}{i:06}" for i in range(count)] + ["start"]
                assert reply["distances"] == list(range(1, count + 1)) + [0]
                answered += 1
        return answered

    with ThreadPoolExecutor(4) as pool:
        changes = pool.submit(change)
        assert sum(pool.map(query, [changes] * 3)) > 0
        changes.result()
