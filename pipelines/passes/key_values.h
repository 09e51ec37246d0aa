// Between the keys of shaders/common/pixels.glsl and the values that they stand for.
#pragma once

#include "pipelines/values/dtype.h"

// The key of 0.
uint64_t key_of_zero(enum dtype dtype);
// The key of the nearest float of that type; for an integer type, of the number rounded down. A
// number beyond the type's range gets the key of that end.
uint64_t key_of_real(enum dtype dtype, double real);

// Writes the value as element `index` of an array of that type.
void key_store(enum dtype dtype, uint64_t key, void *array, size_t index);
// 64-bit integers are rounded.
double key_as_real(enum dtype dtype, uint64_t key);

static inline uint64_t key_of_words(uint32_t low, uint32_t high)
{
    return low | (uint64_t)high << 32;
}
