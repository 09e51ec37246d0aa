"""Debian has no pyarrow, so the tests that need it run again in a Python that does."""

import importlib.util
import os
import subprocess
from pathlib import Path

import pytest

from daemon import PROGRAM

PYTHON = Path(os.environ.get("SKERRY_ARROW_PYTHON")
              or Path(PROGRAM).parent / "arrow-env" / "bin" / "python")
FILES = ["test_client_arrow.py", "test_client_tables.py", "test_client_one_answer.py",
         "test_client_ids.py", "test_client_records.py", "test_dask_forests.py"]
# A table becomes the same columns for a daemon as for the engine, so most run against one only.
CASES = "not image and (not remote or test_client_arrow or test_a_graph)"


def test_in_a_python_with_pyarrow():
    if importlib.util.find_spec("pyarrow"):
        pytest.skip("this Python has pyarrow, so those tests run by themselves")
    if not PYTHON.exists():
        pytest.skip(f"pyarrow and Polars are NOT TESTED: there is no {PYTHON}")
    done = subprocess.run([PYTHON, "-m", "pytest", "-q", "-k", CASES, *FILES], text=True,
                          cwd=Path(__file__).parent, capture_output=True, timeout=900)
    assert done.returncode == 0 and "skipped" not in done.stdout, done.stdout + done.stderr
