#ifndef SHADERS_DISTANCE_ARGS_H
#define SHADERS_DISTANCE_ARGS_H
#include "shaders/label_runs/args.h"

// A site is a pixel that distances are measured to. A cost is the bits of a float: a squared
// distance, in units of the shortest step. Whole numbers below 2^24 are therefore exact.
#define NO_SITE 1e37F         // the cost where none has been found
#define UNSETTLED 0xffffffffU // in place of a cost that the far search has yet to find

// Specialisation constant 0 says which pixels are sites.
#define TO_BACKGROUND 0U
#define TO_OTHER_LABEL 1U // those whose label is not the pixel's own
#define TO_FOREGROUND 2U  // and each pixel also learns which site is nearest

struct run_end_args {
    STRUCT(run_planes) runs;
    Words ends; // each run's first pixel and its last
};

struct row_args {
    STRUCT(run_planes) runs;
    Pairs ends;
    Quads costs, sites;
    uint32_t run_count, width;
    float weight, limit, scale; // as below
};

#define NEAR_PIXELS 4U // along a line, that one invocation of the near search takes
#define NEAR_STEPS 48U // how far that search looks
#define LEAF_PIXELS 8U // in a leaf of a line's tree

// A line is the pixels that differ along one axis alone: `line_length` of them, `stride` apart.
struct line_args {
    Words costs, sites; // from the axes before this one
    Words new_costs, new_sites;
    Words labels;
    Words crossings;     // of each line's tree: a word for each leaf, laid out as pixels are
    Words any_unsettled; // one word
    uint32_t line_length, stride;
    uint32_t span; // how many leaves lie on each side of the nodes that are being made
    float weight;  // the square of a step along the line
    float limit;   // costs above it are of no interest
    float scale;   // the length of the shortest step
};

struct take_args {
    Quads sites;
    Words labels;
    Words allowed; // a flat bit plane of the pixels that may have a label, or 0 for all
    uint32_t pixel_count;
};

#endif
