"""Components and searches of arrays and graphs too large for one GPU.

Tasks run on whichever Dask scheduler is current: a distributed cluster, or threads. Each asks one
of the daemons at `urls`, or with none, the engine in its own process.
"""

from .graphs import components, representatives
from .images import label
from .search import bfs

__all__ = ["bfs", "components", "label", "representatives"]
