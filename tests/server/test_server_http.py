"""HTTP itself: routing, framing, the token, the log and the metrics."""

import ctypes
import json
import re
import shutil
import socket
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

from bare_client import Wire, metrics, requests_series, wait_for_metric, wait_until
from daemon import PROGRAM, ROOT, Daemon, npy

TINY = b'{"image": [[1, 0, 1]]}'


def test_wrong_routes_and_methods(skerry):
    for path in ["/nowhere", "/label/", "/graphs/", "/../run", "/%2e%2e/run", "/label%00", "//"]:
        assert "no route" in skerry.get(path).problem(404)
    for method, path, allowed in [("GET", "/label", "POST"), ("POST", "/", "GET, HEAD"),
                                  ("POST", "/graphs/g", "GET, HEAD, PUT, DELETE")]:
        reply = skerry.request(method, path, TINY)
        assert allowed in reply.problem(405) and reply.headers["Allow"] == allowed


def test_head(skerry):
    reply = skerry.request("HEAD", "/readyz").ok()
    assert reply.body == b"" and int(reply.headers["Content-Length"]) > 0


def test_no_reply_allows_another_origin(skerry):
    asking = {"Origin": "http://example.org", "Access-Control-Request-Method": "POST"}
    for reply in [skerry.request("OPTIONS", "/label", headers=asking),
                  skerry.label(TINY, headers=asking), skerry.get("/info", headers=asking)]:
        assert not [name for name in reply.headers if name.lower().startswith("access-control")]


def test_every_reply_has_one_timing_and_its_own_id(skerry):
    replies = [skerry.get("/healthz"), skerry.get("/nowhere"), skerry.get("/info"),
               skerry.label(TINY), skerry.label(b"{"), skerry.request("POST", "/nowhere", TINY)]
    assert all(len(reply.headers.get_all("Server-Timing")) == 1 for reply in replies)
    assert len({reply.headers["X-Request-Id"] for reply in replies}) == len(replies)


def test_the_page_is_served_as_written_under_a_strict_policy(skerry):
    folder = ROOT / "server" / "daemon" / "page"
    for path, name in [("/", "index.html"), *((f"/{f.name}", f.name) for f in folder.iterdir())]:
        reply = skerry.get(path).ok()
        assert reply.body == (folder / name).read_bytes()
        policy = reply.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy


def test_one_connection_serves_answers_and_errors_in_turn(skerry):
    with Wire(skerry.port) as wire:
        for _ in range(3):
            assert wire.post("/label", TINY).reply().json()["count"] == 2
            wire.post("/label", b'{"image": [[').reply().problem(400)
            wire.head("/nowhere", None, method="GET").reply().problem(404)
            assert wire.offer("/label", len(TINY))
            assert wire.send(TINY).reply().json()["count"] == 2


def test_pipelined_requests(skerry):
    request = b"POST /label HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n%s\r\n" + TINY
    with Wire(skerry.port) as wire:
        wire.send(request % (len(TINY), b"") * 2 + request % (len(TINY), b"Connection: close\r\n"))
        assert len(re.findall(rb'"count": ?2', wire.read_to_end())) == 3


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("rows", [1, 300, 2000])
def test_a_body_may_arrive_in_any_pieces(skerry, chunked, rows):
    image = np.random.default_rng(rows).integers(0, 2, (rows, 601), np.int64)
    body = npy(image)
    cuts = [0, *sorted({*np.geomspace(1, len(body) - 1, 40).astype(int)}), len(body)]
    pieces = [body[start:stop] for start, stop in zip(cuts, cuts[1:])]
    with Wire(skerry.port) as wire:
        if chunked:
            wire.head("/label?output=npy", None, "Transfer-Encoding: chunked")
            pieces = [b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces, b""]]
        else:
            wire.head("/label?output=npy", len(body))
        for piece in pieces:
            wire.send(piece)
        assert np.array_equal(wire.reply().array(), ndimage.label(image)[0])


def http_library_version(daemon):
    mapped = Path(f"/proc/{daemon.process.pid}/maps").read_text()
    get_version = ctypes.CDLL(re.search(r"/\S+/libmicrohttpd\S+", mapped)[0]).MHD_get_version
    get_version.restype = ctypes.c_char_p
    return get_version().decode()


