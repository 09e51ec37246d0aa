"""One request as the calls of the C interface."""

from __future__ import annotations

import json
import os
import threading
from ctypes import byref
from typing import Any, Generator

import numpy as np

from .. import _tensors
from .._answers import Arrays, with_arrays
from .._errors import BadInput
from .._inputs import Columns, File, Input, is_masked
from .._request import Request
from . import arrow, dlpack
from .library import Error, ShouldStop


def encoded(text: str) -> bytes:
    if "\0" in text:  # C would take it for the end
        raise BadInput(f"An option cannot hold a zero byte, as {text!r} does.", 400, "bad_option")
    return text.encode()


def _watcher(caught: list[BaseException]) -> Generator[int, None, None]:
    """Lets Python's signal handlers run, and yields 1 once one has raised, as Ctrl-C's does.

    In a function, the exception could come before its `try`, and ctypes would swallow it.
    """
    try:
        while True:
            yield 0
    except GeneratorExit:
        raise
    except BaseException as error:
        caught.append(error)
    while True:
        yield 1


class Call:
    def __init__(self, library: Any, handle: int) -> None:
        self._library, self._handle = library, handle
        self._lent: list[Any] = []  # what the library reads until the run ends

    def answer(self, request: Request) -> dict[str, Any]:
        for name, value in request.query():
            self._library.skerry_set(self._handle, encoded(name), encoded(value))
        if request.name is not None:
            self._library.skerry_set(self._handle, b"graph", encoded(request.name))
        if request.main is not None:
            self._give(None, request.main)
        for name, part in request.parts.items():
            self._give(name.encode(), part)
        self._run()
        arrays = self._outputs(request.kind)
        summary = self._library.skerry_summary(self._handle) or b"{}"
        return with_arrays(json.loads(summary.decode(errors="replace")), arrays, request)

    def _lend(self, struct: Any) -> Any:
        self._lent.append(struct)
        return byref(struct)

    def _give(self, name: bytes | None, given: Input) -> None:
        library, handle = self._library, self._handle
        if isinstance(given, File):
            content = _content(given)
            self._lent.append(content)
            library.skerry_give_file(handle, name, content.ctypes.data, content.size)
        elif isinstance(given, Columns):
            schema = self._lend(arrow.schema_of(given))
            for batch in arrow.batches_of(given):
                library.skerry_give_table(handle, name, schema, self._lend(batch))
        elif not isinstance(given, np.ndarray):
            loan = _tensors.Loan(given)
            self._lent.append(loan)
            library.skerry_set_stream(handle, loan.stream)
            library.skerry_give_array(handle, name, loan.address)
        else:
            library.skerry_give_array(handle, name, self._lend(dlpack.describe(given)))
            if is_masked(given):
                mask = dlpack.describe(np.ma.getmaskarray(given))
                library.skerry_give_mask(handle, name, self._lend(mask))

    def _run(self) -> None:
        caught: list[BaseException] = []
        if threading.current_thread() is threading.main_thread():  # which alone handles signals
            watcher = _watcher(caught)
            next(watcher)
            should_stop = ShouldStop(watcher.send)
            self._library.skerry_watch(self._handle, should_stop, None)
        error = Error()
        succeeded = self._library.skerry_run(self._handle, error)
        if caught:
            raise caught.pop()
        if not succeeded:
            raise error.exception()

    def _outputs(self, kind: _tensors.Kind | None) -> Arrays:
        library, handle = self._library, self._handle
        arrays: Arrays = {}
        while output := library.skerry_output(handle, len(arrays)):
            name, is_text = output[0].name, output[0].is_text
            table, dot, column = name.decode().partition(".")
            arrays[(table, column) if dot else ("", table)] = \
                self._text(name) if is_text else self._numbers(name, kind)
        return arrays

    def _numbers(self, name: bytes, kind: _tensors.Kind | None) -> Any:
        address = _taken(self._library.skerry_array(self._handle, name))
        if kind is not None and _tensors.is_on_device(address):
            return kind.from_managed(address)
        return dlpack.adopt(address)

    def _text(self, name: bytes) -> Any:
        schema, array = arrow.Schema(), arrow.Array()
        _taken(self._library.skerry_table(self._handle, name, byref(schema), byref(array)))
        return arrow.adopt_text(schema, array)


def _taken(output: int | None) -> int:
    if not output:
        raise MemoryError("there is no memory for the result")
    return output


def _content(file: File) -> Any:
    if isinstance(file.source, bytes):
        return np.frombuffer(file.source, np.uint8)
    if not os.path.getsize(file.source):  # which cannot be mapped
        return np.fromfile(file.source, np.uint8)
    return np.memmap(file.source, np.uint8, "r")
