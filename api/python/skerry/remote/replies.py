"""Chooses the form of a reply, and reads it into a result's fields."""

from __future__ import annotations

import json
import math
import zipfile
from typing import Any, Callable

from .._answers import Arrays, with_arrays
from .._errors import DamagedReply
from .._inputs import Bytes, File
from .._options import as_list
from .._request import Request
from . import native, runs
from .buffers import recycler, view_npz
from .columns import view_columns
from .transport import Incoming

PICTURE_SUFFIXES = (".png", ".tif", ".tiff", ".jpg", ".jpeg", ".pbm", ".pgm", ".ppm", ".nii",
                    ".nii.gz")
# What follows runs is an npz, which has no tables: a column's name starts with its table's, except
# in `stats`.
NPZ_ARRAYS = ("counts", "cleaned", "edt", "threshold", "thresholds", "spacing")
NPZ_TABLES = ("contacts", "overlaps")
LABEL_SIZES = {"int32": 4, "uint16": 2, "uint8": 1}


def _is_surely_an_image(request: Request) -> bool:
    if "input" in request.options:
        return bool(request.options["input"] == "image")
    source = request.main.source if isinstance(request.main, File) else None
    return isinstance(source, str) and source.lower().endswith(PICTURE_SUFFIXES)


def _npz_arrays(content: Bytes) -> Arrays:
    arrays = {}
    for name, array in view_npz(content).items() if content.size else ():
        table, _, column = name.partition("_")
        arrays[("", name) if name in NPZ_ARRAYS else (table, column) if table in NPZ_TABLES
               else ("stats", name)] = array
    return arrays


class Reader:
    """Reads the reply to a request, which must ask for `form`. `sent` are the request's runs."""

    def __init__(self, request: Request, sent: runs.Runs | None) -> None:
        self._request, self._sent = request, sent
        # A second image changes the default.
        fields = request.options.get("fields", "" if request.parts else "labels")
        has_labels = request.operation == "label" and "labels" in as_list(fields)
        as_runs = has_labels and native.library is not None and _is_surely_an_image(request)
        self.form = "runs" if as_runs else "columns"
        self._take: Callable[[int], Bytes] = recycler.take
        label_size = LABEL_SIZES.get(request.options.get("label_dtype", "int32"))
        if sent and as_runs and request.paint and label_size:
            self._take = recycler.reserve(math.prod(sent.shape) * label_size)

    def __call__(self, incoming: Incoming) -> dict[str, Any]:
        try:
            fields: dict[str, Any] = json.loads(incoming.headers["skerry-summary"])
            arrays = view_columns(incoming.rest()) if self.form == "columns" else \
                self._from_runs(incoming, tuple(fields["shape"]))
        except (KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
            raise DamagedReply(f"it is not {self.form} ({error})") from None
        return with_arrays(fields, arrays, self._request)

    def _from_runs(self, incoming: Incoming, shape: tuple[int, ...]) -> Arrays:
        labels: Any = runs.receive_layout(incoming, shape, self._sent)
        if self._request.paint:
            labels = labels.receive_pixels(incoming, self._take)
        else:
            labels.receive_values(incoming)
        return {("", "labels"): labels, **_npz_arrays(incoming.rest(recycled=False))}