@pytest.mark.parametrize("headers, cause", [
    (["Transfer-Encoding: chunked", "Content-Length: 5"], "Transfer-Encoding"),
    (["Transfer-Encoding: gzip"], "Transfer-Encoding"),
    (["Transfer-Encoding: chunked", "transfer-encoding: identity"], "Transfer-Encoding"),
    (["Content-Length: 22", "Content-Length: 5"], "Content-Length"),
    (["Content-Length: 0", "content-length: 22"], "Content-Length"),
    (["Content-Length : 22"], "white space")])
def test_unclear_framing_is_refused_and_ends_the_connection(skerry, headers, cause):
    with Wire(skerry.port) as wire:
        wire.head("/label", None, *headers).socket.recv(1, socket.MSG_PEEK)
        said = wire.send(b"GET /info HTTP/1.1\r\nHost: x\r\n\r\n").read_to_end().decode()
    assert set(re.findall(r"HTTP/1.1 (\d+)", said)) in ({"400"}, {"501"})
    # From version 1, the library refuses some of these itself, in HTML.
    if "<html>" not in said or http_library_version(skerry).startswith("0."):
        problem = json.loads(said.split("\r\n\r\n")[1])
        assert problem["status"] == 400 and cause in problem["detail"]


def test_a_url_has_a_stated_limit(skerry):
    def ask(url):
        with Wire(skerry.port) as wire:
            return wire.post(url, b'{"edges": [[0, 1]]}').reply()

    start, limit = "/bfs?source=", 256 << 10
    assert "not a vertex" in ask(start.ljust(limit, "x")).problem(422)
    assert ask(start + "0" + "&source=0" * 4000).json()["reached"] == 2
    for url in start.ljust(limit + 1, "x"), start + "0" + "&source=0" * 9000:
        reply = ask(url)
        assert str(limit) in reply.problem(414)
        wait_until(lambda: f"id={reply.headers['X-Request-Id']} " in skerry.log())


@pytest.mark.parametrize("headers, coding", [
    ({"Accept-Encoding": "gzip, deflate"}, None),
    ({"Accept-Encoding": "gzip, identity;q=0.5"}, "gzip"),
    ({"Accept-Encoding": "gzip, *;q=0"}, "gzip"),
    ({"Accept-Encoding": "gzip, deflate", "X-Forwarded-For": "192.0.2.1"}, "gzip")])
def test_a_client_on_this_host_gets_gzip_only_if_it_prefers_it(skerry, headers, coding):
    reply = skerry.label(np.ones((300, 300), bool), headers=headers).ok()
    assert reply.headers["Content-Encoding"] == coding


@pytest.mark.parametrize("rubbish", [
    b"\x16\x03\x01\x02\x00\r\n\r\n",
    b"POST /label HTTP/1.1\r\nHost: x\r\nContent-Length: -5\r\n\r\n",
    b"POST /label HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\ncut short",
    b"POST /label HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\nzz\r\n",
])
def test_broken_http_costs_nothing(skerry, rubbish):
    before = metrics(skerry)
    with Wire(skerry.port) as wire:
        wire.send(rubbish).socket.shutdown(socket.SHUT_WR)
        assert b" 200 " not in wire.read_to_end()
    wait_for_metric(skerry, "skerry_jobs_in_flight", 0)
    assert metrics(skerry)["skerry_memory_used_bytes"] <= before["skerry_memory_used_bytes"]
    assert skerry.label(TINY).json()["count"] == 2


def test_the_query_is_decoded_whole(skerry):
    edges = {"edges": [["a b&c", "é+"]]}
    reply = skerry.request("POST", "/bfs?&source=a+b%26c&t%61rget=%C3%A9%2B&", edges)
    assert reply.json()["path"] == ["a b&c", "é+"]
    skerry.request("POST", "/label?connectivity%00x=8", TINY).problem(400)
    skerry.request("POST", "/label?connectivity=8%00x", TINY).problem(400)


def test_token(tmp_path):
    (tmp_path / "token").write_text("sesame\r\n")
    with Daemon("--token-file", tmp_path / "token") as daemon:
        for path in ["/healthz", "/readyz", "/"]:
            daemon.get(path).ok()
        for path in ["/info", "/metrics", "/algorithms", "/openapi.json", "/graphs", "/graphs/g"]:
            assert daemon.get(path).headers["WWW-Authenticate"] == "Bearer"
        for method, path in [("POST", "/bfs"), ("PUT", "/graphs/g"), ("DELETE", "/graphs/g")]:
            daemon.request(method, path).problem(401)
        for wrong in ["", "Bearer", "Bearer ", "sesame", "Basic sesame", "Bearer sesam",
                      "Bearer sesamE", "Bearer sesames", "Bearer sesamesesame"]:
            daemon.label(TINY, headers={"Authorization": wrong}).problem(401)
        daemon.label(bytes(20 << 20)).problem(401)
        for right in ["Bearer sesame", "bearer  sesame"]:
            assert daemon.label(TINY, headers={"Authorization": right}).json()["count"] == 2
    assert "sesame" not in daemon.log()


