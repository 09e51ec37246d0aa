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
assert not {"dask", "pandas", "scipy", "networkx"} & set(sys.modules)
labels, count = skerry.label([[1, 0, 1]])
print(labels.tolist(), count)
"""


def run(*command, **settings):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def from_wheel(copy):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", copy, copy / "api" / "python")
    return next(copy.glob("skerry-*-py3-none-any.whl"))


def from_git(copy):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@localhost",
           "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        run(*git, *step)
    return f"git+{copy.as_uri()}#subdirectory=api/python"


@pytest.mark.parametrize("requirement", [from_wheel, from_git])
def test_install(skerry, tmp_path, requirement):
    for module in ("pip", "wheel"):
        pytest.importorskip(module)
    copy, site = tmp_path / "copy", tmp_path / "site"
    shutil.copytree(SOURCE, copy / "api" / "python",
                    ignore=shutil.ignore_patterns("build", "*.egg-info", "__pycache__", ".*_cache"))
    run(*PIP, "install", *OFFLINE, "--target", site, requirement(copy))
    shutil.rmtree(copy)
    environment = {**os.environ, "PYTHONPATH": str(site), "SKERRY_URL": skerry.url}
    assert run(sys.executable, "-c", USE, site, cwd=tmp_path, env=environment) == "[[1, 0, 2]] 2\n"
