// The flat bit planes that say where runs lie, and pixels painted from a value for each run.
#pragma once

#include "pipelines/gpu/run.h"
#include "shaders/label_runs/args.h"

// No run crosses a row of the squeezed image.
struct label_runs {
    struct run_planes planes;
    gpu_address labels; // a word for each run; 0 for one that was dropped
    uint32_t count;
    uint32_t component_count; // as an algorithm found it
};

// Takes all of `args` but `starts`, and one of the BREAKS_ kinds. Counts the runs into `total`.
struct run_planes find_run_starts(struct gpu_run *run, struct start_args args, unsigned breaks,
                                  gpu_address total);

// Sizes are in bytes. A value is widened with zeros, and must fit if it is narrowed.
gpu_address paint_runs(struct gpu_run *run, const struct run_planes *planes, uint32_t pixel_count,
                       gpu_address values, unsigned value_size, unsigned pixel_size);
