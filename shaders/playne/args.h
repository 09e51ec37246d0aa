#ifndef SHADERS_PLAYNE_ARGS_H
#define SHADERS_PLAYNE_ARGS_H
#include "shaders/common/types.h"

struct playne_args {
    Words foreground;
    Words joins_left, joins_up; // only by value
    // A stale, cached label is still an ancestor, and reading past the cache would make every
    // pixel of a large component queue for its root. Only the atomics need to be up to date.
    Words labels;
    uint32_t width, height, row_words;
};

#endif
