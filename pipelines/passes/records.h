// Turns a table of records into a graph, in which records that share a value are connected.
#pragma once

#include "pipelines/passes/graph.h"

struct linked_records {
    gpu_address edges; // in `persistent`
    uint32_t edge_count;
    gpu_address ignored; // one word: how many values max_shared left out
};

// `positions` has the vertex of each row, among `vertex_count`; or is 0 if each row is its own.
struct linked_records link_records(struct gpu_run *run, struct arena *arena,
                                   const struct graph_columns *columns, gpu_address positions,
                                   uint32_t vertex_count, struct gpu_persistent *persistent);
