// Arrays as files and callers store them: their shapes, and their order in memory.
// On false, arena->failure says why.
#pragma once

#include "api/formats/decode/decode.h"

struct stored_array {
    const uint8_t *data; // at any alignment
    enum dtype dtype;
    unsigned rank;
    uint64_t shape[MAX_RANK];
    bool big_endian;
    bool fortran;       // the first axis varies fastest
    bool last_is_width; // and cannot be colour
};

// The product of the lengths, or UINT64_MAX if that overflows.
uint64_t shape_size(unsigned rank, const uint64_t *shape);

struct shape_text {
    char text[24 * MAX_RANK]; // "(2, 3)"
};
struct shape_text describe_shape(unsigned rank, const uint64_t *shape);

// Such as "frame=0, frame=1 or frame=2", for a refusal. A long list has only its ends.
struct choices_text {
    char text[160];
};
struct choices_text list_choices(enum option option, uint64_t count);

// Gives the raster this shape, unless it has too few axes or passes max_pixels.
bool set_raster_shape(struct decoding *decoding, unsigned rank, const uint64_t *shape,
                      struct raster *raster);

// Replaces big-endian data with a little-endian copy.
bool make_little_endian(struct arena *arena, struct stored_array *array);

// Replaces data in Fortran's order with a copy in C's.
bool make_row_major(struct arena *arena, struct stored_array *array);
