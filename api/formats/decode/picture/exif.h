// The one thing that Skerry reads from a photograph's Exif data.
#pragma once

#include "api/formats/decode/decode.h"

// `exif` opens as a TIFF file does. If it is empty or damaged, or has no such tag, nothing changes.
void take_exif_orientation(struct bytes exif, struct raster *raster);
