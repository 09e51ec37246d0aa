"""The checkout's Python package as `package`, since `skerry` names the daemon's fixture."""

import importlib
import os
import sys
from pathlib import Path

from daemon import PROGRAM, ROOT

SOURCE = ROOT / "api" / "python"
sys.path.insert(0, str(SOURCE))
c_libraries = importlib.import_module("c_libraries")


def build_runs_library():
    """In place, as an editable install would, if it is older than those of its sources at hand."""
    library, sources = SOURCE / "skerry" / "libruns.so", c_libraries.RUNS_SOURCES
    if library.exists() and (not all(path.exists() for path in sources) or all(
            path.stat().st_mtime < library.stat().st_mtime for path in sources)):
        return
    unfinished = library.with_name(f"{os.getpid()}.so")
    c_libraries.build_runs(unfinished)
    unfinished.replace(library)


build_runs_library()
os.environ.setdefault("SKERRY_LIBRARY", str(Path(PROGRAM).with_name("libskerry.so")))
package = importlib.import_module("skerry")
