// A graph on the device: its edge list, and the compressed rows built from that.
#pragma once

#include "pipelines/gpu/run.h"
#include "pipelines/values/failure.h"
#include "pipelines/values/graph.h"

// Compressed rows: vertex v's neighbours are neighbours[offsets[v]] up to offsets[v + 1].
struct csr {
    gpu_address offsets, neighbours;
    uint32_t entry_count; // at most: self-loops are left out
};

// Edges in the order in which they were given.
struct edge_list {
    gpu_address ends;    // pairs, not yet checked
    gpu_address weights; // a key for each edge; or 0
    uint32_t count;
};

// An uploaded graph with at least one vertex.
struct device_graph {
    uint32_t vertex_count, edge_count;
    bool directed;
    // Pairs of uint32, not yet checked: read them with load_edge() of shaders/common/edges.glsl,
    // which reports an end out of range to `first_bad_edge`.
    gpu_address edges, first_bad_edge;
    // Checked. A resident graph has both. Otherwise they are zero until a job builds what it needs.
    // If the graph is undirected they are the same, and hold each edge both ways.
    struct csr out, in;
    // If set, a bit for each vertex. build_csr leaves out the edges of those whose bit is 0.
    gpu_address open;

    gpu_address weights;     // a key for each edge, as shaders/weights/args.h has it; or 0
    enum dtype weight_dtype; // in which they are compared
    // If min_weight has filtered `edges` and the job asks about edges: all that there were.
    struct edge_list unfiltered;

    // If set, a word for each vertex that an algorithm may keep between calls, each of which adds
    // edges to the last one's. The first `edges_seen` are then in it already.
    gpu_address forest;
    uint32_t edges_seen;
};

// In memory that outlives the run, unless `persistent` is NULL.
static inline gpu_address alloc_words_in(struct gpu_run *run, struct gpu_persistent *persistent,
                                         uint64_t words)
{
    gpu_allocate_into(run, persistent);
    gpu_address address = gpu_alloc_words(run, words);
    gpu_allocate_into(run, NULL);
    return address;
}

// With `persistent`, the edges go to memory that outlives the run.
struct device_graph upload_graph(struct gpu_run *run, const struct graph *graph,
                                 struct gpu_persistent *persistent);
// Builds `out`. With `persistent` it builds `in` too, and both outlive the run.
void build_rows(struct gpu_run *run, struct device_graph *graph, struct gpu_persistent *persistent);
// Rows that hold each edge forward, backward or both ways. `persistent` may be NULL.
struct csr build_csr(struct gpu_run *run, const struct device_graph *graph, bool forward,
                     bool backward, struct gpu_persistent *persistent);
// Writes the edges to `to`, with each end replaced by its entry in `positions`.
void renumber_edges(struct gpu_run *run, const struct device_graph *graph, gpu_address positions,
                    gpu_address to);
// For each vertex, the first that has its label; -1 where the label is.
gpu_address find_representatives(struct gpu_run *run, gpu_address labels, uint32_t vertex_count);

#define NO_BAD_EDGE UINT32_MAX
// Explains the edge that `first_bad_edge` named, and returns false; true for NO_BAD_EDGE.
bool check_edges(const struct graph *graph, uint32_t first_bad_edge, struct failure *failure);