def test_only_a_wide_address_without_a_token_is_warned_of(skerry):
    assert "no token" not in skerry.log()
    with Daemon("--listen", "0.0.0.0:0") as daemon:
        assert "no token" in daemon.log()


def send_hostile_request(daemon):
    with Wire(daemon.port) as wire:
        path = '/"\\\x1b[2J\xff%0Aforged' + "\x7f" * 3000
        return wire.head(path, None, 'X-Request-Id: "\x1b', method="GET").reply()


def test_text_log(skerry):
    skerry.bfs({"edges": [["private", "b"]]}, source="private", headers={"X-Request-Id": "job-7"})
    hostile_id = send_hostile_request(skerry).headers["X-Request-Id"]
    wait_until(lambda: f"id={hostile_id} " in skerry.log() and "id=job-7 " in skerry.log())
    lines = [line for line in skerry.log().splitlines() if re.search(f"job-7|{hostile_id} ", line)]
    assert len(lines) == 2 and all(line.isascii() and line.isprintable() for line in lines)
    assert "method=POST path=/bfs status=200 algorithm=adaptive" in "".join(lines)
    assert "private" not in "".join(lines)


def test_json_log_has_a_line_for_each_request():
    with Daemon("--log-format", "json") as daemon:
        replies = [daemon.label(TINY), daemon.label(b"{"), send_hostile_request(daemon)]
    lines = [json.loads(line) for line in daemon.log().splitlines() if "level" in line]
    logged = {line["id"]: line for line in lines if line["message"] == "request"}
    assert len(logged) == len(replies)
    for reply in replies:
        line = logged[reply.headers["X-Request-Id"]]
        assert (line["status"], line["bytes_out"]) == (reply.status, len(reply.body))
        assert line.get("code") == json.loads(reply.body).get("code")


def test_a_log_that_nobody_reads_loses_lines_and_holds_up_nothing():
    with subprocess.Popen([PROGRAM, "--listen", "127.0.0.1:0"], stderr=subprocess.PIPE) as process:
        try:
            line = next(line for line in process.stderr if b"listening on" in line)
            with Wire(int(line.rsplit(b":", 1)[1])) as wire:
                for _ in range(2500):  # each makes a line of over 600 bytes
                    wire.head("/" + "\x7f" * 150, None, method="GET").reply().problem(404)
                wire.head("/healthz", None, method="GET").reply().ok()
                text = wire.head("/metrics", None, method="GET").reply().body
            assert re.search(rb"^skerry_log_lines_dropped_total [1-9]", text, re.M)
            process.terminate()
            assert process.wait(60) == 0
        finally:
            process.kill()


def test_metrics_count_what_happened(skerry):
    wait_for_metric(skerry, "skerry_jobs_in_flight", 0)
    before = metrics(skerry)
    timing = skerry.label(TINY).json()["timing_ms"]
    skerry.label(b"{")
    wait_for_metric(skerry, "skerry_jobs_in_flight", 0)
    change = {name: value - before.get(name, 0) for name, value in metrics(skerry).items()}
    assert change[requests_series(200)] == change[requests_series(400)] == 1
    assert change['skerry_jobs_total{algorithm="runs"}'] == 1
    assert change["skerry_received_bytes_total"] == len(TINY) + 1
    assert change['skerry_request_seconds_count{route="/label",method="POST"}'] == 2
    assert change['skerry_request_seconds_sum{route="/label",method="POST"}'] * 1e3 >= (
        timing["total"])
    for stage in timing:
        assert change[f'skerry_stage_seconds_bucket{{stage="{stage}",le="+Inf"}}'] == 1
    assert change['skerry_stage_seconds_sum{stage="compute"}'] * 1e3 == pytest.approx(
        timing["compute"], abs=0.01)


def test_promtool_accepts_the_metrics(skerry):
    if not shutil.which("promtool"):
        pytest.skip("promtool is not installed")
    skerry.label(TINY).ok()
    send_hostile_request(skerry)
    text = skerry.get("/metrics").ok().body
    result = subprocess.run(["promtool", "check", "metrics"], input=text, capture_output=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert b"forged" not in text
