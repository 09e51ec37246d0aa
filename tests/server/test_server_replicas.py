"""Replicas: restarts that lose nothing, and the manual's examples behind real balancers."""

import re
import shutil
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import pytest

from bare_client import Wire, metrics, wait_until
from daemon import ROOT, Daemon

TINY = b'{"image": [[1, 0, 1]]}'
NGINX = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{ access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;
        uwsgi_temp_path t; scgi_temp_path t; {} }}"""


class Front(Daemon):
    """Sends a daemon's requests to another port."""

    def __init__(self, port):
        self.port = port

    def is_up(self):
        try:
            return self.get("/readyz").status == 200
        except ConnectionError:
            return False


@contextmanager
def balancer(program, folder, *replicas):
    """Runs the manual's example, with only its ports changed."""
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        front = Front(spare.getsockname()[1])
    manual = (ROOT / "docs" / "resident.md").read_text()
    text = re.sub(r":808(\d)\b", lambda port: f":{(front, *replicas)[int(port[1])].port}",
                  re.search(f"```{program}\n(.*?)```", manual, re.S)[1])
    config = folder / "balancer.conf"
    config.write_text(NGINX.format(text) if program == "nginx" else text)
    flags = ["-p", folder, "-e", "stderr", "-c"] if program == "nginx" else ["-db", "-f"]
    with subprocess.Popen([program, *flags, config]) as process:
        try:
            wait_until(lambda: process.poll() is not None or front.is_up())
            assert process.poll() is None
            yield front
        finally:
            process.terminate()


def test_while_it_drains_it_is_not_ready_but_takes_jobs():
    with Daemon("--drain-delay", 1.5) as daemon, Wire(daemon.port) as kept_open:
        assert "Connection" not in kept_open.post("/label", TINY).reply().ok().headers
        signalled = time.monotonic()
        daemon.process.send_signal(signal.SIGTERM)
        wait_until(lambda: daemon.get("/readyz").status == 503)
        daemon.get("/healthz").ok()
        assert metrics(daemon)["skerry_ready"] == 0
        assert daemon.label(TINY).json()["count"] == 2
        assert kept_open.post("/label", TINY).reply().ok().headers["Connection"] == "close"
        assert daemon.process.wait(60) == 0
        assert time.monotonic() - signalled >= 1.5


def test_a_second_signal_ends_the_delay():
    daemon = Daemon("--drain-delay", 3600)
    daemon.process.send_signal(signal.SIGTERM)
    wait_until(lambda: daemon.get("/readyz").status == 503)
    assert daemon.stop() == 1


@pytest.mark.parametrize("program", ["nginx", "haproxy"])
def test_the_manuals_examples_route_by_name(program, tmp_path):
    names = [f"g{number}" for number in range(24)]
    with Daemon() as a, Daemon() as b, balancer(program, tmp_path, a, b) as front:
        for name in names:
            front.request("PUT", f"/graphs/{name}", "1 2\n").ok()
            version = front.request("POST", f"/graphs/{name}/edges", "2 3\n").json()["version"]
            for _ in range(2):
                assert front.label(version=version, graph=name).json()["labels"] == [0, 0, 0]
        held = [[graph["name"] for graph in replica.get("/graphs").json()["graphs"]]
                for replica in (a, b)]
        assert all(held) and sorted(held[0] + held[1]) == sorted(names)
        assert front.label(TINY.ljust(2 << 20)).json()["count"] == 2
        front.get("/graphs/g0", headers={"Host": "example.org"}).problem(403)


def test_a_rolling_restart_loses_no_request(tmp_path):
    flags, finished = ("--drain-delay", 1.8), Event()

    def ask(front):
        statuses = []
        while not finished.wait(0.01):
            statuses.append(front.label(TINY).status)
        return statuses

    def has_answered(daemon):
        return "path=/label status=200" in daemon.log()

    with Daemon(*flags) as a, Daemon(*flags) as b, balancer("haproxy", tmp_path, a, b) as front, \
            ThreadPoolExecutor() as pool:
        callers = [pool.submit(ask, front) for _ in range(3)]
        try:
            wait_until(lambda: has_answered(a) and has_answered(b))
            assert a.stop() == 0
            with Daemon("--listen", f"127.0.0.1:{a.port}") as successor:
                wait_until(lambda: has_answered(successor))
                assert b.stop() == 0
                finished.set()
                assert {status for caller in callers for status in caller.result()} == {200}
        finally:
            finished.set()
