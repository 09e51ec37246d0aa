// Masked arrays: a second array of the same shape marks the pixels that hold no data.
// On false, arena->failure says why.
#pragma once

#include "api/formats/decode/array/array.h"

// Needs the `data` of neither.
bool check_array_mask(struct decoding *decoding, const struct stored_array *array,
                      const struct stored_array *mask);

// Takes away the pixels where the mask is not 0. One masked sample of a colour masks its pixel.
bool apply_array_mask(struct arena *arena, struct stored_array mask, struct raster *raster);
