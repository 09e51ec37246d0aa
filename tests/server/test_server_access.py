"""Which web pages may use the daemon."""

import pytest

from daemon import Daemon

TINY = b'{"image": [[1, 0, 1]]}'


def ask(daemon, origin, host, **more):
    return daemon.label(TINY, headers={"Origin": origin, "Host": host, **more})


@pytest.mark.parametrize("origin, host", [
    ("http://example.org", "127.0.0.1:8080"), ("null", "localhost:8080"), ("", "localhost"),
    ("http://localhost:3000", "localhost:8080"), ("http://example.org:8080", "example.org:8080"),
    ("http://localhost.example.org", "localhost.example.org"),
    ("http://127.0.0.1.example.org", "127.0.0.1.example.org")])
def test_a_foreign_page_is_refused(skerry, origin, host):
    assert "--allow-origin" in ask(skerry, origin, host).problem(403)
    for method in "GET", "PUT", "DELETE":
        skerry.request(method, "/graphs/g", headers={"Origin": origin, "Host": host}).problem(403)


@pytest.mark.parametrize("host", ["127.0.0.1:8080", "localhost:9", "[::1]:8080", "a.localhost"])
def test_the_daemons_own_page_is_answered(skerry, host):
    assert ask(skerry, f"http://{host}", host).json()["count"] == 2


def test_a_program_may_use_any_host(skerry):
    assert skerry.label(TINY, headers={"Host": "example.org"}).json()["count"] == 2


def test_a_wide_address_has_any_name_and_the_flag_adds_origins():
    with Daemon("--listen", "0.0.0.0:0", "--allow-origin",
                "https://a.example/, http://b.example:81") as daemon:
        own = ask(daemon, "https://gpu.example", "gpu.example").ok()
        assert "Access-Control-Allow-Origin" not in own.headers
        for origin in "https://a.example", "http://b.example:81":
            reply = ask(daemon, origin, "gpu.example").ok()
            assert reply.headers["Access-Control-Allow-Origin"] == origin
            asking = daemon.request("OPTIONS", "/graphs/g", headers={"Origin": origin}).ok()
            assert asking.headers["Access-Control-Allow-Origin"] == origin
            assert asking.headers["Access-Control-Allow-Methods"] == "*"
        for origin in "http://a.example", "https://a.example.org", "http://b.example:8":
            ask(daemon, origin, "gpu.example").problem(403)


def test_with_a_token_the_origin_does_not_matter():
    with Daemon("--token", "sesame") as daemon:
        ask(daemon, "http://example.org", "localhost").problem(401)
        reply = ask(daemon, "http://example.org", "localhost", Authorization="Bearer sesame").ok()
        assert "Access-Control-Allow-Origin" not in reply.headers
