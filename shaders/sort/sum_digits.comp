// Turns each digit's counts into the sum over the tiles before each.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/sort/args.h"
#define ARGS sort_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/group_sum.glsl"

void sum_alone()
{
    uint row = local_index * args.tile_count, sum = 0;
    for (uint tile = 0; tile < args.tile_count; tile++) {
        uint count = args.counts.at[row + tile];
        args.counts.at[row + tile] = sum;
        sum += count;
    }
    args.totals.at[local_index] = sum;
}

void sum_together()
{
    uint row = group_index() * args.tile_count, carried = 0;
    for (uint first = 0; first < args.tile_count; first += GROUP_SIZE) {
        uint tile = first + local_index, total;
        bool inside = tile < args.tile_count;
        uint before = group_exclusive_sum(inside ? args.counts.at[row + tile] : 0, total);
        if (inside)
            args.counts.at[row + tile] = carried + before;
        carried += total;
        barrier();
    }
    if (local_index == 0)
        args.totals.at[group_index()] = carried;
}

void run()
{
    if (args.sums_alone != 0)
        sum_alone();
    else
        sum_together();
}
