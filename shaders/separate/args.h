#ifndef SHADERS_SEPARATE_ARGS_H
#define SHADERS_SEPARATE_ARGS_H
#include "shaders/search/args.h"

// Each vertex has `words` cells of bits, a power of two up to this. What is queued is a unit of
// `team` cells, with an invocation for each: all of a vertex's cells, or a single one.
#define MAX_SEARCH_WORDS 32U
#define SHORTEST_CHUNK 64U // edges; a row's last chunk may have fewer

// Starts as zeros.
struct separate_state {
    uint32_t expand_dispatch[3], settle_dispatch[3];
    uint32_t level;                                     // the one that is settled next
    uint32_t chunk_count, first_chunk, end_chunk;       // of the frontier, and of its slice in hand
    uint32_t touched_count, first_touched, end_touched; // likewise
    uint32_t settling, settle_share; // whether the level's slices have begun; units for a workgroup
    uint32_t submission, work;       // cells expanded and settled in it so far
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
    Words touched_bits, touched; // the units with new bits in `seen`, as a bitmap and a list
    Pairs chunks;                // a unit and its first edge
    Words offsets, neighbours;
    uint32_t word_bits; // the logarithm of `words`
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
    uint32_t word_bits, search_count, visit_capacity, distance_bits;
};

struct level_args {
    SeparateState state;
    Words seen, targets;
    Words target_distances, path_steps;
    uint32_t words, search_count, max_depth;
    uint32_t has_targets, target_stride; // 0 where all share one
    uint32_t team, submission, after_settling;
    uint32_t submission_cells, settling_groups;
};

#endif
