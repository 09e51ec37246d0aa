// An image in host memory. It is a view: the request's arena owns the bytes.
#pragma once

#include "pipelines/values/dtype.h"

enum { MAX_RANK = 4 }; // a batch of volumes

struct raster_runs;

// What a file says of where its pixels lie in the world.
struct geometry {
    double spacing[MAX_RANK]; // a pixel's size along each axis of the raster; 0 where none is given
    char unit[16];            // of the spacing, in ASCII: "um", "mm"; "" if none is named

    // These are only handed on to a reply in the same format.
    double print_resolution[2]; // y and x, or 0. It says nothing of the subject
    bool per_inch;
    const void *nifti_image; // libnifti2's account of the header, or NULL
};

// Pixels in row-major order, little-endian, at any alignment.
struct raster {
    const void *pixels;
    const struct raster_runs *runs; // if set, it stands for `pixels`, which is NULL
    enum dtype dtype;
    unsigned rank; // 2 to MAX_RANK
    uint32_t shape[MAX_RANK];

    // One bit a pixel: the leftmost is a byte's highest bit, and each row starts on a byte.
    // A bit stands for bit_values[bit], and `dtype` is DTYPE_UINT8 or DTYPE_BOOL.
    bool packed;
    uint8_t bit_values[2];

    // R, G and B in one value, R highest: 8 bits each in a uint32, or 16 each in a uint64.
    // The bits above R are 0.
    bool colour;

    // Laid out like packed pixels, with 0 where a pixel is fully transparent. NULL if none is.
    const uint8_t *opaque;

    struct geometry geometry;
};

static inline uint64_t raster_size(const struct raster *raster)
{
    uint64_t size = 1;
    for (unsigned axis = 0; axis < raster->rank; axis++)
        size *= raster->shape[axis];
    return size;
}
