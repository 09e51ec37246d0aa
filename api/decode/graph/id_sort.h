// Puts distinct ids in ascending order. Both calls fill in `ids` with arrays of the arena, and
// return the new position of each id. On NULL, arena->failure says why.
#pragma once

#include "api/common/ids.h"
#include "pipelines/values/arena.h"

// Sorts `integers` in place, and `ids` keeps it.
uint32_t *sort_integer_ids(struct arena *arena, uint64_t *integers, uint32_t count,
                           bool is_unsigned, struct vertex_ids *ids);

// Id i is text[offsets[i]] up to text[offsets[i + 1]].
uint32_t *sort_string_ids(struct arena *arena, const char *text, const uint64_t *offsets,
                          uint32_t count, struct vertex_ids *ids);
