// A TIFF page's strips or tiles: what they will cost, and their decoding.
// Each call is about libtiff's current page. On false, arena->failure says why.
#pragma once

#include "api/formats/decode/tiff/tiff_file.h"

// Of the planes so far. Start one zeroed.
struct tiff_effort {
    uint64_t samples;
    uint64_t surplus_bytes; // of compressed data, beyond what their blocks could need
    uint64_t last_page;     // its offset
};

// Adds one of a page's planes, unless the work would be out of proportion to the limits.
bool tiff_spend_on_plane(struct tiff_file *file, const struct tiff_page *page,
                         unsigned planes_per_page, struct tiff_effort *effort);

// What libtiff needs to decode one block.
uint64_t tiff_codec_memory(TIFF *tiff, const struct tiff_page *page);

// Where its rows lie, if they are uncompressed, interleaved and in one piece; else 0.
uint64_t tiff_find_plain_pixels(struct tiff_file *file, const struct tiff_page *page);

bool tiff_read_block(struct tiff_file *file, const struct tiff_page *page, uint32_t block,
                     uint8_t *to, size_t size);
