// The columns of `stats` that come of dividing the device's exact sums.
#pragma once

#include "pipelines/jobs/task/task.h"
#include "pipelines/passes/intensity.h"

__extension__ typedef unsigned __int128 long_sum;
__extension__ typedef __int128 signed_long_sum;

// A sum as shaders/measure/tally.glsl keeps it, less whatever lies beyond 128 bits.
static inline long_sum long_sum_of(const uint32_t *words, unsigned count)
{
    long_sum sum = 0;
    while (count-- > 0)
        sum = sum << 32 | words[count];
    return sum;
}

struct downloaded_intensities {
    const struct raster *raster; // for its type, and its value for no data
    struct intensity_tallies layout;
    const uint32_t *leads, *tallies, *medians;
};

// `sizes` is the column `size`. On false, the arena's failure says why.
bool task_add_intensities(struct task *task, const struct array *sizes,
                          const struct downloaded_intensities *intensities);
bool task_add_shapes(struct task *task, const struct array *sizes, const uint32_t *tallies);
