// The steps from an image's pixels to its final components, in the order of docs/cleaning.md.
#pragma once

#include "pipelines/jobs/task/task.h"
#include "pipelines/passes/components.h"

struct objects {
    struct device_image image; // as it was labelled, with its holes filled
    struct components components;

    // What `cleaned` is made from; shaders/measure/args.h describes them. Each may be 0.
    gpu_address foreground, kept, heirs;
};

// Works on task->image. `input` is the caller's own pixels, of which that may be a mask.
void task_find_objects(struct task *task, const struct device_image *input,
                       struct objects *objects);
