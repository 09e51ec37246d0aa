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

struct rim_args {
    STRUCT(pixel_source) source;
    Words holes, states;
    Words any_mixed;      // one word
    Words regions, walls; // as below, when only the pixels of each hole's wall are wanted
    STRUCT(pixel_grid) grid;
};

// A region is a component of the background, or a piece of one value that is joined by corners too.
// It goes by 1 + its first pixel. What lies beyond the border is a region as well.
#define OUTSIDE 0U

struct region_args {
    Words holes, states;
    Words hole_records, piece_records; // short ones
    Words regions;                     // for each pixel; at first, the label of its piece
    LiveWords blocks;                  // a forest with an entry for each region
    Words walls;                       // for each hole, the region that encloses it
    STRUCT(pixel_grid) grid;
    uint32_t bordered;    // a bit for each axis whose ends touch the outside
    uint32_t parent_axis; // one of those, with x as 0
};

struct hole_size_args {
    Words records, states;
    uint32_t largest;
};

#endif
