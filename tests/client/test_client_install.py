"""The package installs with pip, offline, and then works away from the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from client_package import SOURCE
from daemon import ROOT

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-cache-dir"]
OFFLINE = ["--no-index", "--no-build-isolation", "--no-deps"]
USE = """
import importlib.util, pathlib, sys, skerry
folder = pathlib.Path(skerry.__file__).parent
assert folder.parent == pathlib.Path(sys.argv[1]), folder
assert (folder / "py.typed").exists() and importlib.util.find_spec("skerry.dask")
assert not {"dask", "pandas", "scipy", "networkx", "pyarrow"} & set(sys.modules)
print(skerry.Client(sys.argv[2]).label([[1, 0, 1]]).count, skerry.remote.native.library is not None)
try:
    print(skerry.label([[1, 0, 1]])[0].tolist())
except skerry.Unreachable as error:
    print(error)
print(*{line.split()[-1] for line in open("/proc/self/maps") if "libtiff" in line})
"""


@pytest.fixture(autouse=True)
def tools():
    for module in ("pip", "wheel"):
        pytest.importorskip(module)


def run(*command, **settings):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def environment(**changes):
    return {**{name: value for name, value in os.environ.items()
               if name not in ("SKERRY_LIBRARY", "SKERRY_URL")}, **changes}


def install_and_use(requirement, folder, url, **variables):
    """What a daemon's client says, what the engine says, and where its TIFF codec came from."""
    site = folder / "site"
    run(*PIP, "install", *OFFLINE, "--target", site, requirement, env=environment(**variables))
    return run(sys.executable, "-c", USE, site, url, cwd=folder,
               env=environment(PYTHONPATH=str(site))).splitlines()


def git_url(folder):
    """Of a repository with what the package's own build reads."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    copy = folder / "copy"
    for part in ("api/python", "api/core/runs", "pipelines/values"):
        shutil.copytree(ROOT / part, copy / part,
                        ignore=shutil.ignore_patterns("build", "*.egg-info", "*.so", "*cache*"))
    (copy / "CMakeLists.txt").write_text("""project(lacking NONE)
        find_package(PkgConfig REQUIRED)
        pkg_check_modules(CODECS REQUIRED no-such-codec)""")
    if (ROOT / "run").exists():
        shutil.copy(ROOT / "run", copy)
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@localhost",
           "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        run(*git, *step)
    return f"git+{copy.as_uri()}#subdirectory=api/python"


def test_the_wheel_carries_the_engine_and_its_codecs(skerry, tmp_path):
    if not shutil.which("patchelf"):
        pytest.skip("patchelf is not installed")
    wheel = run(SOURCE / "wheel.sh", os.environ["SKERRY_LIBRARY"], tmp_path,
                env=environment(PYTHON=sys.executable)).strip()
    assert "-py3-none-manylinux_" in wheel
    client, engine, codec = install_and_use(wheel, tmp_path, skerry.url)
    assert (client, engine) == ("2 True", "[[1, 0, 2]]")
    assert codec.startswith(f"{tmp_path}/site/skerry.libs/") and " " not in codec


def test_a_git_url_gives_the_engine(skerry, tmp_path):
    """With the library that is built already, since building it again would take minutes."""
    printed = install_and_use(git_url(tmp_path), tmp_path, skerry.url, CC="no-such-cc",
                              SKERRY_LIBRARY=os.environ["SKERRY_LIBRARY"])
    assert printed[:2] == ["2 False", "[[1, 0, 2]]"]


def test_without_the_build_packages_it_gives_the_client_and_says_so(skerry, tmp_path):
    client, engine, _ = install_and_use(git_url(tmp_path), tmp_path, skerry.url, CC="no-such-cc")
    assert client == "2 False"
    assert "client alone" in engine and "no-such-codec" in engine and "libvulkan-dev" in engine
