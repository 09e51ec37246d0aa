// Which source reached each vertex or pixel, worked out from the distances of any search.
#pragma once

#include "pipelines/passes/search.h"

struct finished_search {
    struct search_args *args; // with the distances; it may be given the predecessors
    uint32_t edge_count;      // of a graph
    uint32_t depth;
    struct place_list sources; // which may hold UNREACHED for one that is missing
    bool from_mask;            // the sources are in no order, and count as in raster order
};

// A word for each vertex: the earliest of the sources that are nearest to it, or UNREACHED.
gpu_address find_nearest_sources(struct gpu_run *run, struct arena *arena,
                                 const struct finished_search *search);
