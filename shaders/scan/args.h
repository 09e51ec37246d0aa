#ifndef SHADERS_SCAN_ARGS_H
#define SHADERS_SCAN_ARGS_H
#include "shaders/common/types.h"

#define SCAN_BLOCK 512U // values that a workgroup scans, two to an invocation

// The words that the host reads after each level.
#define SCAN_TERMINATE 0
#define SCAN_ACTIVE_COUNT 1
#define SCAN_FOUND_TARGET 2
#define SCAN_UNFINISHED 3 // the level goes on, since a vertex has edges left
#define SCAN_STATUS_WORDS 4

struct scan_args {
    Words offsets, neighbours, distances;
    Words frontier; // a flag for each vertex, and a last one that stays 0
    Words next, visited;
    Words places;      // the prefix sums of `frontier`
    Words active_list; // the frontier's vertices
    Words resume_at;   // for each vertex, an edge before which all are done
    Words status;
    uint32_t target;
};

struct prefix_sum_args {
    Words values, sums; // may be the same
    Words block_totals;
    uint32_t count;
};

#endif
