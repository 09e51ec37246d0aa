// The caller's own vertex ids, in ascending order. An id's place in that order is its position.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum id_kind {
    IDS_RANGE,   // first, first + 1, ...: every run of ids without a gap is given this way
    IDS_INTEGER, // `integers`
    IDS_STRING,  // id i is text[offsets[i]] up to text[offsets[i + 1]], in UTF-8, with no NUL
};

enum { MAX_KEY_PARTS = 16 }; // a side included

// What is known of where the ids came from.
struct id_traits {
    bool sided;             // the first part of each key is its side in a bipartite graph
    uint16_t text_parts[2]; // for each side, a bit for each part of its keys that is text

    bool has_id_columns; // they come from a typed table, with one column for each end
    int64_t id_columns[2];

    bool limits_sharing;     // they are records, linked under max_shared
    uint64_t ignored_values; // which more records hold than that
};

// A view: whoever made it owns the arrays.
struct vertex_ids {
    enum id_kind kind;
    uint32_t count;
    int64_t first;
    const int64_t *integers;
    bool is_unsigned; // `integers` are to be read as uint64, since some are 2^63 or more
    const char *text;
    const uint64_t *offsets;
    unsigned key_parts; // if not 0, each string is a compact JSON list of this many parts
    struct id_traits traits;
};
