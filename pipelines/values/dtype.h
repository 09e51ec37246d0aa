// Element types, under NumPy's names, and numbers as callers write them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum dtype {
    DTYPE_BOOL, // a byte, 0 or not
    DTYPE_UINT8,
    DTYPE_UINT16,
    DTYPE_UINT32,
    DTYPE_UINT64,
    DTYPE_INT8,
    DTYPE_INT16,
    DTYPE_INT32,
    DTYPE_INT64,
    DTYPE_FLOAT16,
    DTYPE_FLOAT32,
    DTYPE_FLOAT64,
    DTYPE_COUNT,
};

struct dtype_traits {
    const char *name; // "uint16"
    char kind;        // 'b', 'u', 'i' or 'f', as in an npy header
    unsigned size;    // bytes
};

extern const struct dtype_traits dtypes[DTYPE_COUNT];

// Element `index` of an array, which need not be aligned. 64-bit integers are rounded.
double dtype_load(enum dtype dtype, const void *data, size_t index);

// A number that keeps every 64-bit integer exact, signed or not.
struct number {
    double real;
    bool is_integer; // written as one, and its magnitude fits
    bool negative;
    uint64_t magnitude;
};
