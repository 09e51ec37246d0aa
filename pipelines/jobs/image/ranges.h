// Reading tallies back, in the middle of a task or at its end.
#pragma once

#include "pipelines/jobs/task/task.h"
#include "pipelines/passes/intensity.h"

// Zeros in the request's memory. On NULL the run has failed.
void *task_scratch(struct task *task, size_t count, size_t size);
// Takes a round trip. On NULL the run has failed.
uint32_t *task_read_words(struct task *task, gpu_address from, size_t count);
// The rows are in place once the task has ended.
const uint32_t *task_download_rows(struct task *task, gpu_address from, uint32_t rows,
                                   unsigned row_words);

// The range of each image's finite and opaque pixels. On NULL the run has failed.
struct key_range *task_find_ranges(struct task *task, const struct device_image *image);
