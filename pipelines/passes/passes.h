// What an algorithm is given, what it gives back, and the shared passes that it may call.
#pragma once

#include "pipelines/gpu/run.h"
#include "shaders/common/image_args.h"
#include "shaders/numbering/args.h"
#include "shaders/search/args.h"

// An uploaded image or volume, or a batch of them, with at least one pixel.
struct device_image {
    uint32_t width, height, depth, items; // depth and items are 1 where they do not apply
    uint32_t count;                       // pixels in all
    uint32_t row_words;                   // 32-pixel words in a row of a bit plane
    uint32_t word_count;                  // words in a bit plane
    bool volume, by_value;
    unsigned reach;    // along how many axes a neighbour may differ: 1, 2 or 3
    unsigned periodic; // enum axis_bit
    // How shaders/common/pixels.glsl reads it: `format` is its specialisation constant 0.
    uint32_t format;
    struct pixel_source source;
};

// Compressed rows: vertex v's neighbours are neighbours[offsets[v]] up to offsets[v + 1].
struct csr {
    gpu_address offsets, neighbours;
    uint32_t entry_count; // at most: self-loops are left out
};

// An uploaded graph with at least one vertex.
struct device_graph {
    uint32_t vertex_count, edge_count;
    bool directed;
    // Pairs of uint32, not yet checked: read them with load_edge() of shaders/common/edges.glsl,
    // which reports an end out of range to `first_bad_edge`.
    gpu_address edges, first_bad_edge;
    // Checked. A resident graph has both. Otherwise only a search has `out`, and `in` is zero:
    // one search does not win back what it costs.
    // If the graph is undirected they are the same, and hold each edge both ways.
    struct csr out, in;
};

struct labelling {
    bool count_only;    // given: nobody will read `labels`, so they may be left out
    gpu_address labels; // int32 for each pixel or vertex, in the final numbering
    gpu_address count;  // one word
    uint64_t iterations;
};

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

// Bit planes of an image: bit x % 32 of word row * row_words + x / 32, with 0 past the width.
struct image_planes {
    gpu_address foreground;
    // Only by value. Plane 0 is set where a pixel joins the one to its left, plane 1 where it
    // joins the one above; shaders/common/neighbours.glsl orders the rest. Each has word_count
    // words.
    gpu_address joins;
};
struct image_planes pack_image(struct gpu_run *run, const struct device_image *image);

// Numbers a forest's trees from `first_label`, in the order of their roots. Each root must be its
// tree's smallest element; trees may be deep. An element whose parent is `count` or more is
// background, and gets 0.
void number_forest(struct gpu_run *run, gpu_address parents, uint32_t count, uint32_t first_label,
                   struct labelling *out);

// For an algorithm that marks its own roots, a bit each: counts them into `total`, and returns
// what shaders/numbering/rank.glsl reads.
struct root_ranks rank_roots(struct gpu_run *run, gpu_address roots, uint32_t word_count,
                             gpu_address total);

// Exclusive sums in place. There must be room for the total, which follows the last.
void prefix_sum_in_place(struct gpu_run *run, gpu_address values, uint32_t count);

static inline struct grid grid_of(const struct device_image *image)
{
    return (struct grid){image->width, image->height, image->depth, image->reach};
}
