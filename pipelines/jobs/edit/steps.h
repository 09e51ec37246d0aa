// What the edits share.
#pragma once

#include "pipelines/jobs/edit/edit.h"
#include "pipelines/jobs/task/task.h"

// A task and what it points to. It must stay where edit_begin put it.
struct edit_task {
    struct task task; // whose `graph` is the body, if there is one
    struct job job;
    struct gpu_timing timing;
};

struct gpu_run *edit_begin(const struct graph_edit *edit, struct edit_task *running);
bool edit_end(const struct graph_edit *edit, struct edit_task *running);

// The ids of the graph and of the body, numbered together. Starts zeroed.
struct id_union {
    struct loaded_graph loaded;    // has the ids, and the memory for the caller to release
    gpu_address of_graph, of_body; // where each of their vertices is among those ids
};

bool unite_ids(const struct graph_edit *edit, uint64_t max_vertices, struct id_union *both);
