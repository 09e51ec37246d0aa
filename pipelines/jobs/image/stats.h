#pragma once

#include "pipelines/jobs/task/task.h"

// Lays an image's downloaded component records out as the columns of `stats`.
bool task_add_stats(struct task *task, const uint32_t *records, uint32_t count);
