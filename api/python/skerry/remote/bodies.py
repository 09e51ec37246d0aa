"""A request's inputs as its body, in the smallest form that loses nothing that the options need."""

from __future__ import annotations

import io
import os
import uuid
from typing import Any, Mapping

import numpy as np
from numpy.typing import NDArray

from .._images import may_be_colour
from .._inputs import Columns, File, Input, is_masked
from .._options import BLIND_TO_VALUES, CONNECTIVITIES, as_list
from .._request import Request
from . import runs
from .columns import columns_parts
from .connection import OnDisk, Part
from .runs import Runs
from .transport import Body


def _memory_body(parts: list[bytes | NDArray[Any]]) -> Body:
    """Arrays must be C-contiguous."""
    return Body([part if isinstance(part, bytes) else part.reshape(-1).view(np.uint8).data
                 for part in parts])


def _npy_body(array: NDArray[Any]) -> Body:
    header = io.BytesIO()
    formats: Any = np.lib.format
    formats.write_array_header_1_0(
        header, {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape})
    return _memory_body([header.getvalue(), runs.flattened(array)])


def _masked_body(array: Any) -> Body:
    file = io.BytesIO()
    np.savez(file, data=array.data, mask=np.ma.getmaskarray(array))
    return Body([file.getbuffer()])


def _plain_body(given: Input) -> Body:
    if isinstance(given, File):
        file = given.source
        return Body([OnDisk(file, os.path.getsize(file)) if isinstance(file, str) else file])
    if isinstance(given, Columns):
        return _memory_body(columns_parts(given))
    return _masked_body(given) if is_masked(given) else _npy_body(given)


def _multipart_body(named: Mapping[str, Body]) -> Body:
    boundary = uuid.uuid4().hex
    parts: list[Part] = []
    for name, body in named.items():
        # With its length, the daemon need not search the part for the boundary.
        head = (f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"\r\n'
                f"Content-Length: {sum(map(len, body.parts))}\r\n\r\n")
        parts += [head.encode(), *body.parts, b"\r\n"]
    parts.append(f"--{boundary}--\r\n".encode())
    return Body(parts, f"multipart/form-data; boundary={boundary}")


def _only_zero_matters(request: Request) -> bool:
    """An option that is not known to be blind to values gets them all."""
    options, pixels = request.options, request.image
    others = options.keys() - BLIND_TO_VALUES
    if "intensity" in request.parts or as_list(options.get("measure")) == ["shape"]:
        others -= {"measure", "intensity_channel"}
    if pixels.dtype.kind != "f":  # NaN stays background, so it differs from 0
        others.discard("invert")
    return pixels.dtype == bool or not others and "cleaned" not in as_list(options.get("fields"))


def _as_runs(request: Request) -> Runs | None:
    pixels, options = request.image, request.options
    if pixels is None or is_masked(pixels) or not runs.can_pack(pixels):
        return None
    if may_be_colour(pixels) and options.get("connectivity") not in CONNECTIVITIES[3]:
        return None  # runs are never read as colours
    if _only_zero_matters(request):
        return runs.pack_mask(pixels)
    request.main = runs.flattened(pixels)
    return runs.pack_values(request.main)


def body_of(request: Request) -> tuple[Body | None, Runs | None]:
    """Also gives the runs in which the image went, if it did. The reply may refer to them."""
    bodies, packed = {}, _as_runs(request)
    if request.main is not None:
        bodies["input"] = _memory_body(packed.parts()) if packed else _plain_body(request.main)
    if not request.parts:
        return bodies.get("input"), packed
    bodies.update({name: _plain_body(part) for name, part in request.parts.items()})
    return _multipart_body(bodies), packed
