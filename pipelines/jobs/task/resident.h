// Graphs that stay on the device between requests.
#pragma once

#include "pipelines/passes/passes.h"
#include "pipelines/question/job.h"

// It is immutable, so jobs may share it.
struct resident_graph {
    struct device_graph graph;
    struct gpu_persistent memory;
    uint64_t counted; // against the room for all resident graphs
};

// Uploads a graph and builds its forward and reverse CSR. It takes over `loaded`, the memory of
// graph->loaded, which is otherwise empty. On NULL, arena->failure says why.
struct resident_graph *resident_graph_create(struct gpu_device *device, const struct graph *graph,
                                             struct gpu_persistent *loaded, struct arena *arena,
                                             struct gpu_timing *timing);
uint64_t resident_graph_bytes(const struct resident_graph *graph);
// Accepts NULL. No job may be using it.
void resident_graph_destroy(struct gpu_device *device, struct resident_graph *graph);
