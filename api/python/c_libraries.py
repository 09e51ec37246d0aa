"""Builds the package's two C libraries from the repository around it. Neither needs Python's
headers, so one wheel suits every Python."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RUNS_SOURCES = [*sorted((ROOT / "api/core/runs").glob("*.c")),
                *(ROOT / f"pipelines/values/{name}.c"
                  for name in ("parallel", "control_group", "clock"))]


class CannotBuild(Exception):
    pass


def _run(*command: object) -> None:
    try:
        done = subprocess.run(list(map(str, command)), text=True, capture_output=True)
    except FileNotFoundError:
        raise CannotBuild(f"there is no {command[0]}") from None
    if done.returncode:
        said = done.stdout + done.stderr
        causes = re.findall(r".*(?:Package .* not found|Could not find|error:).*", said, re.I)
        raise CannotBuild(" ".join("; ".join(causes or [done.stderr]).split())[:500])


def build_runs(library: Path) -> None:
    """Packs and paints images for a remote client. It needs only a C compiler."""
    _run(*shlex.split(os.environ.get("CC", "cc")), "-O3", "-shared", "-fPIC", "-pthread",
         "-fno-strict-aliasing", "-fvisibility=hidden", "-D_GNU_SOURCE", "-I", ROOT,
         "-o", library, *RUNS_SOURCES)


def build_engine(library: Path, folder: Path) -> None:
    """SKERRY_LIBRARY may name one that is built already."""
    built = os.environ.get("SKERRY_LIBRARY")
    if not built:
        if not (ROOT / "CMakeLists.txt").exists():
            raise CannotBuild("the rest of the repository was not beside api/python")
        # Another compiler's new warnings must not stop an install.
        _run("cmake", "-S", ROOT, "-B", folder, "-DSKERRY_LIBRARY_ONLY=ON", "-DCMAKE_C_FLAGS=-w")
        _run("cmake", "--build", folder, "--parallel", os.cpu_count() or 1)
    shutil.copyfile(built or folder / "libskerry.so", library)


def build_packages() -> str:
    """Debian's, as `run` lists them."""
    script = (ROOT / "run").read_text() if (ROOT / "run").exists() else ""
    listed = re.search(r"^build_packages=\((.*?)\)", script, re.DOTALL | re.MULTILINE)
    return " ".join(listed[1].split()) if listed else "those that `./run build` installs"
