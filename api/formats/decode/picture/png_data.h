// A PNG file's pixels: its IDAT chunks, inflated, restored and given to a picture.
#pragma once

#include "api/formats/decode/picture/picture.h"

// `first` is where the first IDAT chunk starts. It checks the file from there to its end.
// On false, arena->failure says why.
bool read_png_data(struct bytes body, size_t first, bool interlaced, struct picture *picture);

bool refuse_png(struct arena *arena, size_t at, const char *cause);
