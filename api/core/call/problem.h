// How each kind of failure appears over HTTP.
#pragma once

#include "api/api.h"

struct problem_kind {
    unsigned status;
    const char *code; // callers depend on it
    const char *title;
};

// Indexed by enum failure_kind.
extern const struct problem_kind problem_kinds[];
extern const size_t problem_kind_count;
