#include "pipelines/passes/key_values.h"

#include <math.h>
#include <string.h>

#include "pipelines/passes/image.h"

uint64_t key_of_zero(enum dtype dtype)
{
    struct dtype_traits type = dtypes[dtype];
    return type.kind == 'i' || type.kind == 'f' ? (uint64_t)1 << (8 * type.size - 1) : 0;
}

uint64_t key_of_real(enum dtype dtype, double real)
{
    if (dtype == DTYPE_FLOAT32 || dtype == DTYPE_FLOAT64) { // which the host rounds much faster
        union {
            uint64_t bits;
            float single;
            double real;
        } magnitude = {0};
        if (dtype == DTYPE_FLOAT32)
            magnitude.single = (float)fabs(real);
        else
            magnitude.real = fabs(real);
        return key_of_zero(dtype) + (real < 0 ? -magnitude.bits : magnitude.bits);
    }
    // Under a threshold, the keys of the background end at the threshold's own.
    struct pixel_source source;
    describe_pixels(&(struct raster){.dtype = dtype},
                    &(struct pixel_rule){.has_threshold = true, .threshold.real = real}, &source);
    return source.inside ? 0 : key_of_words(source.high[0], source.high[1]);
}

void key_store(enum dtype dtype, uint64_t key, void *array, size_t index)
{
    uint64_t zero = key_of_zero(dtype);
    uint64_t bits = dtypes[dtype].kind == 'f' && key < zero ? (zero - key) | zero : key ^ zero;
    memcpy((char *)array + index * dtypes[dtype].size, &bits, dtypes[dtype].size);
}

double key_as_real(enum dtype dtype, uint64_t key)
{
    uint64_t value = 0;
    key_store(dtype, key, &value, 0);
    return dtype_load(dtype, &value, 0);
}
