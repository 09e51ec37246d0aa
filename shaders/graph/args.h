#ifndef SHADERS_GRAPH_ARGS_H
#define SHADERS_GRAPH_ARGS_H
#include "shaders/common/types.h"

struct narrow_args {
    Words given;
    Pairs edges;
    uint32_t edge_stride, end_stride; // in words of `given`
    uint32_t wide;
};

struct csr_args {
    Pairs edges;
    Words first_bad_edge;
    Words cursors; // each vertex's degree, and later where its next neighbour goes
    Words neighbours;
    uint32_t vertex_count;
    uint32_t forward, backward; // which ways each edge is entered
};

#endif
