#ifndef SHADERS_SEARCH_ARGS_H
#define SHADERS_SEARCH_ARGS_H
#include "shaders/common/image_args.h"

#define SEARCH_BLOCK 4096U // distances that a workgroup sums up

struct search_summary {
    uint32_t reached, depth;
    uint32_t target_steps; // one more than its distance, and 0 if it was not reached
    uint32_t bad_source;   // one more than a source that is background, and 0 if none is
    uint32_t distinct_sources, listed;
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
    Words foreground; // bit i % 32 of word i / 32 is pixel i; 0 for a graph
    uint32_t width, height, depth;
    // A bit for each neighbour, in raster order over the 3 x 3 x 3 block around a pixel.
    uint32_t directions;
};

struct mask_args {
    Words mask, foreground, count, pixels;
    uint32_t capacity;
};

struct close_args {
    Words places;
    Words open; // a bit for each vertex or pixel
};

struct source_args {
    STRUCT(grid) lattice;
    Words given, distinct, distances;
    Summary summary;
};

struct nearest_args {
    Words targets, distances;
    Words nearest; // the least distance, and the first target at it
    uint32_t has_distance;
};

struct read_distances_args {
    Words places, distances, listed;
};

struct search_args {
    STRUCT(grid) lattice;
    Words distances, predecessors, levels;
    Pairs edges, visits;
    Summary summary;
    uint32_t vertex_count, max_depth, target;
    uint32_t forward, backward; // the ways in which edges are followed
};

struct trace_args {
    STRUCT(grid) lattice;
    Words offsets, neighbours; // of the edges into each vertex
    Words distances;           // for each vertex and then each search
    Words seen; // `words` for each vertex, with a bit for each distance that is valid; 0 if all are
    Words targets;
    Words starts, paths; // where each search's path begins, and at last where they all end
    Quads cursors; // a vertex, its distance, the edges looked at and the best neighbour among them
    Words unfinished;
    uint32_t words, search_count;
    uint32_t target_stride; // 0 where all share one
    uint32_t resume;
};

struct path_args {
    Words path;
    Words jumps, doubled; // each vertex's ancestor `known` steps back, and twice that
    uint32_t steps;
    uint32_t known; // steps at the path's end
};

struct unpack_args {
    Words entries; // vertices, each followed by a word with its distance if those are wanted
    Words places, distances;
    uint32_t rank, width, height; // a rank of 1 leaves vertices as they are
    uint32_t distance_mask;       // 0 if there are none
};

#endif
