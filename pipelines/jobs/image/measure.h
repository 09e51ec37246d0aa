// What an image's job does with its pixels besides labelling them. Each step does only what the
// job asks for.
#pragma once

#include "pipelines/jobs/image/columns.h"
#include "pipelines/jobs/image/objects.h"
#include "pipelines/jobs/image/overlaps.h"

struct measuring {
    struct task *task;
    struct device_image input, intensity;
    const uint64_t *thresholds; // Otsu's, as keys

    struct downloaded_intensities intensities;
    const uint32_t *shapes;
    struct overlaps overlaps;
};

// Follows task_load_input. With threshold=otsu, task->image becomes a mask.
void measuring_begin(struct measuring *measuring, struct task *task);
// Follows task_find_objects. `item_starts` is 0 without a batch.
void measuring_record(struct measuring *measuring, struct objects *objects,
                      gpu_address item_starts);
// Follows task_end and task_add_stats. On false, the arena's failure says why.
bool measuring_finish(const struct measuring *measuring);
