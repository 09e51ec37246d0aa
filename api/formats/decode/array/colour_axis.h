// An array of the shape (H, W, 3) or (H, W, 4) is a colour picture to some, and a thin volume to
// others. The options decide. On false, arena->failure says why.
#pragma once

#include "api/formats/decode/decode.h"

// Whether the options say that the input's axes are those of a volume, or of a batch.
bool asks_for_volume(const struct options *options);

// Sets `*is_colour` for an array with such a last axis, or refuses it if nothing decides.
bool choose_colour_axis(struct decoding *decoding, unsigned rank, const uint64_t *shape,
                        bool *is_colour);

// Replaces a raster of uint8 that the options take as colour by its picture. Leaves any other
// alone.
bool settle_colour_axis(struct decoding *decoding, struct raster *raster);
