// What may be asked of a search.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum direction { DIRECTION_OUT, DIRECTION_IN, DIRECTION_BOTH };

struct search_question {
    const uint32_t *sources; // vertex positions or row-major pixel indices, in range
    uint32_t source_count;   // at least 1; repeats are fine
    bool has_target, has_max_depth;
    uint32_t target, max_depth;
};
