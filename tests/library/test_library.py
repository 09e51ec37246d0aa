"""libskerry as an outside C program meets it: installed, linked, and as a guest in its process."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from daemon import PROGRAM, ROOT

BUILD = Path(PROGRAM).parent


def run(*words, **more):
    ran = subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=300, **more)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    if not (BUILD / "cmake_install.cmake").exists():
        pytest.skip("the program's build folder is not here")
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder)
    example = re.findall(r"^//(?:     (.*))?$", (folder / "include" / "skerry.h").read_text()
                         .partition("Build it with")[0], re.M)
    (folder / "example.c").write_text("\n".join(example) + "\n")
    return folder


def test_the_headers_example_builds_with_pkg_config(prefix):
    flags = run("pkgconf", "--cflags", "--libs", "skerry",
                env={**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}).stdout
    run("cc", "-Wall", "-Werror", prefix / "example.c", *flags.split(), f"-Wl,-rpath,{prefix}/lib",
        "-o", prefix / "example")
    assert run(prefix / "example").stdout == "1 2 3\n"


def test_the_headers_example_builds_with_cmake(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.20)
        project(outside C)
        find_package(skerry 0.2 REQUIRED)
        add_executable(example {prefix}/example.c)
        target_link_libraries(example skerry::skerry)""")
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path / "build")
    assert run(tmp_path / "build" / "example").stdout == "1 2 3\n"


def test_it_exports_what_its_header_declares_and_nothing_else():
    exported = run("nm", "--dynamic", "--defined-only", "--format=just-symbols",
                   BUILD / "libskerry.so").stdout.split()
    declared = re.findall(r"^\w.*?\b(skerry_\w+)\(", (ROOT / "api" / "skerry.h").read_text(), re.M)
    assert sorted(exported) == sorted(declared)


@pytest.mark.parametrize("way", ["locale", "threads", "signals", "forks", "arrow", "mistakes"])
def test_it_is_a_good_guest(way, tmp_path):
    guest = BUILD / "tests" / "library_guest"
    if not guest.exists():
        pytest.skip("the program's build folder is not here")
    if way == "locale":
        run("localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE")
    ran = run(guest, way, env={**os.environ, "LOCPATH": str(tmp_path)})
    assert ran.stdout + ran.stderr == ""
