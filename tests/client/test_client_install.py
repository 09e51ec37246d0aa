"""The client installs with pip, offline, and then works away from the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from client_package import SOURCE

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-cache-dir"]
OFFLINE = ["--no-index", "--no-build-isolation", "--no-deps"]
USE = """
import pathlib, sys, skerry
folder = pathlib.Path(skerry.__file__).parent
assert folder.parent == pathlib.Path(sys.argv[1]), folder
assert (folder / "py.typed").exists() and (folder / "dask.py").exists()
assert not {"dask", "pandas", "scipy", "networkx", "pyarrow"} & set(sys.modules)
assert (skerry._native.library is not None) == (sys.argv[2] == "cc")
labels, count = skerry.label([[1, 0, 1]])
print(labels.tolist(), count)
"""


def run(*command, **settings):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def from_wheel(copy):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", copy, copy / "api" / "python")
    return next(copy.glob("skerry-*-py3-none-*.whl"))


def from_git(copy):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@localhost",
           "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        run(*git, *step)
    return f"git+{copy.as_uri()}#subdirectory=api/python"


@pytest.mark.parametrize("requirement, compiler",
                         [(from_wheel, "cc"), (from_git, "cc"), (from_git, "no-such-compiler")])
def test_install(skerry, tmp_path, monkeypatch, requirement, compiler):
    monkeypatch.setenv("CC", compiler)
    for module in ("pip", "wheel"):
        pytest.importorskip(module)
    copy, site = tmp_path / "copy", tmp_path / "site"
    shutil.copytree(SOURCE, copy / "api" / "python",
                    ignore=shutil.ignore_patterns("build", "*.egg-info", "*.so", "*cache*"))
    run(*PIP, "install", *OFFLINE, "--target", site, requirement(copy))
    shutil.rmtree(copy)
    environment = {**os.environ, "PYTHONPATH": str(site), "SKERRY_URL": skerry.url}
    printed = run(sys.executable, "-c", USE, site, compiler, cwd=tmp_path, env=environment)
    assert printed == "[[1, 0, 2]] 2\n"
