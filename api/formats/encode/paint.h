// The colours in which a result is shown: one for each component, or a map of distances.
#pragma once

#include "api/formats/encode/encode.h"

struct painter {
    const struct encoding *encoding;
    const struct array *array; // labels or distances
    bool shows_distances;
    uint64_t depth;
    const uint32_t *backdrop;   // with labels: 0xRRGGBB for each pixel, to draw outlines on
    const uint32_t *foreground; // with distances: the device's own bit for each pixel
    uint8_t *on_path;           // a bit for each pixel, or NULL
};

// On false, arena->failure says why.
bool painter_start(struct painter *painter, const struct encoding *encoding);
// Gives R, G and B for each pixel of a row. A volume's rows are counted through all its slices.
void paint_row(const struct painter *painter, uint64_t row, uint8_t *colours);
