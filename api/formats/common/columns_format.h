// The records of the columns format, which docs/columns-format.md defines.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define COLUMNS_MAGIC                                                                              \
    "\x93"                                                                                         \
    "COLUMNS"

enum { COLUMNS_VERSION = 1, COLUMNS_HOLD_POSITIONS = 1 };

struct columns_header {
    char magic[8];
    uint32_t version, column_count;
};

// Followed by the shape, the table's name and the column's.
struct columns_description {
    char kind; // a dtype's, or 't' for text, or 'x' for a column that was left out
    uint8_t width, flags, rank;
    uint16_t table_size, name_size;
};

// Followed by the validity, the values or offsets, and the text.
struct columns_chunk {
    uint32_t column;
    uint16_t has_validity, first_bit;
    uint64_t count;
};

_Static_assert(sizeof(struct columns_header) == 16 && sizeof(struct columns_description) == 8 &&
                   sizeof(struct columns_chunk) == 16,
               "the records have no gaps");

// The zeros that follow `size` bytes.
static inline size_t columns_padding(uint64_t size)
{
    return -size % 8;
}
