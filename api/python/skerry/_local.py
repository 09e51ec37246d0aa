"""A private daemon, which lasts as long as a `with` block."""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Iterator

from ._client import Client
from ._errors import Unreachable
from ._options import as_text
from ._transport import Incoming, Transport

START_SECONDS, STOP_SECONDS = 120.0, 10.0

# Runs beside the daemon, and stops it when its own input closes. That also happens when Python is
# killed, with no chance to tidy up. The arguments are the folder and the daemon's command.
KEEPER = """
folder=$1; shift; exec 3<&0
"$@" 3<&- & daemon=$!
(read -r _ <&3; kill $daemon) & watcher=$!
wait $daemon; kill $watcher 2>/dev/null; rm -rf "$folder"
"""


def _answers(keeper: subprocess.Popen[bytes], url: str) -> bool:
    deadline = time.monotonic() + START_SECONDS
    probe = Transport(url, None, START_SECONDS, retries=0, compress=False)
    while keeper.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(Unreachable):
            probe.request("GET", "/readyz", Incoming.rest)
            return True
        time.sleep(0.005)
    return False


def _stop(keeper: subprocess.Popen[bytes]) -> None:
    assert keeper.stdin is not None
    with contextlib.suppress(BrokenPipeError):
        keeper.stdin.write(b"\n")  # closing is not enough while a forked child has the pipe too
    try:
        keeper.wait(STOP_SECONDS)
    except subprocess.TimeoutExpired:
        os.killpg(keeper.pid, signal.SIGKILL)


@contextlib.contextmanager
def local(program: str | os.PathLike[str] | None = None, **flags: Any) -> Iterator[Client]:
    """Starts a daemon on a socket that only this user can reach, and yields a client of it.

    `program` defaults to SKERRY_BIN, or else to `skerry` on the PATH. `flags` are the daemon's, as
    in `max_memory="8G"`. It ends with the block, or with this process.
    """
    wanted = os.fspath(program or os.environ.get("SKERRY_BIN") or "skerry")
    found = shutil.which(wanted)
    if found is None:
        raise FileNotFoundError(f"there is no program {wanted!r}; install Skerry's package, or "
                                "give the program's path as program= or in SKERRY_BIN")
    folder = tempfile.mkdtemp(prefix="skerry-")
    url = f"unix:{Path(folder, 'socket')}"
    command = [found, f"--listen={url}", *(f"--{name.replace('_', '-')}={as_text(value)}"
                                           for name, value in flags.items())]
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith("SKERRY_TOKEN")}  # the folder's permissions do that job
    # Its own session keeps Ctrl-C, which is meant for a call, from stopping the daemon.
    with tempfile.TemporaryFile() as log, subprocess.Popen(
            ["/bin/sh", "-c", KEEPER, "skerry", folder, *command], stdin=subprocess.PIPE,
            stdout=log, stderr=log, bufsize=0, env=environment, start_new_session=True) as keeper:
        try:
            if not _answers(keeper, url):
                said = os.pread(log.fileno(), 1 << 16, 0).decode(errors="replace")
                raise Unreachable(f"the daemon did not start:\n{said.strip()}")
            with Client(url, flags.get("token")) as client:
                yield client
        finally:
            _stop(keeper)
            shutil.rmtree(folder, ignore_errors=True)
