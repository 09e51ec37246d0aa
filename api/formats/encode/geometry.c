#include "api/formats/encode/geometry.h"

struct geometry reply_geometry(const struct encoding *encoding)
{
    const struct raster *raster = encoding->raster;
    if (!raster)
        return (struct geometry){0};
    struct geometry geometry = raster->geometry;
    bool is_disputed = geometry.rival_spacing[2] > 0;
    struct reals spacing = {raster->geometry.spacing, is_disputed ? 0 : raster->rank};
    if (option_given(encoding->options, OPTION_SPACING)) {
        spacing = encoding->options->spacing;
        geometry.unit[0] = '\0';
    }
    for (unsigned rank = encoding->main->rank, back = 1; back <= rank; back++)
        geometry.spacing[rank - back] =
            back <= spacing.count ? spacing.values[spacing.count - back] : 0;
    return geometry;
}
