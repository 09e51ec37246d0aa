// Picks the reader for an input. The input may point into its source.
#pragma once

#include "api/formats/decode/decode.h"

// Unpacks decoding->main, which may bring parts with it, and reads it if it is there.
bool decode_main(struct decoding *decoding, struct input *input);

// Reads one of decoding->parts, or its `main` again, with other options than the main input's.
bool decode_source(const struct decoding *decoding, struct options *options,
                   const struct source *source, struct input *input);

// The names that `format=` takes, in turn; NULL past the last.
const char *decode_format_name(size_t index);
