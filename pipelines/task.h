// A job in progress: what job.c shares with the files that carry out each route.
#pragma once

#include "pipelines/passes/inputs.h"

struct task {
    struct gpu_device *device;
    const struct job *job;
    struct arena *arena;
    struct result *result;
    struct gpu_timing *timing;

    struct gpu_run *run;
    struct device_image image; // whichever the job has, once task_load_input has run
    struct device_graph graph;
    uint32_t element_count;  // pixels or vertices
    uint32_t first_bad_edge; // known once the run has ended
    uint64_t charged;        // to the arena, for memory that the run holds
};

struct resident_graph {
    struct device_graph graph;
    struct gpu_keep memory;
    uint64_t counted; // against the room for all resident graphs
};

void task_begin(struct task *task);
void task_load_input(struct task *task, struct gpu_keep *keep);
// Ends the run, whose downloads are then in place. On false, the arena's failure says why.
bool task_end(struct task *task);

// Memory of the request for the run to download into. Without it, the run fails.
void *task_download(struct task *task, gpu_address from, uint64_t bytes);
// Adds an array with an entry for each pixel or vertex.
struct array *task_add_elements(struct task *task, const char *name, enum dtype dtype,
                                gpu_address from);

void add_scalar(struct result *result, const char *name, int64_t value);
// With `columns` of 0 the array has one dimension.
struct array *add_array(struct result *result, const char *name, enum array_role role,
                        enum dtype dtype, const void *data, uint64_t rows, uint64_t columns);

// Each begins and ends the task.
bool label_task(struct task *task);
bool search_task(struct task *task);

// Lays downloaded component records out as the columns of `stats`.
bool add_stats(struct task *task, const uint32_t *records, uint32_t count);
