#pragma once

#include "api/formats/decode/decode.h"

// Reads an image in the runs format, as the readers of readers.h do theirs.
bool read_runs(struct decoding *decoding, struct bytes body, struct input *input);
