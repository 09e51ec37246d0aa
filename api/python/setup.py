"""Builds native/ into a plain C library, which needs no Python headers and suits every Python.

Where it cannot be built, the package is installed without it.
"""

import glob
import os

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

try:
    from setuptools.command.bdist_wheel import bdist_wheel
except ImportError:
    from wheel.bdist_wheel import bdist_wheel


class BuildLibrary(build_ext):
    def get_ext_filename(self, fullname: str) -> str:
        return os.path.join(*fullname.split(".")) + ".so"


class WheelForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


LIBRARY = Extension(
    "skerry.libruns", sorted(glob.glob("native/*.c")), depends=glob.glob("native/*.h"),
    extra_compile_args=["-O3", "-g0", "-pthread", "-fno-strict-aliasing", "-fvisibility=hidden"],
    extra_link_args=["-pthread"], optional=True)

setup(ext_modules=[LIBRARY], cmdclass={"build_ext": BuildLibrary, "bdist_wheel": WheelForAnyPython})
