// Brings a second image into line with the main one, where their files say that they lie
// differently.
#pragma once

#include "pipelines/values/arena.h"
#include "pipelines/values/raster.h"

// Flips and exchanges the axes of `second` until each pixel lies on the same one of `main`, and
// refuses two scans or maps for which no such order exists. If either does not say where it lies,
// nothing changes. The caller still compares their shapes.
// On false, arena->failure says why.
bool align_raster(struct arena *arena, const struct raster *main, struct raster *second);
