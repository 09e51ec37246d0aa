// What a search algorithm is given, what it gives back, and the passes around it.
#pragma once

#include "pipelines/passes/image.h"
#include "pipelines/passes/sort.h"
#include "shaders/search/args.h"

#define UNREACHED 0xffffffffU

struct search {
    struct grid grid; // of an image
    // Distinct and in range. There is room for every vertex, so that it can serve as a queue.
    gpu_address sources;
    uint32_t source_count;
    uint32_t max_depth; // UNREACHED for none
    uint32_t target;    // UNREACHED for none
    // A word for each vertex or pixel. It comes with 0 at the sources and UNREACHED elsewhere,
    // and must be exact up to max_depth or the target's level. Anything deeper is erased later.
    gpu_address distances;
    uint64_t iterations;
};

// A list of vertices or pixels on the device.
struct place_list {
    gpu_address at;
    uint32_t count;
};

// Packs the image's foreground, and finds the directions in which its pixels have neighbours.
// Axes of length 1 are moved to the outside, which leaves each pixel its index.
struct grid search_make_grid(struct gpu_run *run, const struct device_image *image);
// The mask's pixels that are foreground in the grid, in any order.
struct place_list search_list_mask(struct gpu_run *run, const struct raster *mask,
                                   const struct grid *grid);

// A copy of `open`, a bit for each of `count` places, without the bits of those listed. An `open`
// of 0 stands for all ones.
gpu_address search_close_places(struct gpu_run *run, gpu_address open, uint32_t count,
                                struct place_list closed);

// Erases the distances beyond max_depth or the target's, and fills in the summary.
void search_summarise(struct gpu_run *run, const struct search_args *args);
// After that, a word for each distance: how many have it.
gpu_address search_count_levels(struct gpu_run *run, struct search_args *args,
                                uint64_t level_count);
// Sets args->predecessors, unless it is set already. An image has no edges.
void search_find_predecessors(struct gpu_run *run, struct search_args *args, uint32_t edge_count);

// Two ways to the same path, which has `steps` entries and ends at the target.
// A step at a time through the edges into each vertex, for one search or several. It looks at
// nothing else, and so suits short paths. All but `cursors`, `unfinished` and `resume` are given.
void search_trace_paths(struct gpu_run *run, struct trace_args args);
// By doubling every vertex's jump along the predecessors, which suits long ones.
gpu_address search_double_path(struct gpu_run *run, gpu_address predecessors, uint32_t vertex_count,
                               uint32_t target, uint32_t steps);

// Pairs of a vertex and a word that has its distance in the lowest bits.
struct visits {
    struct place_list list;
    unsigned vertex_bits, distance_bits; // the latter at least 1
    unsigned search_bits;                // above the distance, which tell separate searches apart
};
struct unpacked_visits {
    gpu_address places, distances;
};
// Orders them by search, distance and vertex. `raster` is NULL for a graph, here and below.
struct unpacked_visits search_sort_visits(struct gpu_run *run, const struct visits *visits,
                                          const struct raster *raster);
// Pixels as rows of coordinates. Vertices stay as they are.
gpu_address search_unpack_places(struct gpu_run *run, struct place_list list,
                                 const struct raster *raster);
