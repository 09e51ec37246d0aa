// Keys of several parts. A key's id is the compact JSON list of its parts, such as ["left",7], in
// which a part is a number if it is the digits of a 64-bit integer, and otherwise a string.
#pragma once

#include "api/core/common/ids.h"
#include "pipelines/values/arena.h"

enum { MAX_KEY_PARTS = 16 }; // a side included

// The most that keys_write_string writes for `size` bytes.
static inline size_t keys_string_room(size_t size)
{
    return 6 * size + 2;
}

// Writes a part as a string, and returns its end.
char *keys_write_string(char *out, const char *text, size_t size);

// One part of each key, in the keys' order: integers if one type holds them all, and else text.
bool keys_select_part(struct arena *arena, const struct vertex_ids *keys, unsigned part,
                      struct vertex_ids *values);
