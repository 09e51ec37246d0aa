// Why a request cannot be answered, in words for the caller.
#pragma once

#include <stdbool.h>

// api/problem.c gives each kind its HTTP status and stable code.
enum failure_kind {
    FAILURE_NONE,
    FAILURE_MALFORMED,      // the body breaks its format's rules
    FAILURE_AMBIGUOUS,      // it has two readings; an option must pick one
    FAILURE_BAD_OPTION,     // an option's value is unreadable, missing or contradicted
    FAILURE_UNKNOWN_OPTION, // there is no option of that name
    FAILURE_UNAUTHORIZED,
    FAILURE_NO_ROUTE,
    FAILURE_NO_GRAPH,
    FAILURE_METHOD,
    FAILURE_TOO_LARGE,
    FAILURE_UNKNOWN_FORMAT,
    FAILURE_INAPPLICABLE, // an option has no meaning for this input or algorithm
    FAILURE_IMPOSSIBLE,   // well formed, but has no answer
    FAILURE_QUEUE_FULL,
    FAILURE_MEMORY_BUSY,
    FAILURE_CANCELLED, // the client left
    FAILURE_INTERNAL,
    FAILURE_STOPPING,
    FAILURE_DEVICE_LOST,
    FAILURE_TIMED_OUT,
    FAILURE_DEVICE_FULL,
};

struct failure {
    enum failure_kind kind;
    char detail[512]; // may quote the caller's bytes, which need not be UTF-8
};

// Records a failure unless one is there already, and returns false for `return fail(...)`.
bool fail(struct failure *failure, enum failure_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
