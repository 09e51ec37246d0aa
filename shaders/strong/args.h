#ifndef SHADERS_STRONG_ARGS_H
#define SHADERS_STRONG_ARGS_H
#include "shaders/common/types.h"

#define KEPT_AT_ONCE 4U     // edges, by one invocation
#define CHASED_AT_ONCE 512U // likewise

// Two bits for each vertex.
#define FROM_PIVOT 1U
#define TO_PIVOT 2U
#define WITH_PIVOT 3U
#define VERTICES_PER_WORD 16U

struct pivot_args {
    Pairs edges;
    Words first_bad_edge;
    Words reached;
    Words root; // the first vertex that is WITH_PIVOT
    Words parents;
    Pairs kept;
    Words kept_count;
    uint32_t vertex_count, edge_count;
};

// The edges that may still lie on a cycle, between the components found so far.
struct strong_args {
    Pairs edges, kept;
    Words count, kept_count;
    Words parents;
    Pairs marks;  // for each vertex, the greatest label known upstream and downstream of it, or 0
    Pairs stamps; // for each vertex, the last pass that kept an edge into it and out of it
    Words changed;
    Words out_offsets, out_neighbours, in_offsets, in_neighbours; // rows of `edges`, for chasing
    uint32_t pass, seed, cuts;
};

#endif
