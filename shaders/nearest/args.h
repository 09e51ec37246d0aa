#ifndef SHADERS_NEAREST_ARGS_H
#define SHADERS_NEAREST_ARGS_H
#include "shaders/search/args.h"

// A source's rank is its first place in the list, or for a mask its pixel. Each vertex is to get
// the least rank among its predecessors: its neighbours that are one level nearer.

struct rank_args {
    Words sources;
    Words ranks; // for each vertex
    uint32_t by_pixel;
};

// A step is an edge of a graph, or a pixel with all its neighbours.
struct step_args {
    STRUCT(grid) lattice;
    Pairs edges;
    Words distances, ranks;
    Words steps, levels; // sorted by the level that they lead to, which is 0 if they lead nowhere
    Words starts;        // of each level's steps
    Words first_changed; // level
    uint32_t vertex_count, forward, backward;
    uint32_t first_level, level_count;
};

struct inherit_args {
    Words ranks;
    Words jumps, doubled; // an ancestor of each vertex, and one twice as far back
};

#endif
