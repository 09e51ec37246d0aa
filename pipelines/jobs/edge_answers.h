// What a graph's jobs say about its edges.
#pragma once

#include "pipelines/jobs/edge_tables.h"
#include "pipelines/passes/components.h"

// The edges that the answers at one of the job's thresholds are about: those that reach it, in
// their given order, and for a matrix each once. Give them back with release_counted_edges.
struct device_graph find_counted_edges(struct task *task, uint32_t threshold);
void release_counted_edges(struct task *task, const struct device_graph *counted);

// For each threshold, whichever of them the job asks for.
struct edge_answers {
    uint32_t count;
    struct piece *inner_edges, *lightest;
    struct edge_table *bridges, *contacts;

    // Set by add_edge_answers, and complete once the task has ended.
    const uint32_t *fetched_inner_edges;
    void *fetched_lightest;
    struct array *bridge_weights;
};

bool start_edge_answers(struct arena *arena, uint32_t count, struct edge_answers *answers);
// Returns the degrees, if the job asks for them.
gpu_address find_edge_answers(struct task *task, uint32_t threshold,
                              const struct components *components, struct edge_answers *answers);
// Adds the tables, and fetches the columns for `stats`.
void add_edge_answers(struct task *task, struct edge_answers *answers);
// After the task has ended, adds the columns of measure=edges to the rows of `stats`.
bool add_edge_stats(struct task *task, const struct edge_answers *answers, const uint32_t *sizes,
                    uint32_t rows);
