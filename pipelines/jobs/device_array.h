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
    uint32_t shape[MAX_RANK];
    int64_t strides[MAX_RANK]; // in elements
};

// The stretch of memory from its lowest element to its highest, which need not be the first and the
// last. It must have an element. False if the strides are absurd.
bool cuda_array_span(const struct cuda_array *array, struct cuda_source *span);

// Returns a pointer for gpu_upload, which lasts as long as the arena's exchange. On NULL, the
// arena's failure says why. The array must have an element, on the exchange's own card.
const void *cuda_array_import(const struct cuda_array *array, struct arena *arena);
