// What was assumed on the caller's behalf, for the reply's `warnings`.
#pragma once

#include <stddef.h>

#include "pipelines/values/failure.h"

enum { MAX_WARNINGS = 12, WARNING_SIZE = 320 };

struct warnings {
    adviser *advise; // may be NULL
    size_t count;
    char texts[MAX_WARNINGS][WARNING_SIZE]; // may quote the caller's bytes, UTF-8 or not
};

// Adds one, unless the same text is there already or the list is full.
void warnings_add_caused(struct warnings *warnings, enum cause cause, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define warnings_add(warnings, ...) warnings_add_caused(warnings, CAUSE_NONE, __VA_ARGS__)
