// GeoTIFF's tags, which put a picture on a map, and GDAL's for no-data.
#pragma once

#include "api/formats/decode/tiff/tiff_file.h"

// Keeps those of the current page for a reply, and gives the raster their place, spacing and unit.
// With none, nothing changes. On false, arena->failure says why.
bool take_geotiff(struct tiff_file *file, struct raster *raster);
