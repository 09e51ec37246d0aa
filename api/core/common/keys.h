// Writes the parts of keys, and takes them apart. key_spelling.h says what a key looks like.
#pragma once

#include "api/core/common/ids.h"
#include "pipelines/values/arena.h"

// The most that keys_write_string writes for `size` bytes.
static inline size_t keys_string_room(size_t size)
{
    return 6 * size + 2;
}

// Writes a part as a string, and returns its end.
char *keys_write_string(char *out, const char *text, size_t size);

// One part of each key, in the keys' order: integers if all are and one type holds them, and else
// text. If only some are, `*is_integer` gets a flag for each, and otherwise NULL.
bool keys_select_part(struct arena *arena, const struct vertex_ids *keys, unsigned part,
                      struct vertex_ids *values, const bool **is_integer);
