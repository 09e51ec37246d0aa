#ifndef SHADERS_NUMBERING_ARGS_H
#define SHADERS_NUMBERING_ARGS_H
#include "shaders/prefix_sum/args.h"

// A bit for each root, and enough sums to count the roots before any of them.
struct root_ranks {
    Words roots;
    Words within_block, before_block;
};

struct forest_args {
    STRUCT(root_ranks) ranks;
    LiveWords parents;
    Words labels;
    uint32_t count, first_label;
};

#endif
