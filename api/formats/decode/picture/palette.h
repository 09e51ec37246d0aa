// When a palette gives a pixel's value, and when it only shows the index that is the value.
#pragma once

#include "api/formats/decode/decode.h"

struct palette {
    size_t count; // 0 for none
    const uint16_t *colours[3];
    bool deep; // the colours run to 65535 rather than 255
    const uint8_t *alphas;
    size_t alpha_count; // later entries are opaque
    bool only_shows;    // the file says that the indices are its data
};

enum palette_use {
    PALETTE_UNUSED, // a pixel's value is its index
    PALETTE_PLANE,  // it is the entry's grey, or the part of its colour that `channel` picks
    PALETTE_COLOURS,
};

enum palette_use choose_palette_use(const struct options *options, const struct palette *palette,
                                    bool has_channel);

// For a raster of indices: makes black the background where colours decide that, and keeps the
// palette for a reply. On false, arena->failure says why.
bool keep_palette(struct decoding *decoding, const struct palette *palette, struct raster *raster);

// These point a caller who gave no `invert` to it, where the file's zeros are shown as white.
void hint_at_palette(struct decoding *decoding, const struct palette *palette);
void hint_at_white_zeros(struct decoding *decoding, const char *what);
void hint_at_inverting_table(struct decoding *decoding);
