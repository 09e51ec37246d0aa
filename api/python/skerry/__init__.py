"""Connected components and breadth-first search on a Skerry daemon."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from ._client import Client
from ._errors import SkerryError, SkerryWarning, Unreachable
from ._local import local
from ._ndimage import label
from ._result import Result

__version__ = "0.1.0"
__all__ = ["Client", "Result", "SkerryError", "SkerryWarning", "Unreachable", "label", "local"]

if TYPE_CHECKING:
    from . import dask as dask  # noqa: F401
else:
    def __getattr__(name: str) -> object:
        # Dask is optional and slow to import, so `skerry.dask` loads on first use.
        if name == "dask":
            return importlib.import_module(".dask", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
