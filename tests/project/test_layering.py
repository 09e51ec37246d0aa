"""Includes run one way, and each library stays in the layer that owns it."""

import graphlib
import posixpath
import re

import pytest

from daemon import ROOT

# Lowest first.
LAYERS = ["shaders/", "pipelines/values/", "pipelines/gpu/", "pipelines/", "api/core/",
          "api/formats/", "api/exchange/", "api/skerry.h", "api/library/", "server/"]
OWNERS = {
    r"vulkan/": "pipelines/gpu/",
    r"microhttpd\.h": "server/daemon/http/",
    r"(cjson/|cJSON)": ("api/formats/", "api/exchange/", "server/daemon/describe/"),
    r"(png\.h|tiff|jpeglib|jerror|libdeflate|isa-l|zstd|zip\.h|zlib|expat|nifti)": "api/formats/",
}


def layer(path):
    return next((index for index, name in enumerate(LAYERS) if path.startswith(name)), None)


def objection(source, header, quoted):
    if header == "shaders.h":  # generated
        return None if source.startswith("pipelines/") else "only pipelines/ may name a shader"
    if not quoted:
        owners = [owner for pattern, owner in OWNERS.items() if re.match(pattern, header)]
        return f"it is for {owners[0]}" if owners and not source.startswith(owners[0]) else None
    if layer(header) is None or ".." in header:
        return "it is not written from the root"
    if header == "pipelines/gpu/internal.h" and not source.startswith("pipelines/gpu/"):
        return "it would bring in Vulkan"
    return "it is in a higher layer" if layer(header) > layer(source) else None


def test_the_rules_catch_each_kind_of_breach():
    assert objection("api/core/a.c", "server/daemon/observe/log.h", True)
    assert objection("pipelines/gpu/a.c", "pipelines/question/job.h", True)
    assert objection("pipelines/a.c", "pipelines/../api/skerry.h", True)
    assert objection("pipelines/a.c", "pipelines/gpu/internal.h", True)
    assert objection("pipelines/a.c", "vulkan/vulkan.h", False)
    assert objection("server/a.c", "cjson/cJSON.h", False)
    assert objection("api/core/a.c", "microhttpd.h", False)
    assert objection("api/core/a.c", "png.h", False)
    assert objection("api/core/a.c", "api/formats/decode/decode.h", True)


def includes():
    found = [(str(path.relative_to(ROOT)), header, quote == '"')
             for folder in ["server", "api", "pipelines"]
             for path in (ROOT / folder).rglob("*.[ch]")
             if not path.is_relative_to(ROOT / "api" / "python")  # where pip may leave copies
             for quote, header in re.findall(r'^#\s*include\s*(["<])(.+?)[">]', path.read_text(),
                                             re.M)]
    assert len(found) > 100
    return found


def test_includes_run_down_the_layers():
    assert [f"{include[0]} includes {include[1]}, but {why}" for include in includes()
            if (why := objection(*include))] == []


def check_for_circles(pairs):
    """Raises a CycleError that names the folders. A folder and one inside it count as two."""
    needs = {}
    for source, header in pairs:
        if posixpath.dirname(source) != posixpath.dirname(header):
            needs.setdefault(posixpath.dirname(source), set()).add(posixpath.dirname(header))
    graphlib.TopologicalSorter(needs).prepare()


def test_a_circle_is_seen():
    with pytest.raises(graphlib.CycleError):
        check_for_circles([("a/x.c", "a/b/y.h"), ("a/b/z.c", "c/w.h"), ("c/v.c", "a/u.h")])


def test_no_folder_includes_itself_by_way_of_others():
    check_for_circles((source, header) for source, header, quoted in includes() if quoted)
