"""Includes run one way, and each library stays in the layer that owns it."""

import re

from daemon import ROOT

# Lowest first.
LAYERS = ["shaders/", "pipelines/values/", "pipelines/gpu/", "pipelines/", "api/", "server/"]
OWNERS = {
    r"vulkan/": "pipelines/gpu/",
    r"microhttpd\.h": "server/",
    r"(cjson/|cJSON|png\.h|tiff|jpeglib|jerror|libdeflate|zstd|zip\.h)": "api/",
    r"zlib": ("api/", "server/command/"),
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
    assert objection("api/a.c", "server/daemon/observe/log.h", True)
    assert objection("pipelines/gpu/a.c", "pipelines/jobs/job.h", True)
    assert objection("pipelines/a.c", "pipelines/../api/api.h", True)
    assert objection("pipelines/a.c", "pipelines/gpu/internal.h", True)
    assert objection("pipelines/a.c", "vulkan/vulkan.h", False)
    assert objection("server/a.c", "cjson/cJSON.h", False)
    assert objection("api/a.c", "microhttpd.h", False)


def test_includes():
    includes = [(str(path.relative_to(ROOT)), header, quote == '"')
                for folder in ["server", "api", "pipelines"]
                for path in (ROOT / folder).rglob("*.[ch]")
                if not path.is_relative_to(ROOT / "api" / "python")  # which pip builds
                for quote, header in re.findall(r'^#\s*include\s*(["<])(.+?)[">]', path.read_text(),
                                                re.M)]
    assert len(includes) > 100
    assert [f"{include[0]} includes {include[1]}, but {why}" for include in includes
            if (why := objection(*include))] == []
