// threshold=otsu, for components and for searches.
#pragma once

#include "pipelines/jobs/task/task.h"

// If the job asks for it, replaces task->image by its mask and adds the threshold to the result.
// Returns a 64-bit key for each image of the batch, or else NULL.
const uint64_t *task_apply_otsu(struct task *task);
