// What a stored array means as input: an image, or edges.
// On false, arena->failure says why.
#pragma once

#include "api/formats/decode/stored_array.h"

// Whether it is an image or edges, and within the limits. Needs no `data`.
bool check_array(struct decoding *decoding, const struct stored_array *array);

// Whether a float is whole, and below where two ids may have been rounded to one in its type.
bool float_as_id(enum dtype dtype, double value, struct integer_id *id);
// Replaces little-endian floats, as numpy.loadtxt gives ids, with int64. Leaves other types alone.
bool floats_to_ids(struct arena *arena, struct stored_array *array);

// For an array that passed check_array. Row-major, little-endian pixels are not even read.
bool array_to_input(struct decoding *decoding, struct stored_array array, struct input *input);
