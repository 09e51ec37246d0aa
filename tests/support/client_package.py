"""The checkout's Python client as `package`, since `skerry` names the daemon's fixture."""

import importlib
import os
import subprocess
import sys

from daemon import ROOT

SOURCE = ROOT / "api" / "python"
NATIVE = SOURCE / "native"


def build_library():
    """Builds the client's C library in place, as an editable install would, if it is stale."""
    library = SOURCE / "skerry" / "libruns.so"
    if library.exists() and all(path.stat().st_mtime < library.stat().st_mtime
                                for path in NATIVE.iterdir()):
        return
    unfinished = library.with_name(f"{os.getpid()}.so")
    subprocess.run(["cc", "-O3", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-pthread",
                    "-fno-strict-aliasing", "-o", unfinished, *NATIVE.glob("*.c")], check=True)
    unfinished.replace(library)


build_library()
sys.path.insert(0, str(SOURCE))
package = importlib.import_module("skerry")
