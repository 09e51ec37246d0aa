#ifndef SHADERS_UNION_FIND_ARGS_H
#define SHADERS_UNION_FIND_ARGS_H
#include "shaders/common/types.h"

#define SAMPLED_NEIGHBOURS 2U
#define EDGES_EACH 4U                    // that an invocation looks up in the giant component
#define SAMPLE_BLOCK (256U * EDGES_EACH) // edges that are in the sample together
#define MAX_ROW_LENGTH 256U              // that one invocation links

// Words of `plan`.
#define PLAN_DISPATCH 0U // of link_edges, which is empty unless a row was too long
#define PLAN_GIANT 3U
#define PLAN_WORDS 4U

struct union_args {
    Words parents;
    Pairs edges;
    Words first_bad_edge;
    Words offsets, neighbours;
    Words plan;
    Words in_giant; // a bit for each vertex that is known to be in the giant component
    uint32_t vertex_count, edge_count;
    uint32_t block_stride; // the sample is one in this many blocks of edges
    uint32_t group_count;  // of link_edges
};

#endif
