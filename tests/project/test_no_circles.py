"""No source file depends, by way of others, on itself."""

import graphlib
import json
import subprocess
from pathlib import Path

import pytest

from daemon import PROGRAM, ROOT


def symbols(objects, kind):
    """Pairs of a source file and a name."""
    listed = subprocess.run(["nm", "--extern-only", "--print-file-name", kind, *objects],
                            capture_output=True, text=True, check=True)
    return [(objects[line.partition(":")[0]], line.split()[-1])
            for line in listed.stdout.splitlines()]


def test_calls_between_files_run_one_way():
    commands = Path(PROGRAM).with_name("compile_commands.json")
    if not commands.exists():
        pytest.skip("the program's build folder is not here")
    objects = {}
    for entry in json.loads(commands.read_text()):
        source, words = Path(entry["file"]), entry["command"].split()
        if any(source.is_relative_to(ROOT / layer) for layer in ["server", "api", "pipelines"]):
            objects[str(Path(entry["directory"], words[words.index("-o") + 1]))] = str(source)
    assert len(objects) > 50
    home = {name: source for source, name in symbols(objects, "--defined-only")}
    needs = {}
    for source, name in symbols(objects, "--undefined-only"):
        if name in home:
            needs.setdefault(source, set()).add(home[name])
    assert len(needs) > 50
    graphlib.TopologicalSorter(needs).prepare()  # raises a CycleError that names the files
