// An image as bit planes and a value for each run, in host memory. docs/runs-format.md defines
// each member. It is a view: the request's arena owns the bytes, which need not be aligned.
#pragma once

#include "pipelines/values/raster.h"

enum { RUNS_INDEX_BLOCK = 32768 }; // pixels

struct raster_runs {
    const void *index, *mask, *breaks; // each may be NULL
    const void *values;
    unsigned value_size; // 0 for a plain mask, whose `count` is not known
    uint32_t row, count;
    bool of_request; // so it has no planes of its own
};
