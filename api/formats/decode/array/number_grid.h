// The pixels of an image that comes as text, kept in the narrowest type that holds them exactly.
// On false, arena->failure says why.
#pragma once

#include "api/formats/decode/text/text.h"

// Start one as {.decoding = ..., .place_unit = ...}.
struct number_grid {
    struct decoding *decoding;
    const char *place_unit; // with `place`, where the reader is: "line" and 7
    uint64_t place;

    struct scratch values;
    uint64_t count;
    enum dtype dtype;
    uint64_t highest, lowest; // magnitudes: of the greatest integer, and of the most negative
    bool has_fraction;
};

// Adds the pixel that `text` spells: a number, true, false, or null or nothing for NaN.
bool number_grid_add(struct number_grid *grid, struct span text);

// Fills in all of `input` but its `format`. The shape must match the pixels added.
bool number_grid_finish(struct number_grid *grid, unsigned rank, const uint32_t *shape,
                        struct input *input);
