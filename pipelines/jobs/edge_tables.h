// Tables that are made on the device, in a piece for each threshold.
#pragma once

#include "pipelines/jobs/task/task.h"
#include "pipelines/passes/edge_lists.h"

// Words on the device, to be joined end to end.
struct piece {
    gpu_address at;
    uint64_t words;
};
void *download_pieces(struct task *task, const struct piece *pieces, uint32_t count);

// Each adds a table with the rows of `parts` in turn. If there are several, they are those of the
// job's thresholds, and a first column says which.

// Returns the column of weights, if there is one, for finish_weights.
struct array *add_edge_table(struct task *task, const char *name, const struct edge_table *parts,
                             uint32_t count);
void add_contact_table(struct task *task, const struct edge_table *parts, uint32_t count);

// Once the task has ended, turns a column of keys into the weights that they stand for, in place.
// Accepts NULL.
void finish_weights(const struct task *task, struct array *column);
