#ifndef SHADERS_OTSU_ARGS_H
#define SHADERS_OTSU_ARGS_H
#include "shaders/common/image_args.h"
#include "shaders/measure/walk_args.h"

#define FLOAT_BINS 256U

struct histogram_args {
    STRUCT(pixel_source) source;
    Pairs edges; // for each image, the key at which its first bin starts; for floats, every bin
    Words tallies;
    STRUCT(pixel_walk) walk;
    uint32_t bins; // for each image
};

#define MASK_SHARERS 4U // invocations that make one word, eight pixels each

struct threshold_args {
    STRUCT(pixel_source) source;
    Pairs thresholds; // a key for each image
    Words mask;
    uint32_t count, item_size, invert;
};

#endif
