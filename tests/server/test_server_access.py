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


def test_a_program_may_send_work_under_any_host(skerry):
    assert skerry.label(TINY, headers={"Host": "example.org"}).json()["count"] == 2


@pytest.fixture(scope="module", params=["127.0.0.1:0", "0.0.0.0:0"])
def keeper(request):
    """A daemon with no token that keeps a graph, on loopback and as in a container."""
    with Daemon("--listen", request.param, "--allow-origin",
                "https://a.example/, http://b.example:81") as daemon:
        daemon.request("PUT", "/graphs/people", "ann bo\n").ok()
        yield daemon


@pytest.mark.parametrize("host", [
    "example.org", "EXAMPLE.ORG.:8080", "localhost.example.org", "127.0.0.1.example.org:8080",
    "skerry.svc.example", "a.example.org", "page.xn--p1ai", "page.notlocal", "x" * 300 + ".org"])
def test_a_rebound_name_neither_reads_nor_changes_graphs(keeper, host):
    """The headers are a browser's, which sends Origin with every method but GET and HEAD."""
    before = keeper.get("/graphs").json()
    for path in "/graphs", "/graphs/people", "/graphs/people/edges", "/graphs/absent":
        keeper.get(path, headers={"X-Forwarded-Host": f"localhost, {host}"}).problem(403)
        assert "--allow-origin" in keeper.get(path, headers={"Host": host}).problem(403)
        assert keeper.request("HEAD", path, headers={"Host": host}).status == 403
    for method, path, body in [
            ("POST", "/label?graph=people", None), ("POST", "/label", {"graph": "people"}),
            ("PUT", "/graphs/people", "1 2\n"), ("POST", "/graphs/people/edges", "1 2\n"),
            ("POST", "/graphs/people/remove", "ann bo\n"), ("DELETE", "/graphs/people", None)]:
        for origin in f"http://{host}", "null":
            keeper.request(method, path, body, {"Host": host, "Origin": origin}).problem(403)
    assert keeper.get("/graphs").json() == before
    for path in "/readyz", "/info", "/metrics":
        keeper.get(path, headers={"Host": host}).ok()


@pytest.mark.parametrize("host", [
    "192.0.2.7:8080", "[2001:db8::1]:80", "[::ffff:192.0.2.7]", "localhost.", "skerry:8080",
    "skerry.default", "skerry.team-a", "skerry.prod.svc", "skerry.prod.svc.cluster.local.:8080",
    "host.docker.internal", "a.example", "B.example:8080"])
def test_addresses_service_names_and_allowed_names_read_graphs(keeper, host):
    assert keeper.get("/graphs/people", headers={"Host": host}).json()["num_edges"] == 1


def test_another_site_cannot_have_a_browser_fetch_a_graph(keeper):
    keeper.get("/graphs/people/edges", headers={"Sec-Fetch-Site": "cross-site"}).problem(403)
    keeper.get("/graphs/people/edges", headers={"Sec-Fetch-Site": "none"}).ok()


def test_a_wide_listeners_own_page_is_answered_under_a_private_name(keeper):
    for host in "192.0.2.7:8080", "skerry:8080", "gpu.internal":
        reply = ask(keeper, f"http://{host}", host)
        assert reply.status == (200 if "0.0.0.0" in keeper.url else 403)
        assert "Access-Control-Allow-Origin" not in reply.headers


def test_the_flag_adds_origins(keeper):
    for origin in "https://a.example", "http://b.example:81":
        reply = ask(keeper, origin, "gpu.example").ok()
        assert reply.headers["Access-Control-Allow-Origin"] == origin
        asking = keeper.request("OPTIONS", "/graphs/g", headers={"Origin": origin}).ok()
        assert asking.headers["Access-Control-Allow-Origin"] == origin
        assert asking.headers["Access-Control-Allow-Methods"] == "*"
    for origin in "http://a.example", "https://a.example.org", "http://b.example:8":
        ask(keeper, origin, "gpu.example").problem(403)


def test_with_a_token_the_origin_does_not_matter():
    with Daemon("--token", "sesame") as daemon:
        ask(daemon, "http://example.org", "localhost").problem(401)
        reply = ask(daemon, "http://example.org", "localhost", Authorization="Bearer sesame").ok()
        assert "Access-Control-Allow-Origin" not in reply.headers
        daemon.get("/graphs", headers={"Host": "example.org",
                                       "Authorization": "Bearer sesame"}).ok()
