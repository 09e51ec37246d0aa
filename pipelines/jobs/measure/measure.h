// What an image's job does with its pixels besides labelling them. Each step does only what the
// job asks for.
#pragma once

#include "pipelines/jobs/measure/columns.h"
#include "pipelines/passes/components.h"

struct measuring {
    struct task *task;
    struct device_image input, intensity;
    const uint64_t *thresholds; // Otsu's, as keys

    struct downloaded_intensities intensities;
    const uint32_t *shapes;
};

// Whether measuring_record will read the components' labels and count.
bool measuring_needs_labels(const struct job *job);

// Follows task_load_input. With threshold=otsu, task->image becomes a mask.
void measuring_begin(struct measuring *measuring, struct task *task);
// Follows the filters. `item_starts` is 0 without a batch.
void measuring_record(struct measuring *measuring, struct components *components,
                      gpu_address item_starts);
// Follows task_end and task_add_stats. On false, the arena's failure says why.
bool measuring_finish(const struct measuring *measuring);
