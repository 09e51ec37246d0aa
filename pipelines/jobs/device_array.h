// Brings an array of CUDA's into the form that every job takes: row-major, and of NumPy's types.
#pragma once

#include "pipelines/gpu/exchange.h"
#include "pipelines/values/raster.h"

struct cuda_array {
    int ordinal;       // of the device, as in cuda:1
    void *stream;      // whose work so far writes it
    const void *first; // element
    unsigned element_size, rank;
    bool is_bfloat16; // it then arrives as float32, which holds each value exactly
    int64_t shape[MAX_RANK], strides[MAX_RANK]; // in elements
};

// Both need an array with an element. On NULL, the arena's failure says why.

// For one on the card of the arena's exchange. The pointer is for gpu_upload, and lasts as long as
// the exchange.
const void *cuda_array_import(const struct cuda_array *array, struct arena *arena);
// For any other. Returns the first element of a copy on the host, with the same type and strides.
const void *cuda_array_fetch(const struct cuda_array *array, struct arena *arena);
