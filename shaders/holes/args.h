#ifndef SHADERS_HOLES_ARGS_H
#define SHADERS_HOLES_ARGS_H
#include "shaders/components/args.h"

// Each component of the background has a state, which only rises. It starts as 0. By value it
// becomes LAST_DONOR - the first pixel beside the hole.
#define STAYS_OPEN 0xffffffffU
#define LAST_DONOR 0xfffffffeU

// The runs and their labels are those of the background.
struct hole_args {
    STRUCT(run_planes) runs;
    Words labels, states;
    STRUCT(pixel_source) source;
    Words filled;
    uint32_t pixel_count;
};

struct rim_args {
    STRUCT(run_planes) runs;
    Words labels, states;
    STRUCT(pixel_source) source;
    STRUCT(pixel_grid) grid;
};

struct hole_size_args {
    Words records, states;
    uint32_t largest;
};

#endif
