#ifndef SHADERS_HOLES_ARGS_H
#define SHADERS_HOLES_ARGS_H
#include "shaders/components/args.h"

// Each component of the background has a state, which only rises. It starts as 0. By value it
// becomes LAST_DONOR - the first pixel of the hole's rim, or MIXED_RIM.
#define STAYS_OPEN 0xffffffffU
#define MIXED_RIM 0xfffffffeU
#define LAST_DONOR 0xfffffffdU

// The runs and their labels are those of the background.
struct hole_args {
    STRUCT(run_planes) runs;
    Words labels, states;
    Words allowed; // a flat plane of the pixels that may be filled, or 0 for all
    Words filled;
};

// `holes` has the background's label for each pixel, and 0 on the foreground.
struct hole_value_args {
    STRUCT(pixel_source) source;
    Words holes, states, allowed, filled;
    uint32_t pixel_count;
};

// What read_rims does with the pixels beside a hole.
#define COMPARE_ALL 0U
#define FIND_OUTER_MASS 1U
#define COMPARE_OUTER_MASS 2U

// A mass is a component of the foreground as a mask, joined by corners too.
#define SEVERAL_MASSES 0xffffffffU

struct rim_args {
    STRUCT(pixel_source) source;
    Words holes, states;
    Words notes;   // COMPARE_ALL sets one word if a rim is mixed. Else each hole's outer mass
    Words masses;  // a label for each pixel
    Words records; // the holes' full ones
    STRUCT(pixel_grid) grid;
};

struct hole_size_args {
    Words records, states;
    uint32_t largest;
};

#endif
