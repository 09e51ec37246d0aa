// A TIFF's pixel size, which its resolution tags and its description give between them.
// Here a geometry's spacing is that of z, y and x, until place_tiff_geometry.
#pragma once

#include <cjson/cJSON.h>

#include "api/formats/decode/picture/calibration.h"

// The first page's tags.
struct tiff_resolution {
    float pixels_per_unit[2]; // y and x; 0 if there is no tag
    unsigned unit;            // RESUNIT_NONE, RESUNIT_INCH or RESUNIT_CENTIMETER
};

struct geometry geometry_of_tags(const struct tiff_resolution *tags);
struct geometry geometry_of_imagej(const struct tiff_resolution *tags, const char *description);
struct geometry geometry_of_tifffile(const struct tiff_resolution *tags, const cJSON *description);

// What ImageJ says that the stored values stand for. On false, `failure` says why.
bool imagej_calibration(struct failure *failure, const char *description,
                        struct calibration *calibration);

// Gives it to a raster whose last two axes are y and x.
void place_tiff_geometry(struct geometry geometry, bool first_is_time, struct raster *raster);

// What follows "key=" on a line of ImageJ's description, up to the line's end and beyond; or NULL.
const char *imagej_value(const char *description, const char *key);
