// The limits that follow from the host and the device when the operator gives none.
#pragma once

#include "api/common/limits.h"
#include "pipelines/jobs/job.h"

// Physical memory, or the tightest limit of the process's control groups if that is less.
uint64_t host_memory(void);

uint64_t default_max_memory(uint64_t host);
// How much unused memory the pools may keep beside a full budget.
uint64_t idle_pool_allowance(uint64_t host, uint64_t max_memory);
// Sets those that are 0.
void fill_default_limits(struct limits *limits, uint64_t host, struct job_capacity device);
