// Passes over a graph's list of edges. Those that return a graph give it the same vertices, no
// compressed rows, and some of the edges with their weights, in their order, in new memory.
#pragma once

#include "pipelines/passes/graph.h"
#include "shaders/edges/args.h"

struct edge_source edge_source_of(const struct device_graph *graph);

// The edges whose word in `flags` is 1. It needs one word more, and frees them all.
struct device_graph select_edges(struct gpu_run *run, const struct device_graph *graph,
                                 gpu_address flags);
struct device_graph select_heavy_edges(struct gpu_run *run, const struct device_graph *graph,
                                       double min_weight);
// Those between vertices whose word in `values` is not all ones.
struct device_graph select_edges_among(struct gpu_run *run, const struct device_graph *graph,
                                       gpu_address values);
// The first of the edges that have the same ends: in the same order, if the graph is directed.
struct device_graph select_distinct_edges(struct gpu_run *run, const struct device_graph *graph);
// Frees what one of those made.
void free_selected_edges(struct gpu_run *run, const struct device_graph *selected);

// Rows of a table about edges, as columns.
struct edge_table {
    uint32_t rows;
    gpu_address sources, targets;
    gpu_address values; // the weights' keys, or 0; for contacts, a word of how many edges
};
// Takes over the memory of edges that were selected.
struct edge_table tabulate_edges(struct gpu_run *run, const struct device_graph *selected);
// A row for each pair of different labels that edges join, in ascending order. Without direction,
// the lesser label is the source. A label of -1 has none.
struct edge_table find_graph_contacts(struct gpu_run *run, const struct device_graph *graph,
                                      gpu_address labels, uint32_t label_count);

// A word for each vertex: the edges out and in together.
gpu_address count_vertex_degrees(struct gpu_run *run, const struct device_graph *graph);

// Of the edges that have both ends in a component, for each component.
struct edge_tally {
    gpu_address counts;
    gpu_address lightest; // a weight's key, or all ones for none; 0 if the graph has no weights
};
struct edge_tally tally_inner_edges(struct gpu_run *run, const struct device_graph *graph,
                                    gpu_address labels, uint32_t label_count);
