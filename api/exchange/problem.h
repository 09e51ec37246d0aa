// How each kind of failure is named to callers. The library gives the same numbers as the daemon.
#pragma once

#include <stddef.h>

#include "pipelines/values/failure.h"

struct problem_kind {
    unsigned status;
    const char *code; // callers depend on it
    const char *title;
};

// Indexed by enum failure_kind.
extern const struct problem_kind problem_kinds[];
extern const size_t problem_kind_count;

const struct problem_kind *problem_kind_of(const struct failure *failure);

// An RFC 9457 problem. It needs no arena, so it can report that there is no memory.
struct problem {
    unsigned status;
    const char *code;
    size_t size;
    char json[5120];
};
void describe_failure(const struct failure *failure, struct problem *problem);
