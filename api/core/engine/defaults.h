// The limits that follow from the host and the device when the operator gives none.
#pragma once

#include "api/core/common/limits.h"
#include "pipelines/question/job.h"

// Physical memory, or the tightest limit of the process's control groups if that is less.
uint64_t defaults_host_memory(void);

uint64_t defaults_max_memory(uint64_t host);
// How much unused memory the pools may keep beside a full budget.
uint64_t defaults_idle_pool_bytes(uint64_t host, uint64_t max_memory);
// Sets those that are 0.
void defaults_fill_limits(struct limits *limits, uint64_t host, struct job_capacity device);
