#ifndef SHADERS_SOMAN_ARGS_H
#define SHADERS_SOMAN_ARGS_H
#include "shaders/common/types.h"

// What `mask` says of a vertex.
#define MASK_ROOT 0U // it was a root before the last hooking
#define MASK_LEAF 1U
#define MASK_RETIRED 2U // a former root whose parent is a root

struct soman_args {
    Pairs edges;
    Words first_bad_edge;
    LiveWords parents;
    Words live;         // a flag for each edge
    Words mask;         // for each vertex
    LiveWords smallest; // for each root, its tree's least vertex
    Words flag;
    uint32_t vertex_count;
};

#endif
