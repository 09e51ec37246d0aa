"""The pipelines that the command and the library save from one start to the next."""

import os
import subprocess
from pathlib import Path

import numpy as np

from daemon import PROGRAM, Daemon

# Mesa keeps a cache of its own in the same folder, and is slow to start without it.
MESA = {"MESA_SHADER_CACHE_DIR": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")}


def test_a_second_start_compiles_nothing_and_a_bad_cache_is_harmless(faults):
    home, mask = faults.folder / "home", faults.folder / "mask.npy"
    np.save(mask, np.eye(3, dtype=bool))

    def count_compiled(cache):
        with faults.on("compiled") as notes:
            done = subprocess.run([PROGRAM, "label", mask, "--fields", "none"], capture_output=True,
                                  text=True, timeout=300,
                                  env={**os.environ, **faults.env, **MESA, "HOME": str(home),
                                       "XDG_CACHE_HOME": str(cache)})
            assert done.returncode == 0 and '"count":3' in done.stdout, done.stderr
            return len(notes.read_text().split())

    needed = count_compiled("")
    saved, = (home / ".cache" / "skerry").iterdir()
    assert needed > 0 and count_compiled(home / ".cache") == 0
    saved.write_bytes(saved.read_bytes()[:-3])
    assert count_compiled("") == needed and saved.stat().st_size % 8 == 0
    assert count_compiled(mask) == needed  # a file, in which no folder can be made


def test_the_daemon_saves_nothing(tmp_path):
    with Daemon("--warm-up", "off", env={**MESA, "XDG_CACHE_HOME": str(tmp_path)}):
        assert not (tmp_path / "skerry").exists()
