#ifndef SHADERS_SEARCH_ARGS_H
#define SHADERS_SEARCH_ARGS_H
#include "shaders/common/image_args.h"

#define SEARCH_BLOCK 4096U  // distances that a workgroup sums up
#define PATH_STRETCH 16384U // steps of a path in one dispatch

struct search_summary {
    uint32_t reached, depth;
    uint32_t target_steps; // one more than its distance, and 0 if it was not reached
    uint32_t bad_source;   // one more than a source that is background, and 0 if none is
};

#ifdef VULKAN
// clang-format off
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Summary { search_summary of; };
// clang-format on
#else
typedef gpu_address Summary;
#endif

// The pixels of an image as vertices.
struct grid {
    uint32_t width, height, depth, reach;
};

struct source_args {
    STRUCT(pixel_source) source;
    Words sources, distances;
    Summary summary;
    uint32_t width;
};

struct search_args {
    Words distances, predecessors, levels, path;
    Pairs edges;
    Summary summary;
    STRUCT(grid) lattice;
    uint32_t vertex_count, max_depth, target;
    uint32_t directed;
    uint32_t path_done; // steps that earlier dispatches walked
};

#endif
