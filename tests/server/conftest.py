import os

import pytest

from fault_switches import LIBRARY, Faults


@pytest.fixture
def faults(tmp_path):
    if "SKERRY_FAULTS_LIBRARY" not in os.environ and not LIBRARY.exists():
        pytest.skip("libvulkan_faults.so is not built, and SKERRY_FAULTS_LIBRARY is not set")
    faults = Faults(tmp_path)
    yield faults
    for wire in faults.wires:
        wire.close()
