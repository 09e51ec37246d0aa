"""Starts a daemon and talks to it over real HTTP. Shared by the tests and the benchmark."""

import http.client
import io
import json
import os
import re
import signal
import subprocess
import tempfile
import time
import urllib.parse
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("SKERRY_BIN", str(ROOT / "build" / "skerry"))

# What the validation layers and the sanitizers print.
COMPLAINT = re.compile(r"Validation (?:Error|Warning|Performance)|VUID-|SYNC-|UNASSIGNED-"
                       r"|(?:ERROR|WARNING): \w+Sanitizer|runtime error:")


def npy(array):
    out = io.BytesIO()
    np.save(out, array)
    return out.getvalue()


def query(options):
    """A query string in which a list repeats its option and a tuple is joined by commas."""
    def text(value):
        if isinstance(value, tuple):
            return ",".join(map(text, value))
        return str(value).lower() if isinstance(value, (bool, np.bool_)) else str(value)

    pairs = [(name, text(item)) for name, value in options.items() if value is not None
             for item in (value if isinstance(value, list) else [value])]
    return "?" + urllib.parse.urlencode(pairs) if pairs else ""


class Reply:
    def __init__(self, response):
        self.status = response.status
        self.headers = response.headers
        self.body = response.read()

    def ok(self):
        assert self.status < 300, f"{self.status}: {self.body[:600]!r}"
        return self

    def json(self):
        return json.loads(self.ok().body)

    def array(self):
        """The array of an npy reply, or the arrays of an npz one."""
        return np.load(io.BytesIO(self.ok().body))

    def summary(self):
        return json.loads(self.ok().headers["Skerry-Summary"])

    def problem(self, status):
        """The detail of an error that must have this status."""
        assert self.status == status, f"{self.status}: {self.body[:600]!r}"
        assert self.headers["Content-Type"] == "application/problem+json"
        return json.loads(self.body)["detail"]


class Daemon:
    """A daemon on a free port. As a context manager, it must also stop with a clean log."""

    def __init__(self, *flags, env=None, program=PROGRAM):
        self._log = tempfile.NamedTemporaryFile(mode="ab", prefix="skerry-", suffix=".log")
        self.process = subprocess.Popen(
            [program, "--listen", "127.0.0.1:0", *map(str, flags)],
            stdout=self._log, stderr=self._log, env={**os.environ, **(env or {})})
        deadline = time.monotonic() + 120
        while not (found := re.search(r"listening on (http://[^\s\"]+:(\d+)|unix:)", self.log())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError("the daemon did not start:\n" + self.log())
            time.sleep(0.01)
        self.url, self.port = found[1], int(found[2] or 0)
        # The loader skips a layer that it cannot find, and the run would then check nothing.
        if "validation" in os.environ.get("VK_INSTANCE_LAYERS", ""):
            if "khronos_validation" not in Path(f"/proc/{self.process.pid}/maps").read_text():
                self.stop()
                raise RuntimeError("the validation layers did not load")

    def log(self):
        return Path(self._log.name).read_text(errors="replace")

    def request(self, method, path, body=None, headers=None, **options):
        """`body` is bytes or text, an array (sent as npy) or a dict (sent as JSON)."""
        if isinstance(body, np.ndarray):
            body = npy(body)
        elif isinstance(body, dict):
            body = json.dumps(body)
        if isinstance(body, str):
            body = body.encode()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
        try:
            connection.request(method, path + query(options), body, headers or {})
            return Reply(connection.getresponse())
        finally:
            connection.close()

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def label(self, body=None, **options):
        return self.request("POST", "/label", body, **options)

    def bfs(self, body=None, **options):
        return self.request("POST", "/bfs", body, **options)

    def stop(self):
        """Asks it to stop, and returns its exit status."""
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGTERM)
        try:
            return self.process.wait(60)
        finally:
            self.process.kill()

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        status = self.stop()
        if complaint := COMPLAINT.search(log := self.log()):
            raise AssertionError(log[complaint.start():][:6000])
        assert kind or status == 0, f"exit status {status}:\n{self.log()[-4000:]}"
