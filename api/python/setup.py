"""Adds the C libraries to the package. What cannot be built is left out, and the rest works."""

import contextlib
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

try:
    from setuptools.command.bdist_wheel import bdist_wheel
except ImportError:
    from wheel.bdist_wheel import bdist_wheel

sys.path.insert(0, str(Path(__file__).parent))
import c_libraries  # noqa: E402


class BuildLibraries(build_ext):
    def run(self) -> None:
        package = Path("skerry") if self.inplace else Path(self.build_lib, "skerry")
        package.mkdir(parents=True, exist_ok=True)
        for stale in ("libruns.so", "libskerry.so", "no_engine.txt"):
            (package / stale).unlink(missing_ok=True)
        with contextlib.suppress(c_libraries.CannotBuild):
            c_libraries.build_runs(package / "libruns.so")
        try:
            c_libraries.build_engine(package / "libskerry.so", Path(self.build_temp, "engine"))
        except c_libraries.CannotBuild as cause:
            advice = (f"pip installed the client alone, because it could not build the engine "
                      f"({cause}). Install Skerry's wheel; or install the build packages, which on "
                      f"Debian are {c_libraries.build_packages()}, and then skerry again")
            (package / "no_engine.txt").write_text(advice)
            self.warn(advice)

    def get_outputs(self) -> list[str]:
        return []


class WheelForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


# Having an extension makes the wheel one for this platform.
setup(ext_modules=[Extension("skerry.libskerry", [], optional=True)],
      cmdclass={"build_ext": BuildLibraries, "bdist_wheel": WheelForAnyPython})
