#include "api/formats/decode/tiff/tiff_geometry.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tiff.h>

#include "api/core/common/units.h"

enum { Z, Y, X };

// libtiff rounds the tag's fraction to a float. A short decimal that it fits is what was meant.
static double pixel_size(float pixels_per_unit)
{
    if (!plausible_spacing(pixels_per_unit))
        return 1;
    char text[32];
    snprintf(text, sizeof text, "%.6g", 1.0 / pixels_per_unit);
    double decimal = strtod(text, NULL);
    return (float)(1 / decimal) == pixels_per_unit ? decimal : 1.0 / pixels_per_unit;
}

static struct geometry calibrated(const struct tiff_resolution *tags, double z, const char *unit)
{
    struct geometry geometry = {.spacing = {[Z] = plausible_spacing(z),
                                            [Y] = pixel_size(tags->pixels_per_unit[0]),
                                            [X] = pixel_size(tags->pixels_per_unit[1])}};
    geometry_set_unit(&geometry, unit);
    return geometry;
}

// A screen's or a printer's dots per inch, as ImageMagick and others convert them: to two decimals,
// or to a whole number.
static bool is_print_resolution(double per_centimetre)
{
    static const double usual[] = {72,  75,  90,  96,  100, 120, 144, 150,  180, 200,
                                   240, 300, 350, 360, 400, 600, 720, 1200, 2400};
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++) {
        double converted = usual[i] / 2.54;
        if (fabs(per_centimetre - converted) < 0.02 || per_centimetre == floor(converted) ||
            per_centimetre == round(converted))
            return true;
    }
    return false;
}

// Instruments give pixels a centimetre. Most other programs give 72 or 300 an inch, unasked.
struct geometry geometry_of_tags(const struct tiff_resolution *tags)
{
    const float *pixels = tags->pixels_per_unit;
    if (!plausible_spacing(pixels[0]) || !plausible_spacing(pixels[1]))
        return (struct geometry){0};
    if (tags->unit == RESUNIT_CENTIMETER &&
        !(is_print_resolution(pixels[0]) && is_print_resolution(pixels[1])))
        return calibrated(tags, 0, "cm");
    return (struct geometry){.print_resolution = {pixels[0], pixels[1]}, .print_unit = tags->unit};
}

const char *imagej_value(const char *description, const char *key)
{
    char line[32];
    int size = snprintf(line, sizeof line, "\n%s=", key);
    const char *found = strstr(description, line);
    return found ? found + size : NULL;
}

struct geometry geometry_of_imagej(const struct tiff_resolution *tags, const char *description)
{
    const char *spacing = imagej_value(description, "spacing");
    const char *unit = imagej_value(description, "unit");
    struct geometry geometry =
        calibrated(tags, spacing ? strtod(spacing, NULL) : 1, unit ? unit : "");
    bool square_of_one = geometry.spacing[Y] == 1 && geometry.spacing[X] == 1;
    if (!spacing && !geometry.unit[0] && (square_of_one || tags->unit != RESUNIT_NONE))
        return geometry_of_tags(tags);
    for (int axis = Z; axis < X; axis++) {
        struct geometry own;
        if (!(unit = imagej_value(description, axis == Z ? "zunit" : "yunit")))
            continue;
        geometry_set_unit(&own, unit);
        geometry.spacing[axis] = convert_spacing(geometry.spacing[axis], own.unit, geometry.unit);
    }
    return geometry;
}

bool imagej_calibration(struct failure *failure, const char *description,
                        struct calibration *calibration)
{
    enum { LAST_POLYNOMIAL = 3, LAST_CURVE = 7, NONE = 20, OPTICAL_DENSITY = 21 }; // of `cf`
    const char *text = imagej_value(description, "cf");
    long function = text ? strtol(text, NULL, 10) : NONE;
    *calibration = (struct calibration){CURVE_POLYNOMIAL, {0, 1}};
    if (function == OPTICAL_DENSITY)
        calibration->curve = CURVE_OPTICAL_DENSITY;
    if (function == NONE || function == OPTICAL_DENSITY || !imagej_value(description, "c0"))
        return true;
    if (function < 0 || function > LAST_CURVE)
        return failure_set(
            failure, FAILURE_UNKNOWN_FORMAT,
            "The TIFF's values are calibrated by ImageJ's function %ld, which is not "
            "supported. Convert the image to 32 bits in ImageJ, which applies it.",
            function);
    if (function > LAST_POLYNOMIAL) // ImageJ lists the others in the same order
        calibration->curve = CURVE_EXPONENTIAL + (unsigned)(function - LAST_POLYNOMIAL - 1);
    for (size_t i = 0; i < MAX_TERMS; i++) {
        text = imagej_value(description, (char[]){'c', (char)('0' + i), '\0'});
        calibration->terms[i] = text ? strtod(text, NULL) : 0;
    }
    return true;
}

// tifffile's users write ImageJ's two keys here too.
struct geometry geometry_of_tifffile(const struct tiff_resolution *tags, const cJSON *description)
{
    const cJSON *spacing = cJSON_GetObjectItemCaseSensitive(description, "spacing");
    const char *unit = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(description, "unit"));
    if (!cJSON_IsNumber(spacing) && !unit)
        return geometry_of_tags(tags);
    if (!unit)
        unit = tags->unit == RESUNIT_CENTIMETER ? "cm" : "";
    return calibrated(tags, cJSON_IsNumber(spacing) ? spacing->valuedouble : 0, unit);
}

void place_tiff_geometry(struct geometry geometry, bool first_is_time, struct raster *raster)
{
    double *spacing = raster->geometry.spacing;
    memcpy(raster->geometry.unit, geometry.unit, sizeof geometry.unit);
    memcpy(raster->geometry.print_resolution, geometry.print_resolution,
           sizeof geometry.print_resolution);
    raster->geometry.print_unit = geometry.print_unit;
    if (!geometry.spacing[Y] || !geometry.spacing[X])
        return;
    spacing[raster->rank - 1] = geometry.spacing[X];
    spacing[raster->rank - 2] = geometry.spacing[Y];
    if (raster->rank - first_is_time > 2)
        spacing[raster->rank - 3] = geometry.spacing[Z];
}
