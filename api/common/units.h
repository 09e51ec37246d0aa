// Units of length, as picture files name them.
#pragma once

#include "pipelines/values/raster.h"

// 0 for a unit that is not known.
double unit_in_metres(const char *unit);

// Keeps the letters of a unit's name, with any spelling of the micro sign as "u". "pixel" is none.
void geometry_set_unit(struct geometry *geometry, const char *name, size_t size);

// A pixel's size as a file states it, or 0 if no pixel could have that size.
static inline double plausible_spacing(double size)
{
    return size > 1e-30 && size < 1e30 ? size : 0;
}
