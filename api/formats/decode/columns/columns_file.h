// A table in the columns format, checked as far as its structure goes.
#pragma once

#include "api/formats/decode/text/text.h"

// Its buffers lie in the body, at any alignment.
struct column_chunk {
    uint64_t first_row, count;
    const uint8_t *validity; // or NULL
    unsigned first_bit;
    const uint8_t *values;
    uint64_t first_offset; // of text, which is at the start of `text`
    struct span text;
};

struct column {
    struct span name;
    enum { COLUMN_OF_NUMBERS, COLUMN_OF_TEXT, COLUMN_LEFT_OUT } holds;
    enum dtype dtype;   // of its values or offsets
    uint64_t row_count; // in its chunks
    struct scratch chunks;
    size_t chunk_count;
};

struct columns_file {
    uint64_t row_count;
    size_t column_count;
    struct column *columns;
};

// On false, arena->failure says why.
bool parse_columns_file(struct arena *arena, struct bytes body, struct columns_file *file);

// The chunk that has a row of a column that is not left out.
const struct column_chunk *chunk_of_row(const struct column *column, uint64_t row);

static inline bool chunk_has_value(const struct column_chunk *chunk, uint64_t row)
{
    uint64_t bit = row - chunk->first_row + chunk->first_bit;
    return !chunk->validity || (chunk->validity[bit / 8] >> bit % 8 & 1);
}

// The text from one row up to another. False if their offsets are wrong.
bool chunk_text(const struct column *column, const struct column_chunk *chunk, uint64_t row,
                uint64_t stop, struct span *text);
