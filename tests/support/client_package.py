"""The checkout's Python client as `package`, since `skerry` names the daemon's fixture."""

import importlib
import sys

import pytest

from daemon import ROOT

SOURCE = ROOT / "api" / "python"

pytest.importorskip("urllib3")
sys.path.insert(0, str(SOURCE))
package = importlib.import_module("skerry")
