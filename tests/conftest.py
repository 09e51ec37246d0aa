import os
from pathlib import Path

import pytest

from daemon import Daemon


@pytest.fixture(scope="session")
def skerry():
    """The daemon that most tests share. Its pools hand out rubbish, to expose unwritten memory."""
    with Daemon("--poison-pools") as daemon:
        yield daemon


@pytest.fixture(scope="session")
def corpus():
    """A folder of third-party images and graphs, with their expected results."""
    folder = os.environ.get("SKERRY_CORPUS")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SKERRY_CORPUS does not name a folder of real files")
    return Path(folder)
