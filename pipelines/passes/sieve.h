// Hands each dropped component to a neighbour, as GDAL's sieve does.
#pragma once

#include "pipelines/passes/components.h"

// The components as they were before the filters.
struct sieve {
    gpu_address labels, records;
    uint32_t count;
};

struct sieve sieve_begin(struct gpu_run *run, struct components *components);

// Follows the filters. Returns for each dropped pixel the label that takes it over, or 0 for the
// background, or KEEPS_ITS_VALUE. `allowed` is a flat plane of the pixels that hold data, or 0.
gpu_address sieve_finish(struct gpu_run *run, struct sieve sieve, struct components *kept,
                         bool has_background, gpu_address allowed);
