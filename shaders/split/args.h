#ifndef SHADERS_SPLIT_ARGS_H
#define SHADERS_SPLIT_ARGS_H
#include "shaders/label_runs/args.h"

// Heights are the bits of positive floats, which are in the same order as the floats.
struct climb_args {
    Words heights;
    Words labels;  // of the components, or 0 if no two are neighbours
    Words parents; // where each pixel climbs to
    STRUCT(pixel_grid) grid;
    float slopes[8]; // 1 / the length of a step, by a bit for each axis that it moves along
};

#define JUMP_HOPS 7U // so a round of jumping takes each pixel at least eight times as far

// A cluster is some basins that have merged. It goes by the least of them, counting from 0.
struct merge_args {
    Words heights, labels;
    Words basins;      // for each pixel, counting from 1
    Words passes;      // for each pixel, its highest saddle to another cluster; 0 for none
    LiveWords parents; // for each basin
    Words peaks, saddles, partners; // for each cluster: its height, its highest saddle and whither
    Words merged;                   // one word, which is set if any clusters merged
    STRUCT(pixel_grid) grid;
    float tolerance;
};

#endif
