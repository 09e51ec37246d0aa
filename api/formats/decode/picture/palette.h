// When a palette gives a pixel's value, and when it only shows the index that is the value.
#pragma once

#include "api/formats/decode/decode.h"

struct palette {
    size_t count; // 0 for none
    const uint16_t *colours[3];
    bool deep; // the colours run to 65535 rather than 255
    const uint8_t *alphas;
    size_t alpha_count; // later entries are opaque
    bool only_shows;    // even if it is grey
};

bool palette_is_applied(const struct palette *palette, bool has_channel);

// Says how a palette was taken with no `channel`, where that may be a surprise.
void warn_of_palette(struct decoding *decoding, const struct palette *palette);
// Tells a caller who gave no `invert` that the file's zeros are white, and so foreground.
void warn_of_white_zeros(struct decoding *decoding, const char *what);
// And that they are white, but background all the same.
void warn_of_inverting_table(struct decoding *decoding);
