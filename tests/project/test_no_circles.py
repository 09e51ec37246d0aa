"""No source file depends, by way of others, on itself."""

import graphlib
import json
import subprocess
from pathlib import Path

import pytest

from daemon import PROGRAM, ROOT


def symbols(path, kind):
    listed = subprocess.run(["nm", "--extern-only", "--format=just-symbols", kind, path],
                            capture_output=True, text=True, check=True)
    return listed.stdout.split()


def test_calls_between_files_run_one_way():
    commands = Path(PROGRAM).with_name("compile_commands.json")
    if not commands.exists():
        pytest.skip("the program's build folder is not here")
    objects = {}
    for entry in json.loads(commands.read_text()):
        source, words = Path(entry["file"]), entry["command"].split()
        if any(source.is_relative_to(ROOT / layer) for layer in ["server", "api", "pipelines"]):
            objects[str(source)] = Path(entry["directory"], words[words.index("-o") + 1])
    assert len(objects) > 50
    home = {name: source for source, path in objects.items()
            for name in symbols(path, "--defined-only")}
    needs = {source: {home[name] for name in symbols(path, "--undefined-only") if name in home}
             for source, path in objects.items()}
    graphlib.TopologicalSorter(needs).prepare()  # raises a CycleError that names the files
