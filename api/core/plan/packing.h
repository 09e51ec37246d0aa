// For a caller in this process. Its image goes to the device as runs and the labels come back as
// runs, which moves a small part of the bytes; the host's cores pack the one and paint the other.
#pragma once

#include "api/core/call/call.h"

// Between call_plan and call_run. On false, arena->failure says why.
bool pack_pixels(struct call *call);

// Writes the result's `label_runs` to `pixels`, which has room for them all.
bool paint_labels(const struct call *call, void *pixels);
