// What may be asked of a search.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "pipelines/values/raster.h"

enum direction { DIRECTION_OUT, DIRECTION_IN, DIRECTION_BOTH };

#define MISSING_PLACE UINT32_MAX // stands for an id that is not in the graph

struct search_question {
    // Vertex positions or row-major pixel indices, in range. Repeats are fine. A source or an
    // avoided vertex may be MISSING_PLACE. No source of a graph is among the avoided.
    const uint32_t *sources, *targets, *avoided;
    uint32_t source_count, target_count, avoided_count; // at least 1, where there is a list
    // In place of a list: the pixels that are set in a mask of the image's shape.
    const struct raster *source_mask, *target_mask, *avoided_mask;
    bool skips_missing; // adds the counts below to the result
    uint32_t missing_sources, missing_avoided;
    bool has_target, has_max_depth;
    uint32_t max_depth;
    enum direction direction;

    // Each listed source is a search of its own, with its own target or one for all. Otherwise a
    // search ends at the nearest target.
    bool separately;
    bool as_rows;         // separate searches' lists get a column `search`, in place of offsets
    bool with_foreground; // adds the bits of an image's foreground to the result
};
