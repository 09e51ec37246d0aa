// Brings a graph to the device ahead of its job, where planning that job needs what only the device
// can tell: the ids in their order, or how many edges reach min_weight.
#pragma once

#include "pipelines/passes/weights.h"
#include "pipelines/question/job.h"
#include "pipelines/values/vertex_ids.h"

struct graph_load {
    struct job job; // its graph or resident graph, and whether to profile
    const double *min_weights;
    uint32_t min_weight_count;
    uint64_t max_vertices;
    bool stays;            // resident, so that it keeps its weights
    bool keeps_unfiltered; // the graph's `unfiltered` is wanted, if min_weights filter it
};

// Starts zeroed. Whether or not loading succeeds, `memory` is the caller's to release.
struct loaded_graph {
    struct device_graph graph;
    struct gpu_persistent memory;
    struct vertex_ids ids;                // if the graph's columns held ids; they lie in the arena
    uint32_t edge_counts[MAX_THRESHOLDS]; // for each of min_weights
    uint32_t highest_first[MAX_THRESHOLDS]; // indices into min_weights
    uint32_t missing_count;                 // edges that min_weight left out for having no weight
};

// On false, arena->failure says why.
bool load_graph(struct gpu_device *device, const struct graph_load *load, struct arena *arena,
                struct loaded_graph *loaded, struct gpu_timing *timing);
