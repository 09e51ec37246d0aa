// The weights of edges, and the edges that reach given thresholds.
#pragma once

#include "pipelines/passes/graph.h"
#include "shaders/weights/args.h"

// Gives the graph the columns' weights, if they have any. `persistent` may be NULL.
void gather_weights(struct gpu_run *run, const struct graph_columns *columns,
                    struct device_graph *graph, struct gpu_persistent *persistent);

// An edge reaches the threshold if its key is at least this.
uint64_t least_key_reaching(double threshold, enum dtype weight_dtype);
double weight_of_key(uint64_t key); // NaN for a missing one

// Writes a key for each edge to `to`, which is missing if the graph has no weights. `compared_as`
// is the graph's own type or float64, and each edge reaches the same thresholds as before.
void copy_weights(struct gpu_run *run, const struct device_graph *graph, enum dtype compared_as,
                  gpu_address to);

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
