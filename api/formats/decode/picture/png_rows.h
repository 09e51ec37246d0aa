// The quick way to the stored rows of an ordinary PNG file. Masks take a fraction of libpng's time,
// since libdeflate unpacks them at once and the filters are undone a flat stretch at a time.
#pragma once

#include "api/formats/decode/decode.h"

// Of a picture that is not interlaced.
struct png_rows {
    size_t count, size; // of a row, in bytes
    size_t pixel_size;  // in bytes, and at least 1
    void *memory;       // to be freed from the arena
    uint8_t *filtered;  // within that: each row, after a byte that names its filter
};

// `chunks` runs from the first IDAT chunk to the file's end. False for a file that is large or at
// all amiss: libpng then reads it, or says what is wrong.
bool png_rows_inflate(struct arena *arena, struct bytes chunks, struct png_rows *rows);

// Undoes the filter of a row. Take them in order.
const uint8_t *png_rows_restore(const struct png_rows *rows, size_t y);
