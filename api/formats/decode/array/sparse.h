// scipy's sparse matrices as graphs: each stored entry is an edge from its row to its column.
#pragma once

#include "api/formats/decode/array/array.h"

// The named arrays of a matrix, which are loaded only when they are needed.
struct sparse_source {
    const char *layout; // csr, csc, coo, bsr or dia
    bool (*has)(void *context, const char *name);
    // Gives little-endian values; or, if there are more than `most`, their shape and no data.
    bool (*load)(void *context, const char *name, uint64_t most, struct stored_array *array);
    void *context;
};

// Fills in all of `input` but its `format`. On false, arena->failure says why.
bool read_sparse_matrix(struct decoding *decoding, const struct sparse_source *source,
                        struct input *input);
