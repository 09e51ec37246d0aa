// The one way to wait for memory. Work that finds the budget taken lets go of all that it has
// allocated, and starts again once those that failed before it are through. It is then the only one
// that waits for memory, so no two can wait for each other.
#pragma once

#include "api/core/engine/engine.h"

enum attempt {
    ATTEMPT_DONE,
    ATTEMPT_FAILED,          // and changed nothing shared, so that it may be made again
    ATTEMPT_FAILED_FOR_GOOD, // after it had changed a resident graph
};

// What the arena holds beforehand, such as a request's body, stays. An attempt that fails must end
// its call. `queue_ms` grows by the time spent in line.
bool engine_attempt(struct engine *engine, struct arena *arena,
                    enum attempt (*attempt)(void *context), void *context, double *queue_ms);
