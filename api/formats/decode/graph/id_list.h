// A column of ids that grows, in the layout that the device takes.
// On false, arena->failure says why.
#pragma once

#include "api/formats/decode/text/text.h"

// Start one as zeros.
struct growing {
    char *data;
    size_t size, capacity; // in bytes
};

// How far a reader has come, from which the final size of what grows is foretold.
struct progress {
    struct arena *arena;
    uint64_t rows, expected_rows; // 0 expected if nothing is known
};

bool growing_enlarge(const struct progress *progress, struct growing *buffer, size_t more);

// Makes room for `more` bytes after `size`.
static inline bool growing_reserve(const struct progress *progress, struct growing *buffer,
                                   size_t more)
{
    return buffer->capacity - buffer->size >= more || growing_enlarge(progress, buffer, more);
}

static inline bool growing_append(const struct progress *progress, struct growing *buffer,
                                  const void *item, size_t size)
{
    if (!growing_reserve(progress, buffer, size))
        return false;
    memcpy(buffer->data + buffer->size, item, size);
    buffer->size += size;
    return true;
}

// Start one as zeros. It holds integers or text, never both.
struct id_list {
    struct growing values; // integers, or offsets from 0
    struct growing text;
    bool wide; // values have 64 bits, since one of them needs more than 32
    uint64_t count;
};

bool id_list_push_slowly(const struct progress *progress, struct id_list *list, uint64_t value);

static inline bool id_list_add_integer(const struct progress *progress, struct id_list *list,
                                       uint64_t bits)
{
    struct growing *values = &list->values;
    list->count++;
    if (values->capacity - values->size < sizeof bits || (!list->wide && bits > UINT32_MAX))
        return id_list_push_slowly(progress, list, bits);
    memcpy(values->data + values->size, &bits, sizeof bits);
    values->size += list->wide ? sizeof(uint64_t) : sizeof(uint32_t);
    return true;
}

// Adds the id that the caller has written into `text`, from its size up to `end`.
static inline bool id_list_end_text(const struct progress *progress, struct id_list *list,
                                    const char *end)
{
    list->text.size = (size_t)(end - list->text.data);
    return (list->count > 0 || id_list_push_slowly(progress, list, 0)) &&
           id_list_add_integer(progress, list, list->text.size);
}

// `is_unsigned` says how to read integers of 64 bits.
struct id_column id_list_column(const struct id_list *list, bool is_unsigned);

// Element `index` of an array of integers, at any alignment.
struct integer_id load_integer(enum dtype dtype, const void *data, size_t index);

enum { INTEGER_DIGITS = 20 }; // at most, with the sign

// Returns the end of the digits.
char *write_integer(char *out, struct integer_id id);
// What ids_parse_integer takes, R's 1e+05 for 100000, and floats that show every digit.
bool parse_id(struct span text, struct integer_id *id);
