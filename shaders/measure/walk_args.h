// How the measuring kernels go through an image.
#ifndef SHADERS_MEASURE_WALK_ARGS_H
#define SHADERS_MEASURE_WALK_ARGS_H
#include "shaders/common/types.h"

// The pixels are taken as lines of `pitch`, and cut into tiles. A workgroup has a tile, and each
// invocation walks down a column of it.
#define WALK_COLUMNS 256U
#define WALK_ROWS 32U

struct pixel_walk {
    uint32_t count, pitch, item_size;
    uint32_t width, height, depth;
};

#endif
