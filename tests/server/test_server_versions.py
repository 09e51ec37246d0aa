"""Versions of resident graphs, conditional requests, and graphs that are preloaded."""

import gzip
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from bare_client import metrics
from daemon import PROGRAM, Daemon


def write(daemon, body, route="", headers=None, **options):
    return daemon.request("POST" if route else "PUT", f"/graphs/v{route}", body, headers, **options)


def version_of(reply):
    """It must be the same in the body, or the summary, and in the ETag."""
    is_json = reply.headers["Content-Type"] == "application/json"
    version = (reply.json() if is_json else reply.summary())["version"]
    assert reply.headers["ETag"] == f'"{version}"'
    return version


def check_stale(reply):
    assert "never" in reply.problem(409) and json.loads(reply.body)["code"] == "stale_graph"


@pytest.fixture
def daemon(skerry):
    yield skerry
    skerry.request("DELETE", "/graphs/v")


def test_every_reply_about_a_graph_has_its_version(daemon):
    version = version_of(write(daemon, "0 1 0.5\n"))
    for reply in [daemon.get("/graphs/v"), daemon.label(graph="v", min_weight=1),
                  daemon.bfs(graph="v", source=0, output="npy"),
                  daemon.get("/graphs/v/edges", output="csv")]:
        assert version_of(reply) == version
    assert daemon.get("/graphs/v/edges").headers["ETag"] == f'"{version}"'
    assert version in [graph["version"] for graph in daemon.get("/graphs").json()["graphs"]]
    alone = daemon.label("0 1\n")
    assert "version" not in alone.json() and "ETag" not in alone.headers


def test_graphs_that_differ_have_different_versions(daemon):
    bodies = [{"edges": edges, **more} for edges, more in [
        ([], {}), ([[0, 1]], {}), ([[1, 2]], {}), ([[0, 2]], {}), ([[0, 3]], {}),
        ([[0, 1], [0, 1]], {}), ([[0, 1]], {"vertices": [2]}), ([[0, 1]], {"directed": True}),
        ([[1, 0]], {"directed": True}), ([[0, 1]], {"ids": "string"}), ([[0, 1, 0.5]], {}),
        ([[0, 1, 0.25]], {}), ([["a", "bc"]], {}), ([["ab", "c"]], {}), ([[0, 1], [2, 3]], {}),
        ([[0, 3], [2, 1]], {}), ([[0, 1, 1], [2, 3, 2]], {}), ([[0, 1, 2], [2, 3, 1]], {})]]
    assert len({version_of(write(daemon, body)) for body in bodies}) == len(bodies)


def test_replicas_agree_and_one_that_missed_a_write_says_so(daemon):
    rng = np.random.default_rng(0)
    edges = [[int(a), int(b), float(rng.random())] for a, b in rng.integers(999, size=(9000, 2))]
    with Daemon("--portable") as other:
        write(other, "an earlier\n").ok()
        first, same = (version_of(write(replica, {"edges": edges}, min_weight=0.3))
                       for replica in (daemon, other))
        assert first == same
        second = version_of(write(daemon, "1 1000\n", "/edges"))
        check_stale(other.label(graph="v", version=second))
        check_stale(other.bfs({"graph": "v", "version": second, "source": 1}))
        check_stale(other.get("/graphs/v/edges", version=second))
        assert version_of(daemon.label(graph="v", version=first)) == second

        write(other, "2 1001\n", "/edges").ok()
        assert version_of(write(other, "1 1000\n", "/edges")) == version_of(
            write(daemon, "2 1001\n", "/edges"))

        # The graph is now as it was at first, and the other has had that, but still has these two.
        erased = version_of(write(daemon, {"vertices": [1000, 1001]}, "/remove"))
        check_stale(other.label(graph="v", version=erased))
        assert version_of(write(other, {"vertices": [1000, 1001]}, "/remove")) == erased
        write(other, "a later\n").ok()
        assert other.label(graph="v", version=erased).json()["num_edges"] == 1


def test_a_version_needs_a_graph(daemon):
    assert "`graph`" in daemon.label("0 1\n", version="0123456789abcdef").problem(422)
    daemon.label(graph="v", version="0123456789abcdef").problem(404)
    write(daemon, "0 1\n").ok()
    assert "If-Match" in write(daemon, "0 1\n", "/edges", version="7").problem(422)
    for version in "0123456789abcdef", "7":
        check_stale(daemon.label(graph="v", version=version))


