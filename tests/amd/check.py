"""Compiles Skerry's pipelines for an AMD GPU that is not there, and fails on an error or a spill.

It takes every pipeline that a run of the tests made, and gives its default constants to any build
of a shader that the run did not use.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from array import array
from pathlib import Path

CHECK_LOOPS, GROUP_SIZES = 102, (100, 101)  # constants of shaders/common/kernel.glsl
SPILLS = ("Spilled SGPRs", "Spilled VGPRs")
FAMILIES = ("navi21", "polaris10")
SKIPPED = 77

Constants = tuple[tuple[int, int], ...]


def built_shaders(build: Path) -> dict[bytes, str]:
    """The name of each distinct SPIR-V module that the build embeds."""
    declared = re.findall(r"shader_\w+", (build / "shaders" / "shaders.h").read_text())
    paths = [build / "shaders" / f"{name}.{variant}.inc" for name in declared for variant in (0, 1)]
    return {array("I", (int(word, 16) for word in re.findall(r"0x\w+", path.read_text())))
            .tobytes(): path.stem for path in paths}


def read_recorded(path: Path) -> tuple[bytes, Constants]:
    words = array("I", path.read_bytes())
    head = 1 + 2 * words[0]
    pairs = zip(words[1:head:2], words[2:head:2])
    return words[head:].tobytes(), tuple(pair for pair in pairs if pair[0] != CHECK_LOOPS)


def compile_all(build: Path, pipelines: list[tuple[bytes, Constants]],
                environment: dict[str, str]) -> list[dict[str, str]]:
    """The statistics of each pipeline, up to the first that does not compile."""
    with tempfile.TemporaryDirectory() as folder:
        for index, (code, constants) in enumerate(pipelines):
            head = array("I", [len(constants), *(word for pair in constants for word in pair)])
            Path(folder, str(index)).write_bytes(head.tobytes() + code)
        lines = subprocess.run(
            [str(build / "tests" / "compile_pipelines"), *map(str, range(len(pipelines)))],
            cwd=folder, env={**os.environ, **environment}, stdout=subprocess.PIPE, text=True).stdout
    return [dict(field.split("=") for field in line.split("\t")) for line in lines.splitlines()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("recorded", type=Path, help="the folder that VULKAN_PIPELINES named")
    options = parser.parse_args()
    driver = next(Path("/usr/share/vulkan/icd.d").glob("radeon_icd*.json"), None)
    if not driver:
        print("Mesa's driver for AMD is not installed.")
        return SKIPPED

    names = built_shaders(options.build)
    wanted = {each for each in map(read_recorded, options.recorded.iterdir()) if each[0] in names}
    print(f"{len(wanted)} pipelines were recorded.")
    unused = names.keys() - {code for code, _ in wanted}
    wanted |= {(code, tuple((constant, 256) for constant in GROUP_SIZES)) for code in unused}
    pipelines = sorted(wanted)
    labels = [f"{names[code]} {dict(constants)}" for code, constants in pipelines]
    faults = []
    for family in FAMILIES:
        found = compile_all(options.build.resolve(), pipelines,
                            {"VK_ICD_FILENAMES": str(driver), "RADV_FORCE_FAMILY": family})
        print(f"{len(found)} pipelines compiled for {family}.")
        faults += [f"{family}: {label}: {statistics[kind]} {kind}"
                   for label, statistics in zip(labels, found)
                   for kind in SPILLS if int(statistics[kind])]
        faults += [f"{family}: {label}: did not compile" for label in labels[len(found):][:1]]
    print(*faults, sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
