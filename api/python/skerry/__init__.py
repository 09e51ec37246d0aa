"""Connected components and breadth-first search on a GPU, in this process or on a daemon."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from ._errors import SkerryError, SkerryWarning, Unreachable
from ._ndimage import label
from ._result import Result
from .engine.engine import Engine, local, trim
from .remote.client import Client

__version__ = "0.2.0"
__all__ = ["Client", "Engine", "Result", "SkerryError", "SkerryWarning", "Unreachable", "label",
           "local", "trim"]

if TYPE_CHECKING:
    from . import dask as dask  # noqa: F401
else:
    def __getattr__(name: str) -> object:
        # Dask is optional and slow to import, so `skerry.dask` loads on first use.
        if name == "dask":
            return importlib.import_module(".dask", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
