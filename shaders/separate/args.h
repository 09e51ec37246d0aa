#ifndef SHADERS_SEPARATE_ARGS_H
#define SHADERS_SEPARATE_ARGS_H
#include "shaders/search/args.h"

// Each vertex has `words` words of bits, a power of two up to this. A team of as many invocations
// works on a vertex, each on its own word.
#define MAX_SEARCH_WORDS 32U
#define SHORTEST_CHUNK 64U          // edges; a row's last chunk may have fewer
#define SUBMISSION_CELLS 0x2000000U // chunks times words, for one submission to expand

// Starts as zeros.
struct separate_state {
    uint32_t expand_dispatch[3], settle_dispatch[3];
    uint32_t level;                               // the one that is settled next
    uint32_t chunk_count, first_chunk, end_chunk; // of the frontier, and of its slice in hand
    uint32_t touched_count;
    uint32_t settling, settle_count, settle_share; // whether, how many, and for each workgroup
    uint32_t submission, work;                     // cells expanded in it so far
    uint32_t done, visit_count, bad_source;
    uint32_t finished[MAX_SEARCH_WORDS]; // the searches that have found their targets
};

#ifdef VULKAN
// clang-format off
layout(buffer_reference, std430, buffer_reference_align = 4) buffer SeparateState { separate_state of; };
// clang-format on
#else
typedef gpu_address SeparateState;
#endif

struct expand_args {
    STRUCT(grid) lattice;
    SeparateState state;
    Words sources;
    Words seen, fresh;
    Words touched_bits, touched; // the vertices with new bits in `seen`, as a bitmap and a list
    Pairs chunks;                // a vertex and its first edge
    Words offsets, neighbours;
    uint32_t words;
};

struct settle_args {
    SeparateState state;
    Words seen, settled, fresh;
    Words touched_bits, touched;
    Pairs chunks;
    Words offsets; // 0 for an image
    Words reached, depths;
    Pairs visits;
    Words distances; // for each vertex and then each search, where it is seen; or 0
    uint32_t words, search_count, visit_capacity, distance_bits;
};

struct level_args {
    SeparateState state;
    Words seen, targets;
    Words target_distances, path_steps;
    uint32_t words, search_count, max_depth;
    uint32_t has_targets, target_stride; // 0 where all share one
    uint32_t submission, after_settling;
};

#endif
