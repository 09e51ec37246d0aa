// Tells whether a request is still wanted: its deadline has not passed, nor its client left.
#pragma once

#include <stdatomic.h>

#include "pipelines/values/failure.h"

// Start one with the first three members set.
struct watch {
    double deadline;                 // in clock_seconds(); 0 for none
    bool (*has_left)(void *context); // may be NULL; asked by any thread, but one at a time
    void *context;
    _Atomic double next_poll;
    _Atomic enum failure_kind verdict;
};

// FAILURE_NONE, or for good FAILURE_TIMED_OUT or FAILURE_CANCELLED. Thread-safe, and about as
// cheap as reading the clock. Accepts NULL.
enum failure_kind watch_verdict(struct watch *watch);

// Sleeps between two looks at something that is rarely waited for. Returns the milliseconds.
double watch_nap(void);
