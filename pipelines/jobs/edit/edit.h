// Makes a changed copy of a resident graph, and reads one back. The graph itself never changes.
// On false, arena->failure says why.
#pragma once

#include "pipelines/jobs/load_graph.h"

struct graph_edit {
    struct gpu_device *device;
    struct arena *arena;
    struct gpu_timing *timing; // each run's is added to it

    const struct device_graph *graph;
    const struct vertex_ids *ids;
    // What is added or removed. If it has ids of its own, load_graph has numbered them.
    const struct graph *body;
    const struct vertex_ids *body_ids;
};

// `edited` starts zeroed. Whatever the outcome, its `memory` is the caller's to release.

// The graph's edges followed by the body's, on the vertices of both.
bool join_graphs(const struct graph_edit *edit, uint64_t max_vertices, struct loaded_graph *edited);

// The first of each kind that a removal names and the graph lacks, as positions in `body_ids`.
struct absentees {
    bool has_vertex, has_edge;
    uint32_t vertex, ends[2];
};

// The graph without the vertices that the body lists, their edges, and every copy of each of the
// body's edges. The body must not have been filtered by weight.
bool remove_from_graph(const struct graph_edit *edit, struct loaded_graph *edited,
                       struct absentees *absent);

// These two take no body.

// A hash of the edges and their weights, whatever their order. It is the same on every device.
struct edge_digest {
    uint32_t words[4];
};
bool digest_edges(const struct graph_edit *edit, struct edge_digest *digest);

// Adds the table `edges`, with `source`, `target` and perhaps `weight`, and the list `vertices`, of
// those that have no edge. With `as_one_table` those are rows with no target instead.
bool list_edges(const struct graph_edit *edit, bool as_one_table, struct result *result);
