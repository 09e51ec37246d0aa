// Passes over a finished label array, whichever algorithm made it.
#pragma once

#include "pipelines/passes/passes.h"
#include "shaders/components/args.h"

struct components {
    const struct device_image *image; // NULL for a graph
    gpu_address labels;
    uint32_t element_count, count;
};

// Returns a record for each component, as shaders/components/args.h lays it out:
// FULL_RECORD words with `geometry`, which only images have, and otherwise SHORT_RECORD.
gpu_address measure_components(struct gpu_run *run, const struct components *components,
                               bool geometry);

// For each image of a batch, and one past the last: how many components come before it.
gpu_address find_item_starts(struct gpu_run *run, const struct components *components,
                             gpu_address records, bool geometry);

// Keeps the `largest` of each image that have `min_size`, and renumbers them. 0 means no limit.
void filter_components(struct gpu_run *run, struct components *components, uint32_t min_size,
                       uint32_t largest);

// Returns the labels at `label_bytes` each, counting from 1 in each image if `item_starts` is set.
gpu_address finish_labels(struct gpu_run *run, const struct components *components,
                          gpu_address item_starts, unsigned label_bytes);
