// Units of length, as picture files name them.
#pragma once

#include "pipelines/values/failure.h"
#include "pipelines/values/raster.h"

// 0 for a unit that is not known.
double unit_in_metres(const char *unit);

// 0 if it is not plausible, or if the units differ and one is not known.
double convert_spacing(double spacing, const char *from, const char *to);

// Takes the letters with which `text` opens, with the micro sign as "u". "pixel" is no unit.
void geometry_set_unit(struct geometry *geometry, const char *text);

// For a job that uses the file's spacing: refuses a file that states two which differ.
bool check_spacing_agreed(struct failure *failure, const struct raster *raster);

// A pixel's size as a file states it, or 0 if no pixel could have that size.
static inline double plausible_spacing(double size)
{
    return size > 1e-30 && size < 1e30 ? size : 0;
}
