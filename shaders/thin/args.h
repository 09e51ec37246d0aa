#ifndef SHADERS_THIN_ARGS_H
#define SHADERS_THIN_ARGS_H
#include "shaders/common/image_args.h"
#include "shaders/label_runs/args.h"

// One direction in which pixels have a neighbour.
struct thin_direction {
    uint32_t distance; // from a pixel's index to its neighbour's, in two's complement
    // For each of x, y and z, from the lowest: two bits of the step along it plus 1, and a third
    // that is set if the step leaves by one face and comes back by the other.
    uint32_t steps;
};

#define STEPS_UPWARDS (1U | 0U << 3 | 1U << 6)

struct thin_args {
    STRUCT(run_planes) runs;
    LiveWords parents;
    STRUCT(pixel_source) source;
    STRUCT(pixel_grid) grid;
    STRUCT(thin_direction) direction;
};

#endif
