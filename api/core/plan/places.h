// The sources, targets or avoided places of a search, from an option or from a named part of the
// body.
#pragma once

#include "api/core/call/call.h"

// A list, or a mask of the image's shape.
struct found_places {
    const uint32_t *positions;
    uint32_t count;
    uint32_t missing; // of those, how many skip_missing has made MISSING_PLACE
    const struct raster *mask;
};

// `option` is OPTION_SOURCE, OPTION_TARGET or OPTION_AVOID, and stands for the part of that name
// too.
bool places_are_given(const struct call *call, enum option option);
// On false, the arena's failure says why.
bool places_find(struct call *call, enum option option, struct found_places *found);
