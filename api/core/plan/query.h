// The operations that ask a question of an input, and the steps that their planners share.
// Each reports to the call's arena->failure. No option is ever ignored.
#pragma once

#include "api/core/call/call.h"

bool plan_label(struct call *call);
bool plan_bfs(struct call *call);

// A planner starts with this, which sets the job's kind, input and fields...
bool query_plan_input(struct call *call, enum job_kind kind, unsigned default_fields);
// ...and ends with this.
bool plan_algorithm(struct call *call);

bool query_run(struct call *call);

// Which pixels are foreground, and which are neighbours.
bool plan_image(struct call *call);
bool algorithm_serves(const struct algorithm *algorithm, enum job_kind kind, enum input_kind input);

// No input has 2^31 elements, so any larger number means the same.
static inline uint32_t clamp_count(uint64_t count)
{
    return count > INT32_MAX ? (uint32_t)INT32_MAX + 1 : (uint32_t)count;
}
