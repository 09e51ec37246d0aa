// What a search algorithm is given, and what it gives back.
#pragma once

#include "pipelines/passes/image.h"
#include "shaders/search/args.h"

#define UNREACHED 0xffffffffU

struct search {
    gpu_address sources; // distinct and in range
    uint32_t source_count;
    uint32_t max_depth; // UNREACHED for none
    uint32_t target;    // UNREACHED for none
    // A word for each vertex or pixel. It comes with 0 at the sources and UNREACHED elsewhere,
    // and must be exact up to max_depth or the target's level. Anything deeper is erased later.
    gpu_address distances;
    uint64_t iterations;
};

static inline struct grid grid_of(const struct device_image *image)
{
    return (struct grid){image->width, image->height, image->depth, image->reach};
}
