#include "pipelines/values/dtype.h"

#include <math.h>
#include <string.h>

const struct dtype_traits dtypes[DTYPE_COUNT] = {
    [DTYPE_BOOL] = {"bool", 'b', 1},       [DTYPE_UINT8] = {"uint8", 'u', 1},
    [DTYPE_UINT16] = {"uint16", 'u', 2},   [DTYPE_UINT32] = {"uint32", 'u', 4},
    [DTYPE_UINT64] = {"uint64", 'u', 8},   [DTYPE_INT8] = {"int8", 'i', 1},
    [DTYPE_INT16] = {"int16", 'i', 2},     [DTYPE_INT32] = {"int32", 'i', 4},
    [DTYPE_INT64] = {"int64", 'i', 8},     [DTYPE_FLOAT16] = {"float16", 'f', 2},
    [DTYPE_FLOAT32] = {"float32", 'f', 4}, [DTYPE_FLOAT64] = {"float64", 'f', 8},
};

static double half_to_double(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 1023), magnitude = ldexp(fraction, -24);
    if (exponent == 31)
        magnitude = fraction == 0 ? INFINITY : NAN;
    else if (exponent > 0)
        magnitude = ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

double dtype_load(enum dtype dtype, const void *data, size_t index)
{
    union {
        uint64_t bits;
        float single;
        double real;
    } value = {0};
    unsigned size = dtypes[dtype].size, unused_bits = 64 - 8 * size;
    memcpy(&value, (const char *)data + index * size, size);
    switch (dtypes[dtype].kind) {
    case 'b':
        return value.bits != 0;
    case 'u':
        return (double)value.bits;
    case 'i':
        return (double)((int64_t)(value.bits << unused_bits) >> unused_bits);
    default:
        return size == 2 ? half_to_double(value.bits) : size == 4 ? value.single : value.real;
    }
}
