// The geometry that a reply in TIFF or NIfTI states.
#pragma once

#include "api/formats/encode/encode.h"

// The input's, by the axes of `main`. The option `spacing` replaces the file's spacing and unit.
struct geometry reply_geometry(const struct encoding *encoding);
