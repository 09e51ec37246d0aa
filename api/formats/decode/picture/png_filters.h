// Undoes the filters of a PNG file's rows, on all cores.
#pragma once

#include "api/formats/decode/decode.h"

// Each row follows a byte that names its filter. Before the first lies the row above it, restored.
struct filtered_rows {
    uint8_t *data;      // the first row's filter
    size_t count, size; // of a row, in bytes
    size_t pixel_size;  // in bytes, and at least 1
};

bool png_filters_are_known(const struct filtered_rows *rows);

// In place. On false, arena->failure says why.
bool png_undo_filters(struct arena *arena, const struct filtered_rows *rows);
