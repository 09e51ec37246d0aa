// A text table as an image: a row of numbers for each row of pixels.
#pragma once

#include "api/formats/decode/table/table.h"

// On false, arena->failure says why.
bool read_grid(struct decoding *decoding, const struct table_sample *sample, struct input *input);
