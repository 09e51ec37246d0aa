"""An engine in this process."""

from __future__ import annotations

import os
import threading
import weakref
from ctypes import c_char_p
from typing import Any

from .._calls import Calls
from .._errors import Unreachable
from .._options import as_text
from .._request import Request
from . import library
from .call import Call, encoded


class _Device:
    """Closes with its last reference, so a call that holds one need not lock out close()."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self.library = library.load()
        texts = [encoded(text) for name, value in settings.items() if value is not None
                 for text in (name, as_text(value))]
        error = library.Error()
        self.handle = self.library.skerry_open((c_char_p * (len(texts) + 1))(*texts), error)
        if not self.handle:
            refused = error.exception()
            raise refused if isinstance(refused, ValueError) else Unreachable(*refused.args)
        weakref.finalize(self, _close, self.library, self.handle, os.getpid())


def _close(loaded: Any, handle: int, opener: int) -> None:
    if os.getpid() == opener:
        loaded.skerry_close(handle)


class Engine(Calls):
    """A Vulkan device in this process, which threads may share. `skerry.local()` opens one."""

    _takes_cuda = True

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        self._device: _Device | None = _Device(settings)

    def trim(self) -> None:
        """Gives back the memory that is kept for later calls."""
        if (device := self._device) is not None:
            device.library.skerry_trim(device.handle)

    def close(self) -> None:
        """Frees the device and the resident graphs, once running calls end. Results stay valid."""
        self._device = None

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("an engine cannot leave its process; call skerry.local() in the other one")

    def _begin(self, operation: str) -> tuple[Any, int]:
        if (device := self._device) is None:
            raise Unreachable("this engine is closed; open another with skerry.local()")
        return device.library, device.library.skerry_begin(device.handle, operation.encode())

    def _answer(self, request: Request) -> dict[str, Any]:
        loaded, handle = self._begin(request.operation)
        try:
            return Call(loaded, handle).answer(request)
        finally:
            loaded.skerry_end(handle)


def local(**settings: Any) -> Engine:
    """Opens an engine in this process. It has the methods of `Client`, and needs no daemon.

    `settings` are the daemon's flags for the device and its limits, as in `max_memory="8G"`. It
    closes at the end of a `with` block, on `close()`, or when it is dropped.
    """
    return Engine(**settings)


_shared: list[Engine] = []
_opening: dict[int, threading.Lock] = {}  # by process, since a child may inherit one that is held


def shared_engine() -> Engine:
    """The one that `skerry.label` uses, which opens on first use."""
    if not _shared:
        with _opening.setdefault(os.getpid(), threading.Lock()):
            if not _shared:
                _shared.append(Engine())
    return _shared[0]


def trim() -> None:
    """Gives back the memory that `skerry.label` keeps for later calls."""
    for engine in _shared:
        engine.trim()
