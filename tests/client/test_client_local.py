"""skerry.local() starts a daemon of its own, and leaves nothing behind."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from client_package import SOURCE, package
from daemon import PROGRAM

KILLED = """
import os, sys, skerry
with skerry.local(sys.argv[1]) as client:
    print(client.url, flush=True)
    os.kill(os.getpid(), 9)
"""


def test_it_lasts_as_long_as_the_block(monkeypatch):
    monkeypatch.setenv("SKERRY_BIN", PROGRAM)
    with package.local(max_body="1M") as client, socket.socket(socket.AF_UNIX) as idle:
        path = Path(client.url.removeprefix("unix:"))
        assert path.parent.stat().st_mode & 0o077 == 0
        assert client.label([[1, 0, 1]]).count == 2
        assert client.info()["limits"]["max_body"] == 1 << 20
        idle.connect(str(path))
        daemon = int.from_bytes(idle.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 4), "little")
    assert not path.parent.exists() and not os.path.exists(f"/proc/{daemon}")
    with pytest.raises(package.Unreachable, match=r"skerry\.local\(\)"):
        package.Client(client.url, retries=0).info()


def test_it_ends_with_a_process_that_is_killed():
    done = subprocess.run([sys.executable, "-c", KILLED, PROGRAM], capture_output=True, text=True,
                          env={**os.environ, "PYTHONPATH": str(SOURCE)})
    assert done.returncode == -9, done.stderr
    folder = Path(done.stdout.strip().removeprefix("unix:")).parent
    deadline = time.monotonic() + 60
    while folder.exists() and time.monotonic() < deadline:  # it goes once the daemon has
        time.sleep(0.02)
    assert not folder.exists()


def test_a_daemon_that_cannot_start_says_why():
    with pytest.raises(package.Unreachable, match="--no-such-flag"):
        package.local(PROGRAM, no_such_flag=1).__enter__()
    with pytest.raises(FileNotFoundError, match="SKERRY_BIN"):
        package.local("no-such-program").__enter__()
