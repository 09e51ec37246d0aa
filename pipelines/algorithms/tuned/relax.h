// Finishes a search through pixels in far fewer steps than it has levels.
#pragma once

#include "pipelines/passes/search.h"

// A search that has come part of the way. Distances up to `level` are exact, those below it have
// been expanded, and any others are lengths of real paths.
struct partial_search {
    uint32_t pixel_count, level, frontier_size;
    gpu_address queues[2]; // free for use, with a word for each pixel
};

// False if neither corridors nor tiles would be quicker. Nothing has changed then.
bool finish_by_relaxing(struct gpu_run *run, const struct partial_search *partial,
                        struct search *search);
