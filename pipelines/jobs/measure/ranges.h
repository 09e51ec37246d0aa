// Reading tallies back in the middle of a task.
#pragma once

#include "pipelines/jobs/task.h"
#include "pipelines/passes/intensity.h"

// Zeros in the request's memory. On NULL the run has failed.
void *task_scratch(struct task *task, size_t count, size_t size);
// Takes a round trip. On NULL the run has failed.
uint32_t *task_read_words(struct task *task, gpu_address from, size_t count);

// The range of each image's finite and opaque pixels. On NULL the run has failed.
struct key_range *task_find_ranges(struct task *task, const struct device_image *image);
