// A key's id is the compact JSON list of its parts, such as ["left",7]. Digits have quotes if their
// part is text in that graph. So a key that comes from elsewhere is first spelled as the graph's
// are.
#pragma once

#include "pipelines/values/graph_columns.h"

// Where the part that starts at `at` stops: at a comma, or else at `end`, the closing bracket.
static inline const char *key_part_end(const char *at, const char *end)
{
    for (bool quoted = false; at < end && (quoted || *at != ','); at++) {
        quoted ^= *at == '"';
        at += *at == '\\' && end - at > 1;
    }
    return at;
}

enum { MOST_ADDED_QUOTES = 2 * MAX_KEY_PARTS };

// Writes the key as `like` would have it, in at most `size` + MOST_ADDED_QUOTES bytes, and returns
// its end. Text that is no list of as many parts is copied as it is.
char *key_respell(char *out, const char *text, size_t size, const struct vertex_ids *like);

// Replaces a column of `count` keys with a copy so spelled, unless the ids of `like` are not keys.
// On false, arena->failure says why.
bool keys_respell(struct arena *arena, struct id_column *column, uint64_t count,
                  const struct vertex_ids *like);
