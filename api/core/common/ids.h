// Vertex ids as callers write them.
#pragma once

#include "pipelines/values/vertex_ids.h"

// Finds the id that a caller wrote as `text`. False if it is no vertex.
bool ids_find(const struct vertex_ids *ids, const char *text, size_t size, uint32_t *position);

// An integer id. `bits` is an int64 if it is negative, and a uint64 if not.
struct integer_id {
    uint64_t bits;
    bool negative;
};

// True for a plain 64-bit decimal, which may end in ".0", and for a whole number as numpy.savetxt
// writes it by default. "007", "+7" and "1e3" are not plain.
bool ids_parse_integer(const char *text, size_t size, struct integer_id *id);

// The order of string ids: by bytes, as memcmp gives it.
int ids_compare_text(const char *a, size_t a_size, const char *b, size_t b_size);
