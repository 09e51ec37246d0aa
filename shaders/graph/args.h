#ifndef SHADERS_GRAPH_ARGS_H
#define SHADERS_GRAPH_ARGS_H
#include "shaders/common/types.h"

struct csr_args {
    Pairs edges;
    Words first_bad_edge;
    Words cursors; // each vertex's degree, and later where its next neighbour goes
    Words neighbours;
    Words open; // a bit for each vertex whose edges are entered; 0 for all
    uint32_t vertex_count;
    uint32_t forward, backward; // which ways each edge is entered
};

struct renumber_args {
    Pairs edges, renumbered;
    Words first_bad_edge, positions;
    uint32_t vertex_count;
};

struct representative_args {
    Words labels, firsts, representatives;
};

#endif
