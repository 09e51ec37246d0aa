// Why a request cannot be answered, in words for the caller.
#pragma once

#include <stdbool.h>

// api/exchange/problem.c gives each kind its status and stable code.
enum failure_kind {
    FAILURE_NONE,
    FAILURE_MALFORMED,      // the body breaks its format's rules
    FAILURE_AMBIGUOUS,      // it has two readings; an option must pick one
    FAILURE_BAD_OPTION,     // an option's value is unreadable, missing or contradicted
    FAILURE_UNKNOWN_OPTION, // there is no option of that name
    FAILURE_UNAUTHORIZED,
    FAILURE_FORBIDDEN, // to the web page that asks
    FAILURE_NO_ROUTE,
    FAILURE_NO_GRAPH,
    FAILURE_METHOD,
    FAILURE_STALE_GRAPH,  // it has never had the version that is asked for
    FAILURE_PRECONDITION, // a write was for another version of the graph
    FAILURE_TOO_LARGE,
    FAILURE_URL_TOO_LONG,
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

// What lies behind a failure or a warning, where the cure depends on how Skerry was called. The
// daemon and the command line each put it in their own words.
enum cause {
    CAUSE_NONE,
    CAUSE_BODY_LIMIT,
    CAUSE_PIXEL_LIMIT,
    CAUSE_VERTEX_LIMIT,
    CAUSE_EDGE_LIMIT,
    CAUSE_MEMORY_LIMIT,
    CAUSE_TIME_LIMIT,
    CAUSE_RESIDENT_GRAPHS, // they hold the room that is needed
    CAUSE_EMPTY_BODY,
    CAUSE_DAMAGED_BYTES, // perhaps on their way here
    CAUSE_LOST_LINE_ENDS,
    CAUSE_BAD_MULTIPART,
};

// A sentence of advice, or NULL if there is none to give.
typedef const char *adviser(enum cause cause);

struct failure {
    enum failure_kind kind;
    enum cause cause;
    char detail[640]; // may quote the caller's bytes, which need not be UTF-8
};

// Each records a failure unless one is there already, and returns false, for `return failure_...`.
bool failure_caused(struct failure *failure, enum failure_kind kind, enum cause cause,
                    const char *format, ...) __attribute__((format(printf, 4, 5)));
#define failure_set(failure, kind, ...) failure_caused(failure, kind, CAUSE_NONE, __VA_ARGS__)

// Appends the advice for its cause to the detail.
void failure_add_advice(struct failure *failure, adviser *advise);
