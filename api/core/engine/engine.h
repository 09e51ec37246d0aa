// What all requests share: the device, the memory budget and the resident graphs. It needs no
// socket, and is thread-safe between engine_open and engine_close.
#pragma once

#include "api/core/common/limits.h"
#include "api/core/engine/queue.h"
#include "api/core/resident/registry.h"

// A limit of 0 follows from the host and the device.
struct engine_settings {
    struct gpu_settings gpu; // the engine sets idle_host_bytes
    struct limits limits;
    uint64_t max_memory;
    uint64_t max_queue; // these two are only reported
    double timeout_seconds;
};

struct engine {
    struct engine_settings settings; // with the defaults filled in
    struct gpu_device *device;
    struct budget budget; // for the arenas of calls, and the resident graphs
    struct registry registry;
    struct queue line_for_memory; // with one lane, for the call whose arena is patient
};

// Opens the device and proves it on inputs whose answers are known. On NULL, `failure` says why:
// FAILURE_DEVICE_LOST if there was no device to open.
struct engine *engine_open(const struct engine_settings *wanted, struct failure *failure);
void engine_close(struct engine *engine); // accepts NULL; no call may be open
