#ifndef SHADERS_LABEL_RUNS_ARGS_H
#define SHADERS_LABEL_RUNS_ARGS_H
#include "shaders/numbering/args.h"

// Flat bit planes: pixel i of the whole array is bit i % 32 of word i / 32, with 0 past the last.
struct run_planes {
    Words mask;                // the pixels that lie in runs
    STRUCT(root_ranks) starts; // the first pixel of each run
};

// An image's lengths, with the axes of length 1 moved to the outside.
struct pixel_grid {
    uint32_t width, height, depth;
    uint32_t word_count; // of a flat plane
};

// What find_starts is given beside the mask.
#define BREAKS_NONE 0U
#define BREAKS_WHERE_SET 1U
#define BREAKS_WHERE_CLEAR 2U

struct start_args {
    Words mask, breaks, starts;
    uint32_t pixel_count, row;
};

#define PAINT_ROUNDS 4U // quads of pixels that an invocation paints

struct paint_args {
    STRUCT(run_planes) runs;
    Words values, pixels;
    uint32_t pixel_count;
};

struct sample_args {
    STRUCT(run_planes) runs; // those that `labels` are for, unless they are dense
    STRUCT(root_ranks) wanted;
    Words labels, samples;
};

#endif
