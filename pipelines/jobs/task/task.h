// A job in progress: what the files that carry out each kind share.
#pragma once

#include "pipelines/passes/passes.h"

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
};

void task_begin(struct task *task);
void task_load_input(struct task *task, struct gpu_persistent *persistent);
// Ends the run, whose downloads are then in place. On false, the arena's failure says why.
bool task_end(struct task *task);
// True for GPU_OK, unless there is a failure already. Otherwise it words the failure.
bool explain_status(enum gpu_status status, const struct gpu_info *info, struct failure *failure);

// Memory of the request for the run to download into. Without it, the run fails.
void *task_download(struct task *task, gpu_address from, uint64_t bytes);
// The same for an array that the host will not read, which stays on the device if the caller's do.
void *task_deliver(struct task *task, gpu_address from, uint64_t bytes);
// Adds an array with an entry for each pixel or vertex.
struct array *task_add_elements(struct task *task, const char *name, enum dtype dtype,
                                gpu_address from);

// Adds a column to `stats` for the caller to fill, with a second dimension unless `axes` is 0.
void *task_add_column(struct task *task, const char *name, enum dtype dtype, uint32_t rows,
                      unsigned axes);

// Each begins and ends the task.
bool label_image_task(struct task *task);
bool label_graph_task(struct task *task);
bool search_task(struct task *task);
