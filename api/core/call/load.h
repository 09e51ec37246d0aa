// The stage between reading a graph and planning its job: ids become positions, and min_weight is
// applied. Both happen on the device. On false, the call's arena->failure says why.
#pragma once

#include "api/core/call/call.h"

// Checks what needs no device, and sets call->must_load.
bool load_prepare(struct call *call);

// Leaves the graph in call->loaded, and its counts and ids in call->input.
bool load_execute(struct call *call);

// Adds the times of one run to those of the call's others.
void add_device_timing(struct gpu_timing *sum, const struct gpu_timing *more);
