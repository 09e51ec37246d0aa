// The weights of edges, and the edges that reach given thresholds.
#pragma once

#include "pipelines/passes/graph.h"
#include "shaders/weights/args.h"

// Gives the graph the columns' weights, if they have any. `persistent` may be NULL.
void gather_weights(struct gpu_run *run, const struct graph_columns *columns,
                    struct device_graph *graph, struct gpu_persistent *persistent);

struct weight_bands {
    const double *thresholds; // in descending order
    uint32_t count;
    bool keeps_weights;
};

// Moves the edges that reach the last threshold into `persistent`, band by band, so that those
// which reach any threshold come first. The graph loses its rows, and its edge_count is left for
// the caller to set. Returns the size of each band, as shaders/weights/args.h numbers them.
gpu_address sort_into_bands(struct gpu_run *run, struct device_graph *graph,
                            struct weight_bands bands, struct gpu_persistent *persistent);
