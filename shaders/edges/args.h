#ifndef SHADERS_EDGES_ARGS_H
#define SHADERS_EDGES_ARGS_H
#include "shaders/common/types.h"

struct edge_source {
    Pairs ends;
    Pairs weights; // keys, as shaders/weights/args.h has them; or 0
    Words first_bad_edge;
    uint32_t vertex_count, edge_count;
};

// What flag_edges.comp looks for.
#define EDGE_IS_HEAVY 0U   // its weight reaches `least`
#define EDGE_IS_REACHED 1U // neither end's value is NONE
#define EDGE_CROSSES 2U    // that, and the two values differ

struct flag_edges_args {
    STRUCT(edge_source) edges;
    Words values; // for each vertex
    Words flags;
    uint32_t least[2]; // a key, the lower word first
};

struct select_edges_args {
    STRUCT(edge_source) edges;
    Words places; // the exclusive sums of the flags
    Pairs kept_ends, kept_weights;
};

struct split_ends_args {
    Pairs ends;
    Words sources, targets;
};

struct key_ends_args {
    STRUCT(edge_source) edges;
    Words labels;  // that stand in for the vertices; or 0
    Pairs keys;    // the target, and then the source
    Words indices; // or 0
    uint32_t directed;
};

// For sorted keys, of which equal ones make a group.
struct key_group_args {
    Pairs keys;
    Words indices; // where each key's flag goes; 0 for in its own place
    Words flags;   // 1 for the first of a group; later their exclusive sums
    Words sources, targets, sizes;
};

struct degree_args {
    STRUCT(edge_source) edges;
    Words degrees;
};

#define TALLIED_AT_ONCE 16U // edges, by one invocation

struct tally_edges_args {
    STRUCT(edge_source) edges;
    Words labels;
    Words counts;   // for each component
    Words lightest; // for each component a key, which starts as all ones
};

#endif
