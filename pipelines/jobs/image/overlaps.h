// The table `overlaps`, which compares the components with the objects of a second image.
#pragma once

#include "pipelines/jobs/task/task.h"
#include "pipelines/passes/components.h"

// What was downloaded. Labels count through all the images of a batch.
struct overlaps {
    uint32_t rows, reference_count;
    const uint32_t *labels, *reference_labels, *sizes;
    const uint32_t *records, *reference_records; // short ones, and full ones
};

struct overlaps task_find_overlaps(struct task *task, struct components *components);
// Follows task_end. On false, the arena's failure says why.
bool task_add_overlaps(struct task *task, const struct overlaps *overlaps);