def test_only_versions_in_use_are_remembered_for_ever():
    with Daemon("--max-memory", "2M") as daemon:  # which allows 64
        asked, idle = version_of(write(daemon, "0 1\n")), version_of(write(daemon, "0 2\n"))
        sizes = []
        for number in range(3, 76):
            write(daemon, f"0 {number}\n").ok()
            daemon.label(graph="v", version=asked, fields="none").ok()
            if number in (10, 66, 75):
                sizes.append(metrics(daemon)["skerry_resident_host_bytes"])
        assert sizes[0] < sizes[1] == sizes[2]
        daemon.label(graph="v", version=idle).problem(409)


def test_writes_honour_conditions(daemon):
    write(daemon, "0 1\n", headers={"If-Match": "*"}).problem(412)
    first = version_of(write(daemon, "0 1\n", headers={"If-None-Match": "*"}))
    second = version_of(write(daemon, "1 2\n", "/edges", {"If-Match": f'"other", "{first}"'}))
    for headers in {"If-Match": f'"{first}"'}, {"If-None-Match": "*"}, {"If-Match": ""}, {
            "If-None-Match": f'W/"{second}"'}:
        for route in "", "/edges", "/remove":
            assert second in write(daemon, "1 2\n", route, headers).problem(412)
        daemon.request("DELETE", "/graphs/v", headers=headers).problem(412)
    assert version_of(daemon.get("/graphs/v")) == second
    assert daemon.request("DELETE", "/graphs/v", headers={"If-Match": f'"{second}"'}).status == 204


def test_of_retries_at_once_exactly_one_counts(daemon):
    condition = {"If-Match": write(daemon, "0 1\n").ok().headers["ETag"]}
    with ThreadPoolExecutor(6) as pool:
        replies = pool.map(lambda _: write(daemon, "1 2\n", "/edges", condition), range(6))
        assert sorted(reply.status for reply in replies) == [200] + [412] * 5
    assert daemon.get("/graphs/v").json()["num_edges"] == 2


@pytest.mark.parametrize("path", ["/graphs/v", "/graphs/v/edges"])
def test_a_get_honours_conditions(daemon, path):
    tag = write(daemon, "0 1\n").ok().headers["ETag"]
    unchanged = daemon.get(path, headers={"If-None-Match": tag})
    assert (unchanged.status, unchanged.headers["ETag"], unchanged.body) == (304, tag, b"")
    write(daemon, "0 2\n").ok()
    daemon.get(path, headers={"If-None-Match": tag}).ok()
    daemon.get(path, headers={"If-Match": tag}).problem(412)


def test_preloading(daemon, tmp_path):
    write(daemon, "a b\nb c\nc d\n", directed=True).ok()
    version = version_of(write(daemon, {"vertices": ["d"]}, "/remove"))
    (tmp_path / "..data").mkdir()  # as Kubernetes mounts a ConfigMap
    (tmp_path / "..data" / "saved").write_bytes(daemon.get("/graphs/v/edges").ok().body)
    (tmp_path / "saved.json").symlink_to("..data/saved")
    (tmp_path / "roads.csv.gz").write_bytes(gzip.compress(b"from,to\n1,2\n3,4\n"))
    (tmp_path / "folder").mkdir()
    (tmp_path / ".hidden").write_text("{")
    files = sorted(tmp_path.rglob("*"))
    with Daemon("--preload", tmp_path) as started:
        assert [graph["name"] for graph in started.get("/graphs").json()["graphs"]] == [
            "roads", "saved"]
        assert started.label(graph="roads").json()["count"] == 2
        assert started.bfs(graph="saved", version=version, source="b").json()["reached"] == 2
        values = metrics(started)
        assert [values[f"skerry_resident_{name}"] for name in ("graphs", "vertices", "edges")] == [
            2, 7, 4]
        assert b"skerry_resident" not in started.get("/metrics", headers={"Host": "a.org"}).body
    assert sorted(tmp_path.rglob("*")) == files


@pytest.mark.parametrize("files, flags, words", [
    (None, [], "No such file"),
    ({"cut.json": '{"edges": [['}, [], "cut.json"),
    ({"two words.csv": "1,2\n"}, [], "graph's name"),
    ({"g.csv": "1,2\n", "g.txt": "3 4\n"}, [], "Another file"),
    ({"g.csv": "1,2\n" * 9}, ["--max-body", "20"], "--max-body")])
def test_a_file_that_cannot_be_preloaded_stops_the_start(tmp_path, files, flags, words):
    for name, text in (files or {}).items():
        (tmp_path / name).write_text(text)
    result = subprocess.run([PROGRAM, "--listen", "127.0.0.1:0", *flags, "--preload",
                             tmp_path if files else tmp_path / "absent"],
                            text=True, capture_output=True, timeout=120)
    assert result.returncode == 1 and words in result.stderr and "listening" not in result.stderr
