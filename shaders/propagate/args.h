#ifndef SHADERS_PROPAGATE_ARGS_H
#define SHADERS_PROPAGATE_ARGS_H
#include "shaders/common/types.h"

#define TILE_SIDE 8U

// Specialisation constant 0: who replaces a tile's labels by their grandparents.
#define HOP_NONE 0U
#define HOP_PARALLEL 1U
#define HOP_SERIAL 2U

// Specialisation constant 1: how a new label also reaches the old label's slot.
#define MERGE_NONE 0U
#define MERGE_ATOMIC 1U
#define MERGE_PLAIN 2U

struct propagate_args {
    Words foreground;
    LiveWords labels; // background holds width * height
    Words changed;    // a flag for each iteration of a submission
    uint32_t width, height, row_words;
    uint32_t iteration; // within the submission
};

#endif
