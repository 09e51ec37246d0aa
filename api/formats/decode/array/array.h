// Binary arrays as files store them, and what they mean as input.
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

// Whether it is an image or edges, and within the limits. Needs no `data`.
bool check_array(struct decoding *decoding, const struct stored_array *array);

// Replaces big-endian data with a little-endian copy.
bool make_little_endian(struct arena *arena, struct stored_array *array);

// Replaces data in Fortran's order with a copy in C's.
bool make_row_major(struct arena *arena, struct stored_array *array);

// Whether a float is whole, and below where two ids may have been rounded to one in its type.
bool float_as_id(enum dtype dtype, double value, struct integer_id *id);
// Replaces little-endian floats, as numpy.loadtxt gives ids, with int64. Leaves other types alone.
bool floats_to_ids(struct arena *arena, struct stored_array *array);

// For an array that passed check_array. Row-major, little-endian pixels are not even read.
bool array_to_input(struct decoding *decoding, struct stored_array array, struct input *input);
