"""Compiles Skerry's pipelines for an AMD GPU that is not there, and fails on an error or a spill.

It takes both builds of each shader, with every set of constants that a run of the tests gave to
either, or else with the defaults.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from array import array
from collections import defaultdict
from pathlib import Path

# Constants of shaders/common/kernel.glsl.
CHECK_LOOPS, DEFAULTS = 102, ((100, 256), (101, 256))
SPILLS = ("Spilled SGPRs", "Spilled VGPRs")
FAMILIES = ("navi21", "polaris10")
SKIPPED = 77

Constants = tuple[tuple[int, int], ...]


def built_shaders(build: Path) -> dict[str, list[bytes]]:
    """Each shader's SPIR-V, without and with subgroup operations."""
    def code(path: Path) -> bytes:
        words = re.findall(r"0x\w+", path.read_text())
        return array("I", (int(word, 16) for word in words)).tobytes()

    folder = build / "shaders"
    return {name: [code(folder / f"{name}.{variant}.inc") for variant in (0, 1)]
            for name in re.findall(r"shader_\w+", (folder / "shaders.h").read_text())}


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

    recorded: dict[bytes, set[Constants]] = defaultdict(set)
    for code, constants in map(read_recorded, options.recorded.iterdir()):
        recorded[code].add(constants)
    print(f"{sum(map(len, recorded.values()))} pipelines were recorded.")
    named = {(code, constants): f"{name}.{variant} {dict(constants)}"
             for name, builds in built_shaders(options.build).items()
             for constants in sorted(recorded[builds[0]] | recorded[builds[1]]) or [DEFAULTS]
             for variant, code in enumerate(builds)}
    pipelines, labels = list(named), list(named.values())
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
