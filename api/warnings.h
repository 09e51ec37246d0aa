// What was assumed on the caller's behalf, for the reply's `warnings`.
#pragma once

#include <stddef.h>

enum { MAX_WARNINGS = 12, WARNING_SIZE = 320 };

struct warnings {
    size_t count;
    char texts[MAX_WARNINGS][WARNING_SIZE]; // may quote the caller's bytes, UTF-8 or not
};

// Adds one, unless the same text is there already or the list is full.
void add_warning(struct warnings *warnings, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
