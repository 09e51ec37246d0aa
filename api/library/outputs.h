// A call's results, moved out of its arena into memory that the caller can keep.
#pragma once

#include "api/exchange/exchange.h"
#include "api/library/blocks.h"
#include "api/skerry.h"

struct output_array {
    struct skerry_output described;
    char name[96];
    enum dtype dtype;
    unsigned rank;
    int64_t shape[MAX_RANK];
    struct block *values; // of text, its 64-bit offsets
    struct block *text;
};

struct outputs {
    struct output_array *items;
    size_t count;
};

// On false, the arena's failure says why, and `outputs` must still be freed.
bool outputs_take(struct outputs *outputs, struct exchange *exchange);
void outputs_free(struct outputs *outputs);

// NULL if there is none of that name.
const struct output_array *outputs_find(const struct outputs *outputs, const char *name);
